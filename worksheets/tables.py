"""Rows of cells, from pasted text or from a file as a spreadsheet or an editor saved it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File

from recognition.plaintext import NotText, decode
from recognition.reader.rules import tidy, without_accents
from worksheets.limits import MAX_FILE_BYTES, MAX_LINES
from worksheets.workbooks import workbook_text

MAX_CELLS = 2_000_000
SEPARATORS = "\t;,|"
ZIP_START = b"PK\3\4"

# The two ways in which a CSV keeps a spreadsheet from taking text for a number or a formula.
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([-=+@].*)""")
_LIST_MARK = re.compile(r"^(?:\(?\d{1,3}[.)](?:\s+|(?=[^\W\d]))|[-*•·–]\s+)")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Table(NamedTuple):
    columns: dict[str, int]
    above: list[Row]
    header: Row
    rows: list[Row]


def text_of(file: File) -> str:
    """A workbook becomes the text that copying its cells would give."""
    if file.size > MAX_FILE_BYTES:
        raise ValidationError(f"{file.name} is larger than {MAX_FILE_BYTES // 10**6} MB, far more than a list needs.")
    data, name = file.read(), str(file.name)
    return workbook_text(data, name) if data.startswith(ZIP_START) else decoded(data, name)


def decoded(data: bytes, name: str) -> str:
    try:
        return decode(data)
    except NotText as error:
        raise ValidationError(f"{name} is not a CSV, XLSX or text file. Save it as one, or paste it.") from error


def rows_in(text: str, separator: str) -> list[Row]:
    """The rows that have anything in them."""
    return list(_rows(text, separator, MAX_LINES))


def _rows(text: str, separator: str, most: int) -> Iterator[Row]:
    if text.count(separator) > MAX_CELLS:
        raise ValidationError(f"This has more than {MAX_CELLS:,} cells.")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for count, cells in enumerate(reader, 1):
            if count > most:
                raise ValidationError(f"This has more than {most:,} lines.")
            row = Row(reader.line_num, [cell and _plain(cell) for cell in cells])
            if any(row.cells) and not row.cells[0].startswith(("sep=", "# ", "```")):
                yield row
    except csv.Error as error:
        raise ValidationError(f"Line {reader.line_num} is far too long, or follows an unclosed quote.") from error


def _plain(cell: str) -> str:
    kept = cell[0] in "='" and _KEPT_AS_TEXT.fullmatch(cell)
    return tidy(kept[1] or kept[2] or "" if kept else cell)


def headed_table(text: str, headings: dict[str, str], needed: set[str], most: int = MAX_LINES) -> Table | None:
    """The table, if a row near the top names one of the `needed` columns. The separator is the one that fits best."""
    found = []
    for separator in SEPARATORS:
        top = list(islice(_rows(text, separator, most), 10))
        for at, row in enumerate(top):
            names = [heading(cell) if len(cell) < 100 else "" for cell in row.cells[:1000]]
            columns = {headings[name]: place for place, name in reversed([*enumerate(names)]) if name in headings}
            if needed & set(columns):
                found.append((Table(columns, top[:at], row, []), separator))
    if not found:
        return None
    table, separator = max(found, key=lambda each: (len(each[0].columns), len(each[0].header.cells)))
    below = islice(_rows(text, separator, most), len(table.above), None)
    return table._replace(rows=[row for row in below if row.cells != table.header.cells])


def heading(cell: str) -> str:
    return "".join(filter(str.isalnum, without_accents(cell).lower()))


def column_names(**names: str) -> dict[str, str]:
    """From each spelling of a heading to the column that it names."""
    return {spelling: column for column, spellings in names.items() for spelling in spellings.split()}


def cell_at(row: Row, place: int | None) -> str:
    return row.cells[place] if place is not None and place < len(row.cells) else ""


def unnumbered(line: str) -> str:
    return _LIST_MARK.sub("", line)


def counts_up(cells: Iterable[str]) -> bool:
    """Whether a column only numbers its rows."""
    return all(cell.rstrip(".)") == str(number) for number, cell in enumerate(cells, 1))

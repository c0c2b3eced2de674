"""Rows of cells, from pasted text or from a file as a spreadsheet or an editor saved it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File

from recognition.plaintext import NotText, decode
from recognition.reader.rules import tidy, without_accents

MAX_FILE_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 30_000_000
MAX_LINES = 20_000
MAX_COLUMNS = 100
SEPARATORS = "\t;,|"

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
    data = file.read()
    if data.startswith(b"PK\3\4"):
        return _workbook_text(data, str(file.name))
    try:
        return decode(data)
    except NotText as error:
        raise ValidationError(f"{file.name} is not a CSV, XLSX or text file. Save it as one, or paste it.") from error


def _workbook_text(data: bytes, name: str) -> str:
    from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValidationError(f"{name} holds far more than a list needs. Copy the list into a new workbook.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the list short.
            rows = list(islice(sheet.iter_rows(values_only=True, max_col=MAX_COLUMNS), MAX_LINES + 1))
            if any(cell is not None for row in rows for cell in row):
                text = io.StringIO()
                csv.writer(text, delimiter="\t").writerows(rows)
                return re.sub(r"\t+(?=\r\n)", "", text.getvalue())
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError, TypeError) as error:
        raise ValidationError(f"{name} is not an XLSX workbook that Penmark can open. Save it as CSV.") from error
    return ""


def rows_in(text: str, separator: str) -> list[Row]:
    """The rows that have anything in them."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [tidy(cell) for cell in cells]) for cells in islice(reader, MAX_LINES + 1)]
    except csv.Error as error:
        raise ValidationError(f"Line {reader.line_num} can't be read as part of a table: {error}.") from error
    if len(rows) > MAX_LINES:
        raise ValidationError(f"This has more than {MAX_LINES:,} lines.")
    return [row for row in rows if row.filled and not row.cells[0].startswith(("sep=", "# ", "```"))]


def headed_table(text: str, headings: dict[str, str], needed: set[str]) -> Table | None:
    """The table, if a row near the top names one of the `needed` columns. The separator is the one that fits best."""
    tables = []
    for separator in SEPARATORS:
        rows = rows_in(text, separator)
        for at, row in enumerate(rows[:10]):
            known = [(headings.get(heading(cell)), place) for place, cell in enumerate(row.cells)]
            columns = {column: place for column, place in reversed(known) if column}
            if needed & set(columns):
                below = [each for each in rows[at:] if each.cells != row.cells]
                tables.append(Table(columns, rows[:at], row, below))
    return max(tables, key=lambda table: (len(table.columns), len(table.header.cells)), default=None)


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

"""An XLSX workbook as the text that copying its cells would give, and the ZIPs that lists come in."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, TYPE_CHECKING, Literal

from django.core.exceptions import ValidationError

from recognition.zips import ZIP_ERRORS, open_zip, read_member
from worksheets.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_LINES, MAX_SHEETS, MAX_UNPACKED_BYTES

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell

# Reading takes time by the XML tag, not by the byte, and a style takes many times as long as a cell.
MAX_CELL_TAGS = 600_000
MAX_OTHER_TAGS = 100_000
_ROWS_OF_A_SHEET = 2**20
MAX_ROWS_PASSED = 5 * _ROWS_OF_A_SHEET  # In all the empty sheets before the list. One tag can stand for a million.
_HOLDS_CELLS = re.compile(r"xl/(worksheets/[^/]+|sharedStrings\.xml|calcChain\.xml)")


@contextmanager
def unzipping(data: bytes, damaged: str) -> Iterator[zipfile.ZipFile]:
    """Whatever a damaged file raises inside the block becomes the message `damaged`."""
    try:
        with open_zip(io.BytesIO(data)) as archive:
            yield archive
    except (*ZIP_ERRORS, RuntimeError, LookupError, SyntaxError, TypeError, AttributeError) as error:
        raise ValidationError(damaged) from error


def workbook_text(data: bytes, name: str) -> str:
    """Of the sheet that was open when it was saved, or else of the first with anything on it."""
    from openpyxl.reader.excel import ExcelReader

    damaged = f"{name} is not an XLSX workbook that Penmark can open. Save it as CSV."
    with unzipping(data, damaged) as archive:
        reader = ExcelReader(copy := _checked(archive, name), read_only=True, data_only=True, keep_links=False)
        reader.archive = _Rationed(copy, name)
        reader.read()
        book, allowance = reader.wb, iter(range(MAX_ROWS_PASSED))
        for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the list short.
            rows = (row for row, _ in zip(sheet.iter_rows(max_col=MAX_COLUMNS), allowance, strict=False))
            text = _text(rows, name)
            if next(allowance, None) is None:
                raise _too_much(name)
            if text.strip():
                return text
    return ""


class _Rationed(zipfile.ZipFile):
    """Sheets and charts can all point at one large part, which would be read again for each."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        super().__init__(file)
        self._name, self._opened = name, Counter[str]()

    def open(
        self, name: str | zipfile.ZipInfo, mode: Literal["r", "w"] = "r", pwd: bytes | None = None, **_: bool
    ) -> IO[bytes]:
        self._opened[str(name)] += 1
        if self._opened[str(name)] > 2:  # A sheet is opened for its size, and then for its rows.
            raise _too_much(self._name)
        return super().open(name, mode, pwd)


def _checked(archive: zipfile.ZipFile, name: str) -> io.BytesIO:
    """A copy whose parts are the size that they say, and few enough to read quickly."""
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise _too_much(name)
    parts = {entry.filename: read_member(archive, entry) for entry in archive.infolist()}
    tags = {path: part.count(b"<") for path, part in parts.items()}
    of_cells = sum(count for path, count in tags.items() if _HOLDS_CELLS.fullmatch(path))
    if (
        of_cells > MAX_CELL_TAGS
        or sum(tags.values()) - of_cells > MAX_OTHER_TAGS
        or len(re.findall(rb"[<:]sheet\s", parts.get("xl/workbook.xml", b""))) > MAX_SHEETS
        or any(b"<!ENTITY" in part for part in parts.values())
    ):
        raise _too_much(name)
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as stored:
        for path, part in parts.items():
            stored.writestr(path, part)
    return copy


def _text(rows: Iterator[tuple["ReadOnlyCell", ...]], name: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    room = MAX_FILE_BYTES  # One long string, stored once, can fill every cell.
    previous = None
    for number, row in enumerate(islice(rows, _ROWS_OF_A_SHEET), 1):
        # Formatting alone can reach a sheet's last row. The rows between all come as one empty tuple.
        cells = {} if row is previous else {at: _shown(cell) for at, cell in enumerate(row) if cell.value is not None}
        previous = None if cells else row
        if cells and number > MAX_LINES:
            raise ValidationError(f"{name} has something in row {number:,}. A list has at most {MAX_LINES:,} rows.")
        if cells and (room := room - sum(map(len, cells.values()))) < 0:
            raise _too_much(name)
        if number <= MAX_LINES:
            writer.writerow([cells.get(at, "") for at in range(max(cells, default=-1) + 1)])
    return text.getvalue()


def _shown(cell: "ReadOnlyCell") -> str:
    """An ID's leading zeros are often only in its cell's format."""
    if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return str(cell.value)


def _too_much(name: str) -> ValidationError:
    return ValidationError(f"{name} holds far more than a list needs. Copy the list into a new workbook.")

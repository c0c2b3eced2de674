"""Rows as CSV or XLSX. Text stays the text that it is, and numbers are numbers."""

import io
import re
from collections.abc import Sequence
from typing import TypeAlias

Cell: TypeAlias = str | float | None
Rows: TypeAlias = Sequence[Sequence[Cell]]

_FORMULA = re.compile(r"\s*[-=+@\t\r]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What Excel would turn into a number, a date, a time or a truth value. None of these can hold a quote.
_CONVERTED = re.compile(
    rf"(?=.*\d)(?:[-+\d.,:/%$£€() ]|(?<=\d)e(?=[-+]?\d)|[ap]m\b|{_MONTH}(?![a-z]))++|true|false",
    re.IGNORECASE | re.ASCII,
)
_SURVIVES = re.compile(r"0|[1-9]\d{0,10}")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def excel_csv(rows: Rows, decimal_comma: bool = False) -> bytes:
    """Without the byte-order mark Excel garbles accents. Where it writes 7,5 it expects semicolons between cells."""

    def shown(cell: Cell) -> str:
        if not isinstance(cell, str):
            return _number(cell).replace(".", "," if decimal_comma else ".")
        if len(cell) < 255 and _CONVERTED.fullmatch(cell) and not _SURVIVES.fullmatch(cell):
            return f'="{cell}"'  # A CSV's only way to say "text". Quotes alone don't.
        return _defused(cell)

    return _csv([[shown(cell) for cell in row] for row in rows], ";" if decimal_comma else ",").encode("utf-8-sig")


def plain_csv(rows: Rows) -> bytes:
    """For another program to read. A teacher may still open it, so it holds no formula."""
    return _csv([[_defused(c) if isinstance(c, str) else _number(c) for c in row] for row in rows], ",").encode()


def xlsx(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Marks")
    sheet.freeze_panes = "B2"
    for place, (title, *cells) in enumerate(zip(*rows, strict=True), 1):
        widest = max(map(len, [*str(title).split(), *(str(cell) for cell in cells if cell is not None)]), default=0)
        sheet.column_dimensions[get_column_letter(place)].width = min(max(widest + 3, 9), 45)

    def written(value: Cell, is_title: bool) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, _CONTROL.sub("", value))
        cell.data_type, cell.number_format = "s", "@"  # Text now, and still text after it is edited.
        if is_title:
            cell.font, cell.alignment = Font(name="Calibri", size=11, bold=True), Alignment(wrap_text=True)
        return cell

    for at, row in enumerate(rows):
        sheet.append([written(value, at == 0) for value in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def _defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and text != "-" else text


def _csv(rows: Sequence[Sequence[str]], separator: str) -> str:
    """A cell with either separator is quoted: opened with the other one, its text could start a formula."""
    return "".join(separator.join(map(_quoted, row)) + "\r\n" for row in rows)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if re.search('[",;\t\r\n]', cell) else cell

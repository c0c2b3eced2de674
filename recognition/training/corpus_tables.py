"""Corpora that are tables: Parquet files, and CSV files that name their images."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from recognition.pages.files import UnreadableFile
from recognition.pages.gray import open_gray
from recognition.plaintext import NotText, decode
from recognition.reader.rules import tidy
from recognition.reader.strips import Gray

_LABELS = ("text", "writer", "split", "intended", "sheet")
_SYNONYMS = {
    **dict.fromkeys(("file", "filename", "path"), "image"),
    **dict.fromkeys(("label", "transcription"), "text"),
    "writerid": "writer",
}
_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*[-=+@]")


class BadCorpus(Exception):
    """The message names the file and the cause."""


class Row(NamedTuple):
    """A sample before its picture is opened, so that a split decodes only its own."""

    name: str
    labels: dict[str, str]
    image: Callable[[], Gray]


def open_image(source: Path | bytes, name: str) -> Gray:
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            return open_gray(file)
    except OSError as error:
        raise BadCorpus(f"{name}: {error.strerror}.") from error
    except UnreadableFile as error:
        raise BadCorpus(f"{name}: {error}") from error


def parquet_rows(path: Path) -> Iterator[Row]:
    from pyarrow import ArrowException, parquet

    try:
        table = parquet.read_table(path)
    except (ArrowException, OSError) as error:
        raise BadCorpus(f"{path} is not a Parquet file, or it is damaged.") from error
    if missing := {"image", "text"}.difference(table.column_names):
        raise BadCorpus(f"{path} has no {' or '.join(sorted(missing))} column.")
    for number, row in enumerate(table.to_pylist(), 1):
        name = f"{path.name} row {number}"
        # Hugging Face's data sets wrap the bytes in a record.
        image = row["image"].get("bytes") if isinstance(row["image"], dict) else row["image"]
        if not isinstance(image, bytes):
            raise BadCorpus(f"{name}: the image column must hold a picture's bytes.")
        labels = {column: str(row[column]) for column in _LABELS if row.get(column) is not None}
        yield Row(name, labels, partial(open_image, image, name))


def csv_rows(path: Path) -> Iterator[Row]:
    for line, cells in read_csv(path, ("image", "text")):
        if not (name := cells["image"]):
            raise BadCorpus(f"{path} line {line} names no image.")
        image = path.parent / name.replace("\\", "/")
        yield Row(name, cells, partial(open_image, image, f"{path} line {line}, {name}"))


def read_csv(path: Path, needed: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row below the header, with its line. The separator is the one that shows the needed headings."""
    try:
        text = decode(path.read_bytes())
    except (NotText, OSError) as error:
        raise BadCorpus(f"{path}: {error}") from error
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            header = next((names for cells in reader if set(needed) <= set(names := _headings(cells))), None)
            if header is None:
                continue
            ended = reader.line_num
            for cells in reader:
                line, ended = ended + 1, reader.line_num
                # A stray quote swallows the rows after it, and a stray separator moves a label into the next column.
                if any("\n" in cell.strip() for cell in cells) or any(map(tidy, cells[len(header) :])):
                    raise BadCorpus(
                        f'{path} line {line} does not fit the header. Put text with {separator} in "quotes".'
                    )
                if any(map(tidy, cells)) and _headings(cells) != header:
                    yield line, dict.fromkeys(header, "") | dict(zip(header, map(_unguarded, cells), strict=False))
            return
        except csv.Error as error:
            raise BadCorpus(f"{path} line {reader.line_num} can't be read as part of a table: {error}.") from error
    raise BadCorpus(f"{path} needs a header row with the columns {' and '.join(needed)}.")


def _headings(cells: Sequence[str]) -> list[str]:
    names = ("".join(filter(str.isalnum, tidy(cell).lower())) for cell in cells)
    return [_SYNONYMS.get(name, name) for name in names]


def guarded(cell: str) -> str:
    """With an apostrophe in front of what a spreadsheet would run as a formula. Reading takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return (cell.removeprefix("'") if _FORMULA.match(cell) else cell).strip()

"""Labelled handwriting, from a Parquet file, a folder of images with a CSV, or a folder of ALTO pages."""

import csv
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image

from recognition.reader.rules import tidy
from recognition.reader.strips import Gray
from recognition.training.corpus_alto import WRITERS, alto_rows
from recognition.training.corpus_tables import BadCorpus, Row, csv_rows, guarded, parquet_rows

__all__ = ["BadCorpus", "Sample", "Split", "load_corpus", "write_corpus"]

Split = Literal["train", "dev"]

_LABELS = "labels.csv"
_COLUMNS = ("text", "writer", "intended", "sheet")
_TABLES = {".csv", ".tsv"}
_DEV_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    image: Gray
    text: str
    writer: str
    intended: str = ""  # A key to mark it against, where that is not `text`.
    sheet: str = ""  # Which sheet it is from, if that is known.
    name: str = ""  # Its file or row, for reports.

    @property
    def key(self) -> str:
        return self.intended or self.text


def load_corpus(path: Path, split: Split | None = None) -> list[Sample]:
    """One split's samples, or all of them. No writer is in both splits."""
    rows = [row._replace(labels={column: tidy(cell) for column, cell in row.labels.items()}) for row in _rows_in(path)]
    if not rows:
        raise BadCorpus(f"{path} has no samples in it.")
    if unlabelled := next((row for row in rows if not row.labels.get("text")), None):
        raise BadCorpus(f"{path}: {unlabelled.name} has no text. Label it or leave it out.")
    if split:
        sides = _sides(rows, path)
        rows = [row for row in rows if sides[_writer(row)] == split]
    return [
        Sample(row.image(), name=row.name, **{column: row.labels.get(column, "") for column in _COLUMNS})
        for row in rows
    ]


def names_its_splits(path: Path) -> bool:
    return any(row.labels.get("split") for row in _rows_in(path))


def _rows_in(path: Path) -> Iterable[Row]:
    if not path.exists():
        raise BadCorpus(f"{path} does not exist.")
    if path.is_file():
        return parquet_rows(path) if path.suffix.lower() == ".parquet" else csv_rows(path)
    tables = sorted(each for each in path.glob("[!.]*") if each.suffix.lower() in _TABLES and each.name != WRITERS)
    if path / _LABELS in tables:
        return csv_rows(path / _LABELS)
    if lines := list(alto_rows(path)):
        return lines
    if len(tables) > 1:
        raise BadCorpus(f"{path} holds {len(tables)} CSV files. Name the one to read.")
    if not tables:
        raise BadCorpus(f"{path} holds neither a CSV file of labels nor ALTO pages.")
    return csv_rows(tables[0])


def _sides(rows: Sequence[Row], path: Path) -> dict[str, str]:
    """Each writer's split."""
    if nameless := next((row for row in rows if not row.labels.get("writer")), None):
        raise BadCorpus(f"{path} can't be split by writer, as {nameless.name} has none. Fill in a writer column.")
    if not any(row.labels.get("split") for row in rows):
        return _drawn_sides(set(map(_writer, rows)), path)
    sides: dict[str, str] = {}
    for row in rows:
        writer, side = _writer(row), row.labels.get("split", "").lower()
        if side not in {"train", "dev"}:
            raise BadCorpus(f'{path}: {row.name} has the split "{side}". It must be train or dev.')
        if sides.setdefault(writer, side) != side:
            raise BadCorpus(f"{path}: the writer {writer} is in both train and dev, which would flatter the figures.")
    return sides


def _writer(row: Row) -> str:
    return row.labels["writer"].casefold()  # "Ann" and "ann" are one hand, and must not end up on both sides.


def _drawn_sides(writers: set[str], path: Path) -> dict[str, str]:
    """By a hash of the name, so that a writer keeps their side as the corpus grows."""
    if len(writers) < 2:
        raise BadCorpus(f"{path} has only one writer, and a split by writer needs two. Add a split column to choose.")
    lots = sorted((int.from_bytes(hashlib.sha256(name.encode()).digest()[:4]) / 2**32, name) for name in writers)
    sides = {name: "dev" if lot < _DEV_SHARE else "train" for lot, name in lots}
    return sides | {lots[0][1]: "dev", lots[-1][1]: "train"}


def write_corpus(samples: Iterable[Sample], folder: Path) -> None:
    """PNG files and a labels.csv, as `load_corpus` reads them. Refuses to write over another corpus."""
    if (folder / _LABELS).exists():
        raise BadCorpus(f"{folder} already holds a corpus. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _LABELS).open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", *_COLUMNS])
        for number, sample in enumerate(samples, 1):
            name = f"{number:06}.png"
            Image.fromarray(sample.image).save(folder / name)
            labels = (sample.text, sample.writer, sample.intended, sample.sheet)
            table.writerow([name, *(guarded(tidy(label)) for label in labels)])

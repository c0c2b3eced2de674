"""Real handwriting from the outside data, for benchmarks and tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from pyarrow import parquet

from benchmarks.common import SHARED


@dataclass(frozen=True, eq=False)
class Word:
    image: NDArray[np.uint8]  # Grey, dark on light.
    text: str
    writer: str
    intended: str  # A key to mark it against. Only the IAM files have keys that differ from `text`.


def load_words(name: str) -> list[Word]:
    """The rows of a file such as "iam-dev" that no model has trained on."""
    rows = parquet.read_table(SHARED / "handwriting" / f"{name}.parquet", filters=[("split", "=", "dev")]).to_pylist()
    return [Word(_gray(row["image"]), row["text"], row["writer"], row.get("intended", row["text"])) for row in rows]


def save_images(words: Sequence[Word], folder: str) -> list[str]:
    """Writes each word as a PNG in the folder, and returns the files' names."""
    names = [f"{index}.png" for index in range(len(words))]
    for name, word in zip(names, words, strict=True):
        cv2.imwrite(str(Path(folder, name)), word.image)
    return names


def letters(text: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, text.lower()))


def _gray(encoded: bytes) -> NDArray[np.uint8]:
    return np.asarray(cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)

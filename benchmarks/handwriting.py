"""Real handwriting from the outside data, for benchmarks and tests."""

from dataclasses import dataclass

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


def _gray(encoded: bytes) -> NDArray[np.uint8]:
    return np.asarray(cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)

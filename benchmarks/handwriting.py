"""Real handwriting from the outside data, for benchmarks and tests."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import cv2

from benchmarks.common import SHARED
from recognition.training.corpus import Sample, load_corpus

Word: TypeAlias = Sample


def load_words(name: str) -> list[Word]:
    """The rows of a file such as "iam-dev" that no model has trained on. Only IAM's keys differ from their text."""
    return [replace(word, intended=word.key) for word in load_corpus(SHARED / "handwriting" / f"{name}.parquet", "dev")]


def save_images(words: Sequence[Word], folder: str) -> list[str]:
    """Writes each word as a PNG in the folder, and returns the files' names."""
    names = [f"{index}.png" for index in range(len(words))]
    for name, word in zip(names, words, strict=True):
        cv2.imwrite(str(Path(folder, name)), word.image)
    return names


def letters(text: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, text.lower()))

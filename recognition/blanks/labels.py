"""Reads the few printed words that say what a line is for: a name, a date, or question 11."""

import re

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.blanks.printed import Print
from recognition.pages.flat import SCALE
from recognition.pages.layout import Box
from recognition.pages.masks import grown, measured
from recognition.reader.rules import Rules
from recognition.reader.runtime import Reader
from recognition.reader.verdict import read_text

NAMES = ("name", "nom", "prenom", "nombre", "vorname", "naam", "nome", "student", "pupil")
OTHERS = ("date", "datum", "fecha", "class", "classe", "clase", "klasse", "score", "total", "teacher")
LONGEST = 32.0  # Millimetres.


def label_before(printed: Print, box: Box, reader: Reader) -> str:
    """Empty only if nothing is printed there."""
    return next(reversed(_phrases(printed, box.left - LONGEST, box, reader)), "")


def number_between(printed: Print, earlier: Box, box: Box, reader: Reader) -> int | None:
    """The number that the second of two questions in a row starts with."""
    digits = re.match(r"\d+", "".join(_phrases(printed, earlier.right + 1, box, reader)[:1]))
    return int(digits[0]) if digits else None


def is_one_of(label: str, words: tuple[str, ...]) -> bool:
    """A numbered label is a question, whatever it says."""
    read = re.findall(r"[^\W\d]+", label)
    near = any(Levenshtein.distance(each, word) <= (len(word) + 1) // 4 for each in read[-2:] for word in words)
    return near and len(read) <= 3 and not re.match(r"\d+\W", label)


def _phrases(printed: Print, start: float, box: Box, reader: Reader) -> list[str]:
    window = Box(start, box.top, box.left + 0.5, box.bottom + 0.5).pixels(SCALE)
    words = printed.words[window]
    if not words.any():
        return []
    darkness = printed.marks.darkness[window] * grown(words, 3, 3)
    grays: list[np.ndarray] = [
        255 - cv2.resize(np.pad(darkness[top : top + height, left : left + width], 6), None, fx=2, fy=2)
        for left, top, width, height, _ in sorted(measured(grown(words, 3, 5 * SCALE)))
        if height > 2 * SCALE
    ]
    return [read_text(reading, Rules())[0].lower() or "?" for reading in reader.read(grays)]

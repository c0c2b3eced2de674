"""Finds where each letter of a labelled line lies, by reading the line and matching the reading to its label."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import cv2
import numpy as np
from Levenshtein import opcodes
from numpy.typing import NDArray

from recognition.reader.reading import NOTHING, Reading
from recognition.reader.runtime import Reader
from recognition.reader.strips import Gray, measure
from recognition.training.corpus import Sample
from recognition.training.photos import cover_of

LINE_HEIGHT = 64
_SURE = 0.8
_ROOM = 24  # Columns at each end, for a slanting line to be stood up in.


@dataclass(frozen=True, eq=False)
class AlignedLine:
    """Letter `i` lies between `cuts[i]` and `cuts[i + 1]`. Spaces are not letters."""

    ink: Gray  # Upright, light on dark.
    writer: str
    words: list[str]
    cuts: list[int]
    placed: NDArray[np.bool_]  # The reading has a letter for this one, and no extra letter beside it.
    sure: NDArray[np.bool_]  # And it is clearly this letter.

    def spans(self) -> list[tuple[int, int]]:
        """Each word's first letter, and the one after its last."""
        return list(pairwise(np.cumsum([0, *map(len, self.words)]).tolist()))

    def between(self, start: int, stop: int) -> Gray:
        return self.ink[:, self.cuts[start] : self.cuts[stop]]


def align(lines: Sequence[Sample], reader: Reader) -> Iterator[AlignedLine]:
    for start in range(0, len(lines), 64):
        inked = [(line, ink) for line in lines[start : start + 64] if (ink := _upright(line.image)).size]
        for (line, ink), (reading, places) in zip(
            inked, reader.read_placed([255 - ink for _, ink in inked]), strict=True
        ):
            yield _cut(line, ink, list(_peaks(reading, places)))


def _upright(image: Gray) -> Gray:
    cover = cover_of(image)
    slant = measure(cover, LINE_HEIGHT)[0]
    scale = LINE_HEIGHT / image.shape[0]
    shear = np.array([[scale, scale * slant, _ROOM - slant * LINE_HEIGHT / 2], [0, scale, 0]])
    ink = cv2.warpAffine(cover, shear, (round(image.shape[1] * scale) + 2 * _ROOM, LINE_HEIGHT))
    left, _, width, _ = cv2.boundingRect((ink > 0.3).view(np.uint8))
    return (255 * ink[:, left : left + width]).astype(np.uint8)


def _peaks(reading: Reading, places: Sequence[float]) -> Iterator[tuple[str, float, float]]:
    """Each letter on the likeliest path, with its place and its probability."""
    best = [
        (*max(frame, key=lambda entry: entry[1]), place) for frame, place in zip(reading.frames(), places, strict=True)
    ]
    for char, frames in groupby(best, key=lambda frame: frame[0]):
        if char not in NOTHING + " " and not unicodedata.combining(char):
            _, chances, at = zip(*frames, strict=True)
            yield char, sum(at) / len(at), max(chances)


def _cut(line: Sample, ink: Gray, peaks: Sequence[tuple[str, float, float]]) -> AlignedLine:
    words = line.text.split()
    letters = [unicodedata.normalize("NFD", letter)[0] for letter in "".join(words)]
    middles, sure = np.full(len(letters), np.nan), np.zeros(len(letters), bool)
    crowded = np.zeros(len(letters), bool)
    for edit, start, stop, first, last in opcodes(letters, [char for char, _, _ in peaks]):
        if stop - start == last - first:
            middles[start:stop] = [place * (ink.shape[1] - 1) for _, place, _ in peaks[first:last]]
            sure[start:stop] = [edit == "equal" and chance > _SURE for _, _, chance in peaks[first:last]]
        else:  # Labels often follow the text that was copied, where the writer slipped.
            crowded[max(start - 1, 0) : stop + 1] = True
    darkness = np.convolve(ink.sum(axis=0) / 255, [0.25, 0.5, 0.25], "same")
    cuts = [0, *(_thinnest(darkness, left, right) for left, right in pairwise(middles)), ink.shape[1]]
    return AlignedLine(ink, line.writer, words, cuts, ~crowded, sure & ~crowded)


def _thinnest(darkness: NDArray[np.float64], left: float, right: float) -> int:
    """The column with the least ink between two letters, the nearer to halfway the better."""
    if not left < right:
        return 0 if np.isnan(left) else int(left)
    columns = np.arange(int(left), int(right) + 1)
    return int(columns[np.argmin(darkness[columns] + 1.5 * np.abs(columns - (left + right) / 2) / len(columns))])

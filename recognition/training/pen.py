"""Synthetic handwriting: font skeletons, drawn as a child's unsteady hand would draw them."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.reader.rules import tidy
from recognition.reader.strips import Gray

X_HEIGHT = 28  # Pixels, in every hand.
MARGIN = 6

Points = NDArray[np.float64]  # (x, y) from the origin on the baseline, y downwards, at the skeletons' x-height.

_SKELETON_X_HEIGHT = 40
_CEDILLA = "\u0327"
# Each accent's strokes, around the middle of its lower edge.
_ACCENTS = {
    "\u0300": [[(-6, -13), (5, 0)]],
    "\u0301": [[(-4, 0), (8, -13)]],
    "\u0302": [[(-10, 0), (0, -12), (10, 0)]],
    "\u0303": [[(-13, -1), (-8, -8), (-3, -7), (3, -2), (8, -1), (13, -8)]],
    "\u0304": [[(-12, -2), (12, -2)]],
    "\u0308": [[(-8, -2), (-8, -5)], [(8, -2), (8, -5)]],
    "\u030c": [[(-10, -12), (0, 0), (10, -12)]],
    _CEDILLA: [[(0, 0), (-1, 7), (6, 11), (5, 18), (-6, 20)]],
}


@dataclass(frozen=True)
class Glyph:
    points: Points
    advance: float


@cache
def _fonts() -> list[dict[str, Glyph]]:
    fonts: dict[str, dict[str, Glyph]] = {}
    with np.load(Path(__file__).with_name("glyphs") / "skeletons.npz") as stored:
        skeletons = np.split(stored["points"].astype(float), np.cumsum(stored["size"])[:-1])
        for font, char, advance, points in zip(
            stored["font"], stored["char"], stored["advance"], skeletons, strict=True
        ):
            fonts.setdefault(font, {})[str(char)] = Glyph(points, float(advance))
    return list(fonts.values())


def _accented(glyph: Glyph, base: str, accents: str) -> Glyph:
    points = glyph.points
    if base == "i":
        points = points[points[:, 1] > -_SKELETON_X_HEIGHT - 3]  # The accent takes the dot's place.
    middle = (points[:, 0].min() + points[:, 0].max()) / 2
    for accent in accents:
        anchor = (middle, 0 if accent == _CEDILLA else points[:, 1].min() - 9)
        lines = [np.linspace(start, end, 28) for stroke in _ACCENTS[accent] for start, end in pairwise(stroke)]
        points = np.concatenate([points, np.concatenate(lines) + anchor])
    return Glyph(points, glyph.advance)


class Hand:
    """One writer. The seed fixes the letter forms, slant, spacing and pencil."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        usual, other = (_fonts()[index] for index in rng.choice(len(_fonts()), 2, replace=False))
        self._glyphs = {char: other[char] if rng.random() < 0.25 else glyph for char, glyph in usual.items()}
        self._slant = rng.uniform(-0.1, 0.2)
        self._width = rng.uniform(0.88, 1.12)
        self._gap = rng.uniform(0, 6)
        self._shake = rng.uniform(0.5, 1.0)
        self._nib = rng.uniform(0.75, 1.25)
        self._darkness = rng.uniform(170, 225)

    def write(self, text: str, rng: np.random.Generator) -> Gray:
        """The text on one line, dark on white. Raises ValueError for a character that the hand has no form for."""
        letters, x, drift = [], 0.0, 0.0
        for char in tidy(text):
            if char == " ":
                x += rng.uniform(38, 52) + 2 * self._gap
                continue
            glyph = self._glyph(char)
            size, lean, rise, gap = rng.normal(0, self._shake, 4).clip(-2, 2)
            scale = 1 + 0.06 * size
            drift = 0.6 * drift + 2 * rise
            points = self._wobble(glyph.points, rng) @ [[self._width, 0], [-self._slant - 0.06 * lean, 1]]
            letters.append(points * scale + (x, drift))
            x += glyph.advance * self._width * scale + self._gap + 1.5 * gap
        if not letters:
            return np.full((X_HEIGHT + 2 * MARGIN, 2 * MARGIN), 255, np.uint8)
        return self._draw(np.concatenate(letters) * (X_HEIGHT / _SKELETON_X_HEIGHT))

    def _glyph(self, char: str) -> Glyph:
        if char not in self._glyphs:
            parts = unicodedata.normalize("NFD", char)
            base, accents = parts[0], parts[1:]
            if base not in self._glyphs or not _ACCENTS.keys() >= set(accents):
                raise ValueError(f"The synthetic hand cannot write {char!r}.")
            self._glyphs[char] = _accented(self._glyphs[base], base, accents)
        return self._glyphs[char]

    def _wobble(self, points: Points, rng: np.random.Generator) -> Points:
        sway, tremor = rng.uniform(0, 2 * np.pi, (2, 2))
        across = points[:, ::-1]
        return points + self._shake * (2.0 * np.sin(0.08 * across + sway) + 0.7 * np.sin(0.21 * across + tremor))

    def _draw(self, points: Points) -> Gray:
        x, y = (np.rint(axis - axis.min()).astype(int) + MARGIN for axis in points.T)
        path = np.zeros((y.max() + MARGIN + 1, x.max() + MARGIN + 1), np.float32)
        path[y, x] = 1
        stroke = cv2.dilate(
            path, np.ones((2, 2), np.uint8)
        )  # A dot is a single point, which blurring alone would fade.
        ink = np.minimum(cv2.GaussianBlur(stroke, (7, 7), self._nib) * (1.6 * self._nib), 1)
        return (255 - ink * self._darkness).astype(np.uint8)


def cross_out(image: Gray, rng: np.random.Generator) -> Gray:
    """A copy of the writing, struck through a few times or scribbled over with the same pencil."""
    height, width = image.shape
    if rng.random() < 0.5:
        x = np.resize([2, width - 3], 4)
        y = height * (np.linspace(0.35, 0.68, 4) + rng.uniform(-0.05, 0.05, 4))
    else:
        x = np.linspace(2, width - 3, max(width // 10, 6))
        y = height * (np.resize([0.2, 0.8], len(x)) + rng.uniform(-0.08, 0.08, len(x)))
    strokes = np.full_like(image, 255)
    cv2.polylines(strokes, [np.column_stack([x, y]).astype(np.int32)], False, int(image.min()), 2, cv2.LINE_AA)
    return np.minimum(image, strokes)

"""Synthetic handwriting: font skeletons, drawn as a child's unsteady hand would draw them."""

import unicodedata

import cv2
import numpy as np

from recognition.reader.rules import tidy
from recognition.reader.strips import Gray
from recognition.training.fonts import ACCENTS, SKELETON_X_HEIGHT, Glyph, Points, accented, shipped_fonts

X_HEIGHT = 28  # Pixels, in every hand.
MARGIN = 6


class Hand:
    """One writer. The seed fixes the letter forms, slant, spacing and pencil."""

    _jumpiness = 1.0  # How much letters differ from their neighbours in size, height and spacing.

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        usual, other = (shipped_fonts()[index].glyphs for index in rng.choice(len(shipped_fonts()), 2, replace=False))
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
            scale = 1 + 0.06 * size * self._jumpiness
            drift = 0.6 * drift + 2 * rise * self._jumpiness
            points = self._wobble(glyph.points, rng) @ [[self._width, 0], [-self._slant - 0.06 * lean, 1]]
            letters.append(points * scale + (x, drift))
            x += glyph.advance * self._width * scale + self._gap + 1.5 * gap * self._jumpiness
        if not letters:
            return np.full((X_HEIGHT + 2 * MARGIN, 2 * MARGIN), 255, np.uint8)
        return self._draw(np.concatenate(self._strokes(letters)) * (X_HEIGHT / SKELETON_X_HEIGHT))

    def _strokes(self, letters: list[Points]) -> list[Points]:
        return letters

    def _glyph(self, char: str) -> Glyph:
        if char not in self._glyphs:
            parts = unicodedata.normalize("NFD", char)
            base, accents = parts[0], parts[1:]
            if base not in self._glyphs or not ACCENTS.keys() >= set(accents):
                raise ValueError(f"The synthetic hand cannot write {char!r}.")
            self._glyphs[char] = accented(self._glyphs[base], base, accents)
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

"""Synthetic hands for training: the whole range from a five-year-old's print to school cursive."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recognition.training.fonts import SKELETON_X_HEIGHT, Font, Glyph, Points
from recognition.training.pen import Hand
from recognition.training.texts import pick

_BODY = -SKELETON_X_HEIGHT
_ALONG = np.linspace(0, 1, 40)[:, None]


class Scrawl(Hand):
    def __init__(self, fonts: Sequence[Font], rng: np.random.Generator) -> None:
        self._rng = rng
        printed, cursive = ([font for font in fonts if font.joined == joined] for joined in (False, True))
        font = pick(cursive if cursive and rng.random() < 0.25 else printed or cursive, rng)
        self._borrowed = 0.04 if font.joined else pick([0, 0.3, 0.7], rng)
        self._fonts, self._font, self._glyphs = [*printed, *cursive], font, {}
        self._joins = 0 if font.joined else pick([0, 0, 0, 0.5, 0.95], rng)  # Schools teach joins on printed letters.
        flowing = font.joined or self._joins
        self._slant = rng.normal(0.03, 0.17)
        self._width = rng.uniform(0.75, 1.25)
        self._gap = rng.uniform(-2, 1) if font.joined else rng.uniform(-2, 9) if flowing else rng.uniform(-6, 15)
        self._shake = rng.uniform(0.4, 1.5)
        self._jumpiness = rng.uniform(0.2, 0.8) if flowing else rng.uniform(0.6, 2)
        self._nib = rng.uniform(0.5, 1.4)
        self._darkness = 230
        self._reach = rng.uniform(0.5, 1.4)  # Of ascenders and descenders.
        self._sits = not flowing and rng.random() < 0.2  # Descenders sit on the line.
        self._level = rng.uniform(0.5, 1) if not flowing and rng.random() < 0.2 else 0  # All letters fill one height.

    def _glyph(self, char: str) -> Glyph:
        """Each letter's habits are settled when it is first written."""
        base = unicodedata.normalize("NFD", char)[0]
        if base not in self._glyphs and (able := [font for font in self._fonts if base in font.glyphs]):
            own = base in self._font.glyphs and self._rng.random() >= self._borrowed
            glyph = (self._font if own else pick(able, self._rng)).glyphs[base]
            self._glyphs[base] = self._with_habits(base, glyph) if base.isalpha() else glyph
        return super()._glyph(char)

    def _with_habits(self, letter: str, glyph: Glyph) -> Glyph:
        x, y = glyph.points.T
        if letter.islower():
            body = y.clip(_BODY, 0)
            y = body + (y - body) * self._reach * self._rng.uniform(0.85, 1.15)
        if letter in "gjpqy" and (self._sits or self._level):
            y = y - y.max() * self._rng.uniform(0.6, 1)
        wide = self._rng.uniform(0.85, 1.15)
        if self._level and letter not in "ij":
            growth = (1.25 * SKELETON_X_HEIGHT / max(np.ptp(y), 30)) ** self._level
            y, wide = y * growth, wide * growth**0.5
        return Glyph(np.column_stack([x * wide, y]), glyph.advance * wide)

    def _strokes(self, letters: list[Points]) -> list[Points]:
        pairs = [pair for pair in pairwise(letters) if self._rng.random() < self._joins]
        return [*letters, *(join for left, right in pairs if (join := _join(left, right)) is not None)]


def _join(left: Points, right: Points) -> Points | None:
    """A stroke that swings from where one letter ends up to the shoulder of the next."""
    left, right = (points[(points[:, 1] > _BODY - 4) & (points[:, 1] < 4)] for points in (left, right))
    if min(len(left), len(right)) < 25:  # Punctuation.
        return None
    start, end = left[np.argmax(left @ [1, 0.35])], right[np.argmin(right @ [1, 0.3])]
    if not 0 < end[0] - start[0] < 42:  # A gap between words.
        return None
    dip = np.array([(start[0] + 2 * end[0]) / 3, max(start[1], end[1]) + 5])
    return (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * dip + _ALONG**2 * end

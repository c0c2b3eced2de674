"""Straightens a row of writing and cleans it for the reader."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from recognition.books.rows import Row
from recognition.pages.flat import SCALE
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.pieces import inked_spans
from recognition.pages.sharing import Share
from recognition.pages.writing import MARGIN, Writing, clean

TALLEST = 80
ZOOM = 2  # Of a cleaned crop.
LONG = 9  # Letter heights. In a shorter row, tall letters and tails would pass for a slope.


@dataclass(frozen=True, eq=False)
class Crop:
    """Apart from `gray`, all is in the page's pixels."""

    gray: np.ndarray
    origin: int  # The page's column at the left edge of `gray`.
    row: Row
    writing: Writing
    uncleaned: Row

    @property
    def box(self) -> Box:
        return self.row.box

    @cached_property
    def for_reader(self) -> np.ndarray:
        """No larger than the reader needs, which also gives thin strokes their weight back."""
        shrink = TALLEST / len(self.gray)
        if shrink > 0.8 or self.gray.shape[1] * shrink < 2:
            return self.gray
        return cv2.resize(self.gray, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)

    def blots(self, least_gap: float) -> list[Box]:
        order = np.argsort(self.row.xs.astype(np.uint16), kind="stable")
        xs, ys = self.row.xs[order], self.row.ys[order]
        lefts, rights = inked_spans(xs, least_gap).T
        starts = np.searchsorted(xs, lefts)
        edges = lefts, np.minimum.reduceat(ys, starts), rights + 1, np.maximum.reduceat(ys, starts) + 1
        return [Box(*box) for box in np.column_stack(edges).tolist()]

    def before(self, x: int) -> "Crop":
        return replace(self, gray=self.gray[:, : ZOOM * (x - self.origin)], row=self.row.where(self.row.xs < x))

    def after(self, x: int, marks: Marks, size: float) -> "Crop | None":
        """Cleaned afresh, since what comes before may be in a darker pen."""
        rest = self.uncleaned.xs >= x
        return crop_of(self.uncleaned.where(rest), marks, size) if rest.any() else None


def crop_of(row: Row, marks: Marks, size: float) -> Crop | None:
    left, _, right, _ = map(int, row.box)
    ys = row.ys - _rise(row, size)[row.xs - left]
    ys, xs = ys - ys.min() + MARGIN, row.xs - left + MARGIN
    # The pale rim of each stroke comes along, so that the letters keep their weight.
    darkness = np.zeros((ys.max() + MARGIN + 1, right - left + 2 * MARGIN), np.uint8)
    height, width = marks.darkness.shape
    for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)):
        rim = marks.darkness[(row.ys + down).clip(0, height - 1), (row.xs + across).clip(0, width - 1)]
        darkness[ys + down, xs + across] = rim
    writing = clean(Marks(darkness, marks.faintest), Share(ys, xs, contested=False))
    if writing is None:
        return None
    first, top, _, bottom = (round(edge * SCALE) for edge in writing.box)
    kept = np.isin(xs, writing.xs) & (ys >= top) & (ys < bottom)
    return Crop(writing.gray, left + first - 2 * MARGIN - 1, row.where(kept), writing, row)


def _rise(row: Row, size: float) -> np.ndarray:
    """How far the row has strayed down at each of its columns."""
    left, _, right, _ = row.box
    length = (right - left) / size
    if length < LONG:
        return np.zeros(int(right - left), int)
    across, ys = (row.xs[::3] - left) / (right - left), row.ys[::3]
    trust = np.ones(len(ys))
    for _ in range(3):  # Each round leans less on tall letters and tails.
        curve = np.polyfit(across, ys, 1 + (length > 2 * LONG) + (length > 3 * LONG), w=trust)
        trust = 1 / np.sqrt(1 + ((ys - np.polyval(curve, across)) / (0.4 * size)) ** 2)
    return np.polyval(curve, np.linspace(0, 1, int(right - left))).round().astype(int)

"""A page's ink as connected pieces, and the size of its writing."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from recognition.pages.ink import THICKEST_DOT, Marks, pen_of
from recognition.pages.masks import grown
from recognition.pages.pieces import extents, pieces_of

SMALLEST, LARGEST = 10, 140  # The height of letters, in pixels.
DOTS_IN_A_LINE = 18
EDGE, PEAK = 0.14, 0.22  # Of the page's usual stroke: how dark ink must be all along, and somewhere.
LEAST_COILS = 10
STREAK, SHORTEST_STREAK, LEAST_STREAKS = 7, 80, 12  # Times as long as it is wide; pixels; on a page.
PRINTED_RUN = 22  # No hand keeps so many letters in a row small, separate and close.


@dataclass(frozen=True, eq=False)
class Strokes:
    """The pixels of a page's ink, and the connected piece that each is part of."""

    ys: np.ndarray
    xs: np.ndarray
    darkness: np.ndarray
    pieces: np.ndarray
    shape: tuple[int, int]

    def turned(self, quarters: int) -> "Strokes":
        """Anticlockwise, as `np.rot90` turns."""
        ys, xs, (height, width) = self.ys, self.xs, self.shape
        for _ in range(quarters):
            ys, xs, height, width = width - 1 - xs, ys, width, height
        return Strokes(ys, xs, self.darkness, self.pieces, (height, width))

    def handwritten(self) -> "Strokes":
        """Without small print, or what is left of a margin."""
        areas = np.bincount(self.pieces)
        pale = np.bincount(self.pieces, self.darkness) < 0.5 * areas * self.darkness.mean()
        margins = (self.heights > np.where(pale, 1.3, 3.5) * self.size) & (self.widths < 0.2 * self.heights)
        kept = ~(margins | self._small_print())[self.pieces]
        if kept.all() or kept.mean() < 0.1:
            return self
        pieces = _renumbered(self.pieces[kept])
        return Strokes(self.ys[kept], self.xs[kept], self.darkness[kept], pieces, self.shape)

    def _small_print(self) -> np.ndarray:
        small = (self.heights < 0.8 * self.size)[self.pieces]
        if np.count_nonzero(self.heights < 0.8 * self.size) < PRINTED_RUN:
            return np.zeros(len(self.heights), bool)
        marked = np.zeros((self.shape[0] // 2 + 1, self.shape[1] // 2 + 1), np.uint8)
        marked[self.ys[small] // 2, self.xs[small] // 2] = 1
        reach = int(self.size / 5)
        count, runs = cv2.connectedComponents(grown(marked, 2, reach))
        run_of = np.zeros(len(self.heights), int)
        run_of[self.pieces[small]] = runs[self.ys[small] // 2, self.xs[small] // 2]
        letters = np.bincount(run_of, self.heights > 0.15 * self.size, count)
        widths = extents(run_of[self.pieces], self.xs // 2)[1] + reach - 1
        printed = (letters >= PRINTED_RUN) & (letters > 1.6 * 2 * widths / self.size) & (np.arange(count) > 0)
        return printed[run_of]

    @cached_property
    def heights(self) -> np.ndarray:
        return extents(self.pieces, self.ys)[1]

    @cached_property
    def widths(self) -> np.ndarray:
        return extents(self.pieces, self.xs)[1]

    @cached_property
    def letter(self) -> float:
        """The height of a usual piece. Dots weigh little in it, and words that touch no more than others."""
        weights = np.sqrt(np.bincount(self.pieces, self.darkness)) * (self.heights >= SMALLEST * 0.7) + 1e-9
        return float(np.quantile(self.heights, 0.45, weights=weights, method="inverted_cdf"))

    @cached_property
    def size(self) -> float:
        """The height of a tall letter. A piece may be an x or a whole joined word, so the rows' spacing has a say."""
        size = np.clip(0.5 * self._pitch(), 0.6 * self.letter, 1.6 * self.letter)
        return float(np.clip(size, SMALLEST, LARGEST))

    def _pitch(self) -> float:
        """The first distance down the page at which the ink repeats itself."""
        strips, rows = self.shape[1] // 160 + 1, self.shape[0] // 2 + 1
        profiles = np.bincount(self.xs // 160 * rows + self.ys // 2, minlength=strips * rows).reshape(strips, rows)
        smooth = cv2.blur(np.sqrt(profiles), (max(int(self.letter / 5), 2), 1))
        echo = np.fft.irfft((np.abs(np.fft.rfft(smooth, 2 * rows)) ** 2).sum(axis=0))[: int(3 * self.letter) + 3]
        rise = (echo - np.minimum.accumulate(echo))[:-1] * (np.diff(echo) < 0)
        return 2.0 * (rise > 0.4 * rise.max()).argmax() if rise.max() > 0.04 * echo[0] else 2 * self.letter


def _renumbered(pieces: np.ndarray) -> np.ndarray:
    return (np.cumsum(np.bincount(pieces) > 0) - 1)[pieces]


def _dotted(stats: np.ndarray, strength: np.ndarray, inked: np.ndarray) -> np.ndarray:
    """Which pieces are the dots or dashes of a line across or down the page: many in a row, and all alike."""
    dotted = np.zeros(len(stats), bool)
    # Dashes count only across, since the ones of 10 to 19 make a dashed line down.
    for columns, longest in (((1, 2, 3), 5 * THICKEST_DOT), ((0, 3, 2), THICKEST_DOT)):
        start, along, thickness = stats[:, columns].T
        thin = inked & (thickness <= THICKEST_DOT) & (along <= longest)
        middles = start + thickness // 2
        in_line = thin & (
            np.convolve(np.pad(np.bincount(middles, thin), 2), np.ones(5), "valid")[middles] >= DOTS_IN_A_LINE
        )
        if in_line.any():
            dotted |= in_line & (strength < 2 * np.median(strength[in_line]))
    return dotted


def _binding(stats: np.ndarray, pieces: np.ndarray, ys: np.ndarray, xs: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """The coils of a spiral: many pieces at the paper's very edge, all of a size."""
    inner = cv2.erode(np.ascontiguousarray(paper[::8, ::8]), np.ones((3, 3), np.uint8), borderValue=(0,))
    area = stats[:, cv2.CC_STAT_AREA]
    at_edge = (np.bincount(pieces, inner[ys // 8, xs // 8] == 0, len(stats)) > 0) & (area > SMALLEST**2)
    if at_edge.sum() < LEAST_COILS:
        return np.zeros(len(stats), bool)
    alike = np.abs(np.log(area[at_edge] / np.median(area[at_edge]))) < 0.3
    if alike.sum() < max(LEAST_COILS, 0.6 * len(alike)):
        return np.zeros(len(stats), bool)
    # The first letters of a list are much of a size too, but the rest of each word follows close on them.
    inward = (~at_edge & (area > SMALLEST**2))[pieces]
    others = np.zeros_like(inner)
    others[ys[inward] // 8, xs[inward] // 8] = 1
    followed = np.bincount(pieces, grown(others, 5, 5)[ys // 8, xs // 8]) > 0
    return at_edge & (followed[at_edge].mean() < 0.5)


def _grain(stats: np.ndarray, pieces: np.ndarray, ys: np.ndarray, xs: np.ndarray) -> np.ndarray:
    """The streaks of a desk that was taken for paper: pieces as thin and straight as no letter, and many of them."""
    area = stats[:, cv2.CC_STAT_AREA]
    x, y = (places - (np.bincount(pieces, places, len(stats)) / area)[pieces] for places in (xs, ys))
    xx, yy, xy = (np.bincount(pieces, product, len(stats)) for product in (x * x, y * y, x * y))
    spread = np.sqrt((xx * yy - xy**2).clip(0))
    solid = area**2 > 0.7 * 12 * spread  # A bar fills the rectangle of its own spread, and a joined word does not.
    long = solid & (STREAK * spread < xx + yy) & (stats[:, 2:4].max(axis=1) > SHORTEST_STREAK)
    return long & (long.sum() >= LEAST_STREAKS)


def find_strokes(marks: Marks, paper: np.ndarray) -> Strokes | None:
    """Leaves out specks, show-through, creases, punched holes, a spiral binding and a desk's grain."""
    pen = pen_of(marks)
    if pen < 2.2 * marks.faintest:
        return None
    marked = marks.darkness >= math.ceil(max(marks.faintest, EDGE * pen))
    ys, xs = np.divmod(np.flatnonzero(marked), marked.shape[1])
    (pieces, stats), darkness = pieces_of(ys, xs), marks.darkness[ys, xs]
    dark = np.bincount(pieces, darkness >= max(1.4 * marks.faintest, PEAK * pen))
    length, breadth = stats[:, 2:4].max(axis=1), stats[:, 2:4].min(axis=1)
    hairline = (length > 0.12 * max(marked.shape)) & (stats[:, 4] < 6 * length) & (breadth < 0.07 * length)
    hole = (breadth > 2 * SMALLEST) & (breadth > 0.8 * length) & (stats[:, 4] > 0.68 * length * breadth)
    inked = (dark >= 4) & ~hairline & ~hole & ~_binding(stats, pieces, ys, xs, paper) & ~_grain(stats, pieces, ys, xs)
    kept = (inked & ~_dotted(stats, np.bincount(pieces, darkness), inked))[pieces]
    if kept.sum() < 60:
        return None
    return Strokes(ys[kept], xs[kept], darkness[kept], _renumbered(pieces[kept]), marked.shape)

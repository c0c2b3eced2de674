"""Finds the rows of writing in a page's ink, where they slope, curve or touch."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.sharing import owners

SMALLEST, LARGEST = 10, 140  # The height of letters, in pixels.
CELLS = 8  # To a letter's height, in the map of spines. A cell is twice as wide as it is tall.
WIDEST_GAP = 5  # In letter heights, like the other distances here.
GUTTER = 1.2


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

    @cached_property
    def heights(self) -> np.ndarray:
        count = self.pieces.max() + 1
        tops, bottoms = np.full(count, self.shape[0], self.ys.dtype), np.zeros(count, self.ys.dtype)
        np.minimum.at(tops, self.pieces, self.ys)
        np.maximum.at(bottoms, self.pieces, self.ys)
        return (bottoms - tops + 1).clip(0)

    @cached_property
    def size(self) -> float:
        """The height of a usual letter. Dots weigh little in it, and words that touch no more than others."""
        weights = np.sqrt(np.bincount(self.pieces, self.darkness)) * (self.heights >= SMALLEST * 0.7) + 1e-9
        return float(
            np.clip(np.quantile(self.heights, 0.45, weights=weights, method="inverted_cdf"), SMALLEST, LARGEST)
        )


@dataclass(frozen=True, eq=False)
class Row:
    ys: np.ndarray
    xs: np.ndarray
    torn: np.ndarray  # Whether each pixel is of a piece that had to be cut between two rows.

    @cached_property
    def box(self) -> Box:
        return Box(int(self.xs.min()), int(self.ys.min()), int(self.xs.max()) + 1, int(self.ys.max()) + 1)

    def where(self, kept: np.ndarray) -> "Row":
        return Row(self.ys[kept], self.xs[kept], self.torn[kept])


def find_strokes(marks: Marks, pen: float) -> Strokes | None:
    """Leaves out specks, what shows through from the other side, and shapes far too large to be writing."""
    marked = (marks.darkness >= max(marks.faintest, 0.18 * pen)).view(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(marked)
    at = np.flatnonzero(marked.view(bool))
    pieces, darkness = labels.ravel()[at], marks.darkness.ravel()[at]
    dark = np.bincount(pieces, darkness >= max(1.4 * marks.faintest, 0.27 * pen), count)
    length, breadth = stats[:, 2:4].max(axis=1), stats[:, 2:4].min(axis=1)
    hairline = (length > 0.12 * max(marked.shape)) & (stats[:, 4] < 6 * length) & (breadth < 0.07 * length)
    kept = ((dark >= 4) & ~hairline)[pieces]
    if kept.sum() < 60:
        return None
    ys, xs = np.divmod(at[kept], marked.shape[1])
    return Strokes(ys, xs, darkness[kept], np.unique(pieces[kept], return_inverse=True)[1], marked.shape)


def find_rows(strokes: Strokes) -> list[Row]:
    return _parted(_chained(find_runs(strokes), strokes.size), strokes.size)


def find_runs(strokes: Strokes) -> list[Row]:
    """Smeared sideways, a run of words makes a ridge: its spine. Each piece of ink goes to the nearest spine."""
    cell = strokes.size / CELLS
    shape = int(strokes.shape[0] / cell) + 1, int(strokes.shape[1] / (2 * cell)) + 1
    cells = (strokes.ys / cell).astype(int) * shape[1] + (strokes.xs / (2 * cell)).astype(int)
    mass = np.bincount(cells, strokes.darkness, shape[0] * shape[1]).reshape(shape).astype(np.float32)
    smear = cv2.GaussianBlur(mass, (0, 0), sigmaX=0.5 * CELLS, sigmaY=0.33 * CELLS)
    usual = float(np.median(smear.ravel()[cells]))
    crests = (smear >= cv2.dilate(smear, np.ones((2 * round(0.8 * CELLS) + 1, 1), np.uint8))) & (smear > 0.04 * usual)
    crests &= cv2.dilate(mass, np.ones((CELLS + 1, 5), np.uint8)) > 0
    count, spines = cv2.connectedComponents(cv2.dilate(crests.view(np.uint8), np.ones((2, 1), np.uint8)))
    spines *= crests
    strength = np.bincount(spines[crests], smear[crests], count) / usual
    if count < 2:
        return []

    owner, torn = _shared(strokes, spines, cells, count)
    # Accents, loops and underlining raise small ridges too. A real one has a letter of its own, or plenty of ink.
    letters = (strokes.heights >= 0.55 * strokes.size)[strokes.pieces] & ~torn
    real = (np.bincount(owner[letters], minlength=count) > 0) | (strength > 1.3 * CELLS)
    real &= strength > 0.08 * CELLS
    real[0] = False
    if not real.any():
        return []
    owner, torn = _shared(strokes, spines * real[np.asarray(spines)], cells, count)
    order = np.argsort(owner, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(owner[order])) + 1)
    return [Row(strokes.ys[group], strokes.xs[group], torn[group]) for group in groups if owner[group[0]]]


def _shared(strokes: Strokes, spines: np.ndarray, cells: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's spine, or 0 for a speck far from any, and whether its piece was cut."""
    away, nearest = cv2.distanceTransformWithLabels(
        (spines == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    distance = away.ravel()[cells] / CELLS
    room = np.append(0, spines[spines > 0])[nearest.ravel()[cells]] * (distance < 1.8)
    owner, torn = owners(strokes.pieces, room, room * (distance < 0.22), count)
    return np.where(torn, room, owner), torn


def _chained(runs: list[Row], size: float) -> list[Row]:
    """Joins each run to the one that carries on from it, nearest first."""
    if not runs:
        return []
    left, _, right, _ = np.array([run.box for run in runs]).T
    starts = np.array([np.median(run.ys[run.xs < run.box.left + 3 * size]) for run in runs])
    ends = np.array([np.median(run.ys[run.xs >= run.box.right - 3 * size]) for run in runs])
    gap, step = (left - right[:, None]) / size, np.abs(starts - ends[:, None]) / size
    onward = (left + right > (left + right)[:, None]) & (gap > -2.5) & (gap < WIDEST_GAP) & (step < 0.85)
    chains = [[index] for index in range(len(runs))]
    for first, second in sorted(np.argwhere(onward).tolist(), key=lambda at: gap[*at] + 3 * step[*at]):
        one, other = chains[first], chains[second]
        if one is not other and ((one[-1] == first and other[0] == second) or gap[first, second] < 0):
            one[:] = sorted(one + other, key=lambda index: left[index] + right[index])
            for index in other:
                chains[index] = one
    whole = ([runs[index] for index in chain] for at, chain in enumerate(chains) if chain[0] == at)
    return [
        Row(*map(np.concatenate, zip(*((run.ys, run.xs, run.torn) for run in chain), strict=True))) for chain in whole
    ]


def inked_spans(xs: np.ndarray, least_gap: float) -> np.ndarray:
    """The first and last column of each stretch that has no gap so wide."""
    columns = np.flatnonzero(np.bincount(xs))
    breaks = np.flatnonzero(np.diff(columns) > least_gap)
    return np.column_stack([columns[np.append(0, breaks + 1)], columns[np.append(breaks, -1)]])


def _parted(rows: list[Row], size: float) -> list[Row]:
    """Cuts rows at the gutters between columns: gaps after which the rows around start afresh too."""
    if not rows:
        return []
    spans = [inked_spans(row.xs, GUTTER * size) for row in rows]
    left, right = np.concatenate(spans).T
    heights = np.concatenate([[row.ys.mean()] * len(each) for row, each in zip(rows, spans, strict=True)])
    parts = []
    for row, own in zip(rows, spans, strict=True):
        apart = np.abs(heights - row.ys.mean())
        near = (apart > 0.7 * size) & (apart < 10 * size)
        cuts = []
        for start in own[1:, 0]:
            in_step = (near & (np.abs(left - start) < 1.3 * size)).sum()
            across = (near & (left < start - 1.3 * size) & (right > start)).sum()
            cuts += [start] if in_step >= 2 + 2 * across else []
        part = np.searchsorted(cuts, row.xs, side="right")
        parts += [row.where(part == index) for index in range(len(cuts) + 1)]
    return parts

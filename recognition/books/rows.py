"""Finds the rows of writing in a page's ink, where they slope, curve or touch."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from recognition.books.strokes import Strokes
from recognition.pages.layout import Box
from recognition.pages.masks import grown
from recognition.pages.pieces import inked_spans
from recognition.pages.sharing import owners

CELLS = 8  # To a letter's height, in the map of spines. A cell is twice as wide as it is tall.
WIDEST_GAP = 5  # In letter heights, like the other distances here.
GUTTER = 1.2


@dataclass(frozen=True, eq=False)
class Row:
    ys: np.ndarray
    xs: np.ndarray
    darkness: np.ndarray
    torn: np.ndarray  # Whether each pixel is of a piece that had to be cut between two rows.

    @cached_property
    def box(self) -> Box:
        return Box(int(self.xs.min()), int(self.ys.min()), int(self.xs.max()) + 1, int(self.ys.max()) + 1)

    def where(self, kept: np.ndarray) -> "Row":
        return Row(self.ys[kept], self.xs[kept], self.darkness[kept], self.torn[kept])


def find_rows(strokes: Strokes) -> list[Row]:
    size = strokes.size
    return _parted(_chained(_absorbed(find_runs(strokes, size), size), size), size)


def find_runs(strokes: Strokes, size: float) -> list[Row]:
    """Smeared sideways, a run of words makes a ridge: its spine. Each piece of ink goes to the nearest spine."""
    cell = size / CELLS
    shape = int(strokes.shape[0] / cell) + 1, int(strokes.shape[1] / (2 * cell)) + 1
    cells = (strokes.ys / cell).astype(int) * shape[1] + (strokes.xs / (2 * cell)).astype(int)
    mass = np.bincount(cells, strokes.darkness, shape[0] * shape[1]).reshape(shape).astype(np.float32)
    smear = cv2.GaussianBlur(mass, (0, 0), sigmaX=0.5 * CELLS, sigmaY=0.33 * CELLS)
    usual = float(np.median(smear.ravel()[cells]))
    crests = (smear >= cv2.dilate(smear, np.ones((2 * round(0.8 * CELLS) + 1, 1), np.uint8))) & (smear > 0.04 * usual)
    crests &= grown(mass, CELLS + 1, 5) > 0
    count, spines = cv2.connectedComponents(grown(crests.view(np.uint8), 2, 1))
    spines *= crests
    strength = np.bincount(spines[crests], smear[crests], count) / usual
    if count < 2:
        return []

    owner, torn = _shared(strokes, spines, cells, count)
    # Accents, loops and underlining raise small ridges too. A real one has a letter of its own, or plenty of ink.
    letters = (strokes.heights >= 0.35 * size)[strokes.pieces] & ~torn
    real = (np.bincount(owner[letters], minlength=count) > 0) | (strength > 1.3 * CELLS)
    real &= strength > 0.08 * CELLS
    real[0] = False
    # Ink that no other spine would take keeps its own, or an answer could go missing.
    reached = grown(real[np.asarray(spines)].view(np.uint8), 2 * CELLS + 1, 2 * CELLS + 1).ravel()[cells]
    real |= np.bincount(owner, reached == 0, count) > np.maximum(np.bincount(owner, minlength=count) / 2, 4 * size)
    real[0] = False
    if not real.any():
        return []
    owner, torn = _shared(strokes, spines * real[np.asarray(spines)], cells, count)
    order = np.argsort(owner, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(owner[order])) + 1)
    return [
        Row(strokes.ys[group], strokes.xs[group], strokes.darkness[group], torn[group])
        for group in groups
        if owner[group[0]]
    ]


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
    return [_together([runs[index] for index in chain]) for at, chain in enumerate(chains) if chain[0] == at]


def _together(runs: list[Row]) -> Row:
    return Row(*map(np.concatenate, zip(*((run.ys, run.xs, run.darkness, run.torn) for run in runs), strict=True)))


def _absorbed(runs: list[Row], size: float) -> list[Row]:
    """Gives a capital's top, a tail or an accent that raised a ridge of its own back to the run that it is part of."""
    kept: list[Row] = []
    for run in sorted(runs, key=lambda run: -len(run.xs)):
        left, top, right, bottom = run.box
        gaps = {}
        for index, host in enumerate(kept if right - left < 4 * size else ()):
            if host.box.overlaps(run.box.grown(0.4 * size)) and len(host.xs) > 1.5 * len(run.xs):
                near = host.ys[(host.xs > left - 1.5 * size) & (host.xs < right + 1.5 * size)]
                gaps[index] = abs(np.median(near) - run.ys.mean()) / size if len(near) else np.inf
        nearest = min(gaps, key=lambda index: gaps[index], default=None)
        if nearest is not None and gaps[nearest] < (1.3 if bottom - top < 0.6 * size or run.torn.any() else 1):
            kept[nearest] = _together([kept[nearest], run])
        else:
            kept.append(run)
    return kept


def _parted(rows: list[Row], size: float) -> list[Row]:
    """Cuts rows at the gutters between columns: gaps after which the rows around start afresh too."""
    if not rows:
        return []
    # What shows through from the other side must not bridge a gutter.
    spans = [inked_spans(row.xs[row.darkness >= 0.3 * row.darkness.max()], GUTTER * size) for row in rows]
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
            cuts += [start - size / 2] if in_step >= 2 + 2 * across else []
        part = np.searchsorted(cuts, row.xs, side="right")
        parts += [row.where(part == index) for index in range(len(cuts) + 1)]
    return parts

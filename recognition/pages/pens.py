"""Tells pens apart by their colour, and takes out those that teachers mark with."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from recognition.pages.ink import THICKEST_DOT, Marks, pen_of
from recognition.pages.masks import grown
from recognition.pages.pieces import inked_spans, pieces_of

TINTED = 0.25  # How much less a coloured stroke darkens its own channel, as a share of its darkness.
CLEARLY = 0.15  # By how much more than the rest of the ink it must be so, to be another pen.
MUCH, ALL = 0.35, 0.8  # Of the writing.
OTHER_HUE = 0.085  # About half the way from pencil to blue, where a hue is each channel's share of the darkness.
NEIGHBOURS = 4


class Colour(NamedTuple):
    clear: int  # The channel that this ink lets through, which shows what is written under it.
    dark: int
    blue: float  # Above 0, the ink darkens blue too. Below, it lets blue through.

    def tint(self, shades: np.ndarray) -> np.ndarray:
        clear, dark, blue = shades[:, self.clear], shades[:, self.dark], self.blue * shades[:, 2]
        tint = np.minimum(dark, blue) - clear if self.blue > 0 else np.minimum(dark - clear, dark + blue)
        return (tint - 0.004) / np.maximum(dark, 0.004)


RED, GREEN, PURPLE = Colour(0, 1, 1.25), Colour(1, 0, 1.5), Colour(0, 1, -1.1)


class Pixels(Protocol):
    """Those of one row's ink."""

    @property
    def ys(self) -> np.ndarray: ...
    @property
    def xs(self) -> np.ndarray: ...


class Pens(NamedTuple):
    marks: Marks  # The child's.
    with_marking: Marks | None  # Where so much is in a marking pen that the answers themselves may be.
    aside: Marks | None  # What is in green or purple, which children pick up too.


def part_pens(marks: Marks, picture: np.ndarray) -> Pens:
    at = np.flatnonzero(marks.darkness > marks.faintest)
    shades = _shades(picture, at)
    # A JPEG smears colour, so it is judged over a few pixels.
    spread = np.zeros_like(picture)
    spread.reshape(-1, 3)[at] = 255 * shades.clip(0, 1)
    smeared = cv2.blur(spread, (5, 5)).reshape(-1, 3)[at] / np.float32(255)
    tints = {colour: colour.tint(smeared) for colour in (RED, GREEN, PURPLE)}

    pens = Pens(marks, None, None)
    # The rarest goes first, so that what is left of a page in green with red ticks is all green.
    for colour in sorted(tints, key=lambda colour: np.count_nonzero(tints[colour] > TINTED)):
        before = pens.marks
        inked = before.darkness.ravel()[at] > marks.faintest
        tinted = inked & (tints[colour] > TINTED)
        if colour != RED:
            tinted = _in_strokes(tinted, at, marks.darkness.shape)
        rest = inked & ~tinted
        if not (tinted.any() and rest.any()):
            continue
        stands_out = np.median(tints[colour][tinted]) - np.median(tints[colour][rest]) > CLEARLY
        if not stands_out or (share := _share(before, at, tinted)) > ALL:
            continue
        kept = _without(before, at, tinted, shades[:, colour.clear], shades[:, colour.dark])
        aside = pens.aside
        if colour != RED:
            taken = cv2.subtract(before.darkness, kept.darkness)
            aside = Marks(cv2.max(taken, aside.darkness) if aside else taken, marks.faintest)
        pens = Pens(kept, before if share > MUCH else pens.with_marking, aside)
    return pens


def in_another_pen(rows: Sequence[Pixels], marks: Marks, picture: np.ndarray, size: float) -> list[bool]:
    """Whether any of each row is in another colour than the rows around it start with."""
    if not rows:
        return []
    at = np.concatenate([row.ys * picture.shape[1] + row.xs for row in rows])
    weighted = _shades(picture, at) * np.concatenate([marks.darkness[row.ys, row.xs] for row in rows])[:, None]
    shades = np.split(weighted, np.cumsum([len(row.xs) for row in rows])[:-1])
    hues = [_hues(row.xs, own, size) for row, own in zip(rows, shades, strict=True)]
    pens = np.array([own[0] for own in hues])
    starts = np.array([(row.xs.min(), row.ys.mean()) for row in rows])
    odd = []
    for start, own in zip(starts, hues, strict=True):
        # Last week's list may be in another pen, so only the nearest rows have a say. The row itself is one.
        near = pens[np.linalg.norm(starts - start, axis=1).argsort()[: NEIGHBOURS + 1]]
        alike = np.linalg.norm(own[:, None] - near, axis=2) < OTHER_HUE
        odd.append(bool((2 * alike.sum(axis=1) <= len(near)).any()))
    return odd


def _hues(xs: np.ndarray, shades: np.ndarray, size: float) -> np.ndarray:
    """Of each run of ink that is large enough to judge."""
    runs = np.searchsorted(inked_spans(xs, 0.2 * size)[:, 1], np.arange(xs.max() + 1))[xs]
    sums = np.column_stack([np.bincount(runs, channel) for channel in shades.T])
    areas = np.bincount(runs)
    sums = sums[areas >= min(4 * size, areas.max())]
    return sums / np.maximum(sums.sum(axis=1, keepdims=True), 1)


def _shades(picture: np.ndarray, at: np.ndarray) -> np.ndarray:
    """How much of the paper's light these pixels lack, in each channel."""
    paper = np.maximum(np.median(picture[::24, ::24].reshape(-1, 3), axis=0), 1)
    return 1 - picture.reshape(-1, 3).take(at, axis=0) / paper.astype(np.float32)


def _mask(at: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape, np.uint8)
    mask.ravel()[at] = 1
    return mask


def _in_strokes(tinted: np.ndarray, at: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Pencil takes the colour of a ruled line that it runs along, so only what is by a broader piece counts."""
    pieces, stats = pieces_of(*np.divmod(at[tinted], shape[1]))
    broad = (stats[:, 2:4].min(axis=1) > THICKEST_DOT) & (stats[:, cv2.CC_STAT_AREA] > THICKEST_DOT**2)
    if not broad.any():
        return np.zeros_like(tinted)
    seeds = _mask(at[tinted][broad[pieces]], shape)
    return tinted & (grown(seeds, 41, 41).ravel()[at] > 0)


def _share(marks: Marks, at: np.ndarray, tinted: np.ndarray) -> float:
    """Of the writing. Pale pencil counts in full, but dots and specks don't."""
    strong = marks.darkness.ravel()[at] > max(2.5 * marks.faintest, 0.25 * pen_of(marks))
    if tinted[strong].sum() <= 0.1 * strong.sum():
        return 0.0
    pieces, stats = pieces_of(*np.divmod(at[strong], marks.darkness.shape[1]))
    letters = (stats[:, 2:4].min(axis=1) > THICKEST_DOT)[pieces]
    return float(tinted[strong][letters].sum() / max(letters.sum(), 1))


def _without(marks: Marks, at: np.ndarray, tinted: np.ndarray, clear: np.ndarray, dark: np.ndarray) -> Marks:
    """Keeps what the child wrote under a correction."""
    near = grown(_mask(at[tinted], marks.darkness.shape), 5, 5).ravel()[at] > 0
    # Where the colour lies over nothing, its clear channel is darkened by a steady share of what the dark one is.
    share = float(np.median(clear[tinted] / np.maximum(dark[tinted], 0.05)))
    under = (clear - (max(share, 0) + 0.15) * dark) / max(0.85 - share, 0.2) * (clear > 0.2)
    kept = marks.darkness.copy()
    kept.ravel()[at[near]] = np.minimum(kept.ravel()[at], 255 * np.minimum(under, clear).clip(0, 1))[near]
    # What is left of the colour itself is in pale pieces that never come out from under it.
    left = kept.ravel()[at] > marks.faintest
    count, labels = cv2.connectedComponents((kept > marks.faintest).view(np.uint8))
    pieces = np.asarray(labels, np.int32).ravel()[at]
    remains = np.bincount(pieces, left & ~near, count) < 0.15 * np.bincount(pieces, left, count)
    remains &= np.bincount(pieces, kept.ravel()[at] > 0.5 * pen_of(Marks(kept, marks.faintest)), count) < 10
    kept.ravel()[at[remains[pieces]]] = 0
    return Marks(kept, marks.faintest)

"""Lifts the child's writing off a level page: no ruled lines, and none of the teacher's red."""

from typing import NamedTuple

import cv2
import numpy as np

from recognition.books.levelling import Level
from recognition.books.strokes import THICKEST_DOT
from recognition.pages.ink import Marks, above_noise, darkness_of, mended

STRIP, STRETCH = 16, 11  # A rule is measured once in so many pixels, so many times over.
UNEVEN = 1.25
SHORTEST_RULE = 17  # Pixels of a rule that must show at a stretch.
DARK_RULE = 0.6  # Of the darkest ink. Taking out a darker one may break the strokes that cross it.
REDDISH = 0.25  # How much less a red stroke darkens the red channel, as a share of its darkness.
MUCH_RED, ALL_RED = 0.35, 0.8  # Of the writing.


class Lifted(NamedTuple):
    marks: Marks
    with_red: Marks | None  # Where so much is red that the answers themselves may be.


def lift_writing(page: Level) -> Lifted:
    white = np.median(page.as_lit[::24, ::24, 1][page.paper[::24, ::24] > 0]) if page.paper[::24, ::24].any() else 255
    darkness = darkness_of(page.as_lit, darkest_paper=max(int(0.3 * white), 1))
    across, down = _rules(darkness), cv2.transpose(_rules(cv2.transpose(darkness)))
    return _without_red(above_noise(_without(darkness & page.paper, across, down)), page.picture)


def pen_of(marks: Marks) -> float:
    """The darkness of the page's usual stroke, or 0 if it has none."""
    some = marks.darkness[::2, ::2]
    dark = some[some > 1.5 * marks.faintest]
    if len(dark) < 20:
        return 0.0
    return float(np.percentile(dark[dark >= 0.4 * np.percentile(dark, 98)], 75))


def _rules(darkness: np.ndarray) -> np.ndarray:
    """A rule is a level run of darkness, no darker than it is along half the page. So a crossing-out stays."""
    runs = cv2.morphologyEx(cv2.blur(darkness, (5, 1)), cv2.MORPH_OPEN, np.ones((1, SHORTEST_RULE), np.uint8))
    strips = np.ascontiguousarray(runs[:, STRIP // 2 :: STRIP])
    count = strips.shape[1]
    # Over half a page a rule drifts by a pixel or two, so only a short stretch shows just where it lies.
    most = _medians(cv2.dilate(strips, np.ones((5, 1), np.uint8)), count // 2 | 1, 5).max(axis=1, keepdims=True)
    near = cv2.max(
        _medians(strips, STRETCH, count // 3),
        cv2.resize(_medians(strips, count // 2 | 1, 5), (count // 3, len(strips))),
    )
    limit = cv2.convertScaleAbs(np.minimum(cv2.dilate(near, np.ones((1, 3), np.uint8)), most), alpha=1.15)
    return cv2.min(cv2.dilate(runs, np.ones((1, 9), np.uint8)), cv2.resize(limit, darkness.shape[::-1]))


def _medians(strips: np.ndarray, length: int, count: int) -> np.ndarray:
    """Along each row, in so many windows."""
    middles = (np.arange(count) + 0.5) * strips.shape[1] / count
    starts = (middles - length / 2).round().astype(int).clip(0, strips.shape[1] - length)
    windows = strips.T[starts + np.arange(length)[:, None]]
    # The median is found a bit at a time, which for bytes is far quicker than sorting.
    found = np.zeros(windows.shape[1:], np.uint8)
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        found |= ((windows >= found | bit).sum(axis=0, dtype=np.uint8) > length // 2).view(np.uint8) * bit
    return np.ascontiguousarray(found.T)


def _without(darkness: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    # Ink on a rule is as dark as both together, while the rule's own unevenness goes only a little beyond it.
    beyond = cv2.addWeighted(darkness, 3, cv2.add(across, down), -3 * UNEVEN, 0)
    rules = cv2.max(across, down)
    lifted = cv2.min(beyond, cv2.divide(cv2.subtract(darkness, rules), cv2.bitwise_not(rules), scale=255))
    dark = DARK_RULE * np.percentile(darkness[::3, ::3], 99.9)
    if np.percentile(across[:, ::64], 99.5) > dark:
        under_dark_rules = cv2.dilate((across > dark).view(np.uint8), np.ones((3, 1), np.uint8)) * darkness
        lifted = cv2.max(lifted, cv2.min(mended(lifted, 5), under_dark_rules))
    return lifted


def _share_in_red(marks: Marks, red: np.ndarray) -> float:
    """Pale pencil counts in full, but dots and specks don't."""
    strong = (marks.darkness > max(2.5 * marks.faintest, 0.25 * pen_of(marks))).view(np.uint8)
    if strong.ravel()[red].sum() < 0.1 * cv2.countNonZero(strong):
        return 0.0
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(strong)
    letters = stats[:, 2:4].min(axis=1) > THICKEST_DOT
    letters[0] = False
    return float(letters[pieces.ravel()[red]].sum() / max(stats[letters, cv2.CC_STAT_AREA].sum(), 1))


def _without_red(marks: Marks, picture: np.ndarray) -> Lifted:
    """Red ink lets red light through, so that channel shows what the child wrote under a correction."""
    darkness = marks.darkness
    at = np.flatnonzero(darkness > marks.faintest)
    if not len(at):
        return Lifted(marks, None)
    paper = np.maximum(np.median(picture[::24, ::24].reshape(-1, 3), axis=0), 1)
    red, green, blue = (1 - picture.reshape(-1, 3)[at] / paper.astype(np.float32)).T
    tint, depth = np.zeros((2, *darkness.shape), np.uint8)
    tint.ravel()[at], depth.ravel()[at] = (
        255 * each.clip(0, 1) for each in (np.minimum(green, 1.25 * blue) - red, green)
    )
    # A JPEG smears colour, so it is judged over a few pixels.
    tints, depths = (cv2.blur(each, (5, 5)).ravel()[at] for each in (tint, depth))
    is_red = tints > REDDISH * depths + 1
    strength = darkness.ravel()[at]
    if not is_red.any() or (redness := _share_in_red(marks, at[is_red])) > ALL_RED:
        return Lifted(marks, None)
    tint[:] = 0
    tint.ravel()[at[is_red]] = 1
    near = cv2.dilate(tint, np.ones((5, 5), np.uint8)).ravel()[at] > 0
    # Where red lies over nothing, the red channel is darkened by a steady share of what the green is.
    share = float(np.median(red[is_red] / np.maximum(green[is_red], 0.05)))
    under = (red - (max(share, 0) + 0.15) * green) / max(0.85 - share, 0.2) * (red > 0.2)
    kept = darkness.copy()
    kept.ravel()[at[near]] = np.minimum(strength, 255 * np.minimum(under, red).clip(0, 1))[near]
    # What is left of the red itself is in pale pieces that never come out from under it.
    left = kept.ravel()[at] > marks.faintest
    count, labels = cv2.connectedComponents((kept > marks.faintest).view(np.uint8))
    pieces = np.asarray(labels, np.int32).ravel()[at]
    remains = np.bincount(pieces, left & ~near, count) < 0.15 * np.bincount(pieces, left, count)
    remains &= np.bincount(pieces, kept.ravel()[at] > 0.5 * pen_of(Marks(kept, marks.faintest)), count) < 10
    kept.ravel()[at[remains[pieces]]] = 0
    return Lifted(Marks(kept, marks.faintest), marks if redness > MUCH_RED else None)

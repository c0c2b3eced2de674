"""Lifts the writing off a level page, and leaves its ruled lines behind."""

import cv2
import numpy as np

from recognition.books.levelling import Level
from recognition.pages.ink import Marks, above_noise, darkness_of, mended
from recognition.pages.masks import grown, opened

STRIP, STRETCH = 16, 11  # A rule is measured once in so many pixels, so many times over.
UNEVEN = 1.25
SHORTEST_RULE = 17  # Pixels of a rule that must show at a stretch.
DARK_RULE = 0.6  # Of the darkest ink. Taking out a darker one may break the strokes that cross it.


def lift_writing(page: Level) -> Marks:
    white = np.median(page.as_lit[::24, ::24, 1][page.paper[::24, ::24] > 0]) if page.paper[::24, ::24].any() else 255
    darkness = darkness_of(page.as_lit, darkest_paper=max(int(0.3 * white), 1))
    across, down = _rules(darkness), cv2.transpose(_rules(cv2.transpose(darkness)))
    return above_noise(_without(darkness & page.paper, across, down))


def _rules(darkness: np.ndarray) -> np.ndarray:
    """A rule is a level run of darkness, no darker than it is along half the page. So a crossing-out stays."""
    runs = opened(cv2.blur(darkness, (5, 1)), 1, SHORTEST_RULE)
    strips = np.ascontiguousarray(runs[:, STRIP // 2 :: STRIP])
    count = strips.shape[1]
    # Over half a page a rule drifts by a pixel or two, so only a short stretch shows just where it lies.
    most = _medians(grown(strips, 5, 1), count // 2 | 1, 5).max(axis=1, keepdims=True)
    near = cv2.max(
        _medians(strips, STRETCH, count // 3),
        cv2.resize(_medians(strips, count // 2 | 1, 5), (count // 3, len(strips))),
    )
    limit = cv2.convertScaleAbs(np.minimum(grown(near, 1, 3), most), alpha=1.15)
    return cv2.min(grown(runs, 1, 9), cv2.resize(limit, darkness.shape[::-1]))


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
        under_dark_rules = grown((across > dark).view(np.uint8), 3, 1) * darkness
        lifted = cv2.max(lifted, cv2.min(mended(lifted, 5), under_dark_rules))
    return lifted

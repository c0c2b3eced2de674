"""Lifts the child's writing off a level page: no ruled lines, and none of the teacher's red."""

import cv2
import numpy as np

from recognition.books.levelling import Level
from recognition.pages.ink import Marks, above_noise, darkness_of, mended

STRIP = 16
SHORTEST_RULE = 17  # Pixels of a rule that must show at a stretch.
DARK_RULE = 0.6  # Of the darkest ink. Taking out a darker one may break the strokes that cross it.
REDDISH = 0.22  # How much less a red stroke darkens the red channel, as a share of its darkness.
ALL_RED = 0.8


def lift_writing(page: Level) -> Marks:
    darkness = darkness_of(page.picture) & page.paper
    pen = float(np.percentile(darkness[::3, ::3], 99.9))
    darkness = cv2.transpose(_without_rules(cv2.transpose(_without_rules(darkness, pen)), pen))
    return _without_red(above_noise(darkness), page.picture)


def pen_of(marks: Marks) -> float:
    """The darkness of the page's usual stroke, or 0 if it has none."""
    some = marks.darkness[::2, ::2]
    dark = some[some > 1.5 * marks.faintest]
    if len(dark) < 20:
        return 0.0
    return float(np.percentile(dark[dark >= 0.4 * np.percentile(dark, 98)], 75))


def _without_rules(darkness: np.ndarray, pen: float) -> np.ndarray:
    """A rule is a level run of darkness, no darker than it is along half the page. So a crossing-out stays."""
    height, width = darkness.shape
    runs = cv2.morphologyEx(cv2.blur(darkness, (5, 1)), cv2.MORPH_OPEN, np.ones((1, SHORTEST_RULE), np.uint8))
    strips = cv2.dilate(np.ascontiguousarray(runs[:, STRIP // 2 :: STRIP]), np.ones((5, 1), np.uint8))
    half = strips.shape[1] // 2 | 1
    starts = np.linspace(0, strips.shape[1] - half, 5).round().astype(int)
    usual = np.sort(np.stack([strips[:, start : start + half] for start in starts], axis=1), kind="stable")[
        ..., half // 2
    ]
    usual = cv2.dilate(np.ascontiguousarray(usual), np.ones((1, 5), np.uint8))
    limit = cv2.resize(cv2.convertScaleAbs(usual, alpha=1.25), (width, height))
    rules = cv2.min(cv2.dilate(runs, np.ones((1, 9), np.uint8)), limit)
    # Ink on a rule is as dark as both together, while the rule's own unevenness goes only a little beyond it.
    beyond = cv2.addWeighted(darkness, 3, rules, -3.9, 0)
    lifted = cv2.min(beyond, cv2.divide(cv2.subtract(darkness, rules), cv2.bitwise_not(rules), scale=255))
    if usual.max() > DARK_RULE * pen:
        under_dark_rules = np.where(limit > DARK_RULE * pen, darkness, 0)
        lifted = cv2.max(lifted, cv2.min(mended(lifted, 5), under_dark_rules))
    return lifted


def _without_red(marks: Marks, picture: np.ndarray) -> Marks:
    """Red ink lets red light through, so that channel shows what the child wrote under a correction."""
    darkness = marks.darkness
    at = np.flatnonzero(darkness > marks.faintest)
    if not len(at):
        return marks
    paper = np.maximum(np.median(picture[::24, ::24].reshape(-1, 3), axis=0), 1)
    red, green, blue = (1 - picture.reshape(-1, 3)[at] / paper.astype(np.float32)).T
    tint, depth = np.zeros((2, *darkness.shape), np.uint8)
    tint.ravel()[at], depth.ravel()[at] = (
        255 * each.clip(0, 1) for each in (np.minimum(green, blue + 0.1) - red, green)
    )
    # A JPEG smears colour, so it is judged over a few pixels.
    tints, depths = (cv2.blur(each, (5, 5)).ravel()[at] for each in (tint, depth))
    is_red = tints > REDDISH * depths + 1
    strength = darkness.ravel()[at]
    strong = strength > 0.4 * pen_of(marks)
    if not is_red.any() or is_red[strong].sum() > ALL_RED * strong.sum():
        return marks
    tint[:] = 0
    tint.ravel()[at[is_red]] = 1
    near = cv2.dilate(tint, np.ones((5, 5), np.uint8)).ravel()[at] > 0
    # Where red lies over nothing, the red channel is darkened by a steady share of what the green is.
    share = float(np.median(red[is_red] / np.maximum(green[is_red], 0.05)))
    under = (red - (max(share, 0) + 0.15) * green) / max(0.85 - share, 0.2) * (red > 0.2)
    kept = darkness.copy()
    kept.ravel()[at[near]] = np.minimum(strength, 255 * np.minimum(under, red).clip(0, 1))[near]
    return Marks(kept, marks.faintest)

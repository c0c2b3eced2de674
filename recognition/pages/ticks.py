"""Knows a teacher's ticks and crosses by their shape, for when they are in the child's own colour."""

import cv2
import numpy as np

from recognition.pages.pieces import inked_spans

MARKED = 2  # With so many on a page, it has been marked already, and any word on it may be the teacher's.
SHORTEST = 14  # Pixels.
STRAY = 0.07  # How far a hand strays from a straight stroke, as a share of the mark's size.
FULLEST = 0.6  # Of its convex hull. An outline that holds more goes round a loop.


def count_ticks(letters: np.ndarray) -> int:
    """The ticks and crosses in the mask of one line's letters."""
    outlines = [each[:, 0] for each in cv2.findContours(letters, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]]
    last = max(outlines, key=lambda outline: outline[:, 0].max())
    before = [outline for outline in outlines if outline is not last]
    ticks = sum(_is_open(outline) and _is_tick(outline) for outline in outlines)
    return ticks + (_is_open(last) and _is_cross(last) and _stands_out(last, before))


def _is_open(outline: np.ndarray) -> bool:
    """Large enough to judge, and made of strokes rather than loops."""
    tall = cv2.boundingRect(outline)[3] >= SHORTEST
    return tall and cv2.contourArea(outline) < FULLEST * cv2.contourArea(cv2.convexHull(outline))


def _is_tick(outline: np.ndarray) -> bool:
    """A short stroke down and a long one up to the right. A v has two of a length."""
    _, top, width, height = cv2.boundingRect(outline)
    xs, ys = outline.T
    start, foot, end = outline[[xs.argmin(), ys.argmax(), (xs - ys).argmax()]]
    (back, drop), (reach, fall) = (foot - start).tolist(), (end - foot).tolist()
    rise = -fall
    if end[1] > top + 0.1 * height or reach < 0.55 * rise or back < 0.15 * width:
        return False
    return bool(0.12 * rise < drop < 0.6 * rise and reach > 1.5 * back and _lies_on(outline, start, foot, foot, end))


def _is_cross(outline: np.ndarray) -> bool:
    """Two straight strokes, from corner to corner."""
    left, top, width, height = cv2.boundingRect(outline)
    if not 0.5 < width / height < 2:
        return False
    across, down = (2 * (outline - (left, top)) / (width, height) - 1).T
    towards_corners = np.array([across + down, -across - down, across - down, down - across])
    return bool(towards_corners.max(axis=1).min() > 1.3 and _lies_on(outline, *outline[towards_corners.argmax(axis=1)]))


def _lies_on(outline: np.ndarray, *ends: np.ndarray) -> bool:
    """Whether all of the outline is near one of the strokes between these pairs of ends."""
    distances = []
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        stroke = end - start
        along = ((outline - start) @ stroke / max(stroke @ stroke, 1)).clip(0, 1)
        distances.append(np.linalg.norm(outline - start - along[:, None] * stroke, axis=1))
    pen_width = 2 * cv2.contourArea(outline) / len(outline)
    return bool(np.min(distances, axis=0).max() < pen_width + STRAY * np.ptp(outline, axis=0).max())


def _stands_out(cross: np.ndarray, before: list[np.ndarray]) -> bool:
    """The x of "box" is no taller than the other letters, and about as close."""
    if not before:
        return True
    height = np.ptp(cross[:, 1])
    starts, ends = inked_spans(np.concatenate(before)[:, 0], 1).T
    usual_gap = np.median(starts[1:] - ends[:-1]) if len(starts) > 1 else 0
    apart = cross[:, 0].min() - ends[-1] > max(0.5 * height, 2 * usual_gap)
    return bool(apart or height > 1.2 * max(np.ptp(outline[:, 1]) for outline in before))

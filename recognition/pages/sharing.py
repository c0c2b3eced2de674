"""Shares a page's ink out among its writing lines, keeping each stroke whole however far it strays."""

from dataclasses import dataclass, replace
from itertools import permutations

import cv2
import numpy as np

from recognition.pages.flat import SCALE
from recognition.pages.ink import Ink
from recognition.pages.layout import Box, Layout

PAGE_EDGE = 7.0
NUMBER_ROOM = 12.0
DESCENT = 3.5  # How far under a line its own room goes, in mm.
LETTER_BODY = (4.0, 0.7)  # Between these heights above a line, ink is almost surely written on it.
JOIN = (5, 13)  # Strokes this many pixels apart, down and across, are one word.
SMALLEST_BODY = 1.5 * SCALE**2


@dataclass(frozen=True)
class Share:
    """The pixels of one line's ink. It is `contested` when some could as well be another line's."""

    ys: np.ndarray
    xs: np.ndarray
    contested: bool


def share_out(ink: Ink, layout: Layout) -> list[Share]:
    """One for each of the layout's rules."""
    shares = share_rooms(ink, *_rooms(layout, ink.darkness.shape), len(layout.rules))
    # Writing that crosses into the next column may go on there, and nothing shows where it ends.
    for (first, rule), (second, other) in permutations(enumerate(layout.rules), 2):
        if rule.y == other.y and rule.left < other.left:
            dark = ink.darkness[shares[first].ys, shares[first].xs] >= 2.5 * ink.faintest
            if (dark & (shares[first].xs > (other.left - NUMBER_ROOM) * SCALE)).sum() > SMALLEST_BODY / 2:
                shares[first], shares[second] = (replace(shares[line], contested=True) for line in (first, second))
    return shares


def share_rooms(ink: Ink, rooms: np.ndarray, bodies: np.ndarray, lines: int) -> list[Share]:
    """Given maps of the line, counted from 1, that has each pixel, and of where each line's letters stand."""
    marked = ((cv2.blur(ink.darkness, (2, 2)) >= ink.faintest) & (rooms > 0)).view(np.uint8)
    at = np.flatnonzero(marked.view(bool))
    strokes = _labels(marked, at)
    beyond_print = np.bincount(strokes, ~ink.fringe.ravel()[at])[strokes] > 0
    marked.ravel()[at[~beyond_print]] = 0
    at, strokes = at[beyond_print], strokes[beyond_print]

    count = lines + 1
    room, body = rooms.ravel()[at], bodies.ravel()[at]
    words = _labels(cv2.dilate(marked, np.ones(JOIN, np.uint8)), at)
    word_owner, word_is_split = owners(words, room, body, count)
    stroke_owner, stroke_is_split = owners(strokes, room, body, count)
    owner = np.where(word_is_split, np.where(stroke_is_split, room, stroke_owner), word_owner)

    ys, xs = np.divmod(at, marked.shape[1])
    dark = ink.darkness.ravel()[at] >= 2.5 * ink.faintest
    contested = set(np.unique(owner[stroke_is_split & dark]))
    return [Share(ys[owner == line], xs[owner == line], line in contested) for line in range(1, count)]


def _labels(marked: np.ndarray, at: np.ndarray) -> np.ndarray:
    return cv2.connectedComponents(marked)[1].ravel()[at]


def owners(pieces: np.ndarray, room: np.ndarray, body: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the line that has most of its piece, and whether another line has a real claim to the piece."""
    shape = int(pieces.max(initial=0)) + 1, count
    in_room, in_body = (
        np.bincount(pieces * count + lines, minlength=shape[0] * count).reshape(shape) for lines in (room, body)
    )
    in_body[:, 0] = 0
    owner = (in_room + in_body).argmax(axis=1)
    in_body[np.arange(len(owner)), owner] = 0
    rival = in_body.max(axis=1)
    split = (rival > SMALLEST_BODY) & (rival > 0.04 * in_room.sum(axis=1))
    return owner[pieces], split[pieces]


def _rooms(layout: Layout, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel goes to the nearest line."""
    rooms, bodies = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
    rules = layout.rules
    for line, rule in sorted(enumerate(rules, 1), key=lambda each: (each[1].y, each[1].left)):
        above = [other.y for other in rules if other.y < rule.y and other.left < rule.right and rule.left < other.right]
        beside = any(other.y == rule.y and other.left < rule.left for other in rules)
        left = rule.left - 4 if beside else PAGE_EDGE
        top = max(above) + max(DESCENT, 0.3 * min(rule.y - max(above), 24)) if above else 0
        bottom = min(rule.y + 14, layout.height - PAGE_EDGE)
        rooms[Box(left, top, layout.width - PAGE_EDGE, bottom).pixels(SCALE)] = line
        bodies[Box(rule.left, rule.y - LETTER_BODY[0], rule.right, rule.y - LETTER_BODY[1]).pixels(SCALE)] = line
    return rooms, bodies

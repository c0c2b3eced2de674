"""Separates handwriting from paper and print. Darkness runs from 0 for bare paper to 255 for black."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.flat import SCALE, FlatPage, pixels
from recognition.pages.layout import DOT_RADIUS, Box, Rule

WIDEST_STROKE = 21  # Pixels. Anything broader is a shadow, a smudge or the paper itself.
FAINTEST = 10
BAND = 5  # A printed line and its blur stay within this many pixels of its place.
PRINT_SLACK = 0.6
FRINGE = 1.6


@dataclass(frozen=True)
class Ink:
    darkness: np.ndarray
    faintest: int  # The least darkness that stands clear of this page's noise.
    fringe: np.ndarray  # Beside print, where what is found may be only its blurred edge.
    line_strengths: list[np.ndarray]  # How dark each rule was, column by column.
    usual_line: float
    blurs: list[float]  # How far the dots of each rule are smeared, in mm.


def find_ink(page: FlatPage) -> Ink:
    darkness = _darkness(page.picture)
    middle, high = np.percentile(darkness[::7, ::7], (50, 75))
    darkness = cv2.subtract(darkness, np.full_like(darkness, middle))
    faintest = max(FAINTEST, round(6 * (high - middle)))

    fringe = np.zeros(darkness.shape, bool)
    blurs, strengths = [], []
    for rule in page.layout.rules:
        blurs.append(min(_blur_of_dot(darkness, *dot) for dot in rule.dots))
        strengths.append(_erase_rule(darkness, rule, faintest))
        fringe[pixels(Box(rule.left, rule.y, rule.right, rule.y).grown(0.5))] = True
        for x, y in rule.dots:
            _erase_dot(darkness, x, y)
            fringe[pixels(Box(x, y, x, y).grown(DOT_RADIUS + FRINGE))] = True
    for box in page.layout.printed:
        darkness[pixels(box.grown(PRINT_SLACK))] = 0
        fringe[pixels(box.grown(PRINT_SLACK + FRINGE))] = True
    usual_line = float(np.median(np.concatenate(strengths))) if strengths else 0
    return Ink(darkness, faintest, fringe, strengths, usual_line, blurs)


def _darkness(picture: np.ndarray) -> np.ndarray:
    # Orange or yellow pen is pale in grey, but dark in one channel.
    red, green, blue = cv2.split(picture)
    gray = cv2.addWeighted(cv2.min(cv2.min(red, green), blue), 0.5, green, 0.5, 0)
    square = np.ones((WIDEST_STROKE, WIDEST_STROKE), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, square)
    return cv2.divide(cv2.subtract(paper, gray), paper, scale=255)


def _erase_rule(darkness: np.ndarray, rule: Rule, faintest: int) -> np.ndarray:
    """Takes out as much darkness as the line has where nothing is written, and mends the strokes that cross it."""
    row, columns = round(rule.y * SCALE), pixels(Box(rule.left - 0.8, 0, rule.right + 0.8, 0))[1]
    strip = darkness[row - 2 * BAND : row + 2 * BAND, columns]
    band = strip[BAND:-BAND]
    strength = band.max(axis=0)
    beside = np.maximum(strip[:BAND].max(axis=0), strip[-BAND:].max(axis=0))
    free = cv2.dilate(beside[None], np.ones((1, 2 * SCALE), np.uint8))[0] < 2 * faintest
    bare, share = (band[:, free], 0.985) if free.sum() > 5 * SCALE else (band, 0.6)
    line = np.sort(bare, axis=1)[:, int(share * bare.shape[1]), None].astype(np.int16)

    before = band.copy()
    band[:] = np.clip(3 * (before - line - 2), 0, before)
    span = int((line > 0.3 * line.max()).sum()) + 1 | 1
    slants = np.ones((span, 1), np.uint8), np.eye(span, dtype=np.uint8), np.eye(span, dtype=np.uint8)[::-1]
    bridged = np.max([cv2.morphologyEx(strip, cv2.MORPH_CLOSE, slant) for slant in slants], axis=0)
    band[:] = np.minimum(bridged[BAND:-BAND], before)
    return strength


_REACH = 2 * SCALE
_Y, _X = (np.mgrid[-_REACH:_REACH, -_REACH:_REACH] + 0.5) / SCALE
_DOT = (np.hypot(_X, _Y) < DOT_RADIUS + 0.65).astype(np.uint8)
_ROUND_DOT = np.hypot(_X, _Y) < 1.7


def _around(darkness: np.ndarray, x: float, y: float) -> np.ndarray:
    row, column = round(y * SCALE), round(x * SCALE)
    return darkness[row - _REACH : row + _REACH, column - _REACH : column + _REACH]


def _erase_dot(darkness: np.ndarray, x: float, y: float) -> None:
    patch = _around(darkness, x, y)
    patch[_DOT > 0] = 0
    patch[:] = np.maximum(patch, _DOT * cv2.morphologyEx(patch, cv2.MORPH_CLOSE, np.ones((1, 17), np.uint8)))


def _blur_of_dot(darkness: np.ndarray, x: float, y: float) -> float:
    """The dot's spread in its widest direction, beyond that of a sharp one."""
    patch = _around(darkness, x, y) * _ROUND_DOT
    moments = cv2.moments(cv2.threshold(patch, 0.1 * int(patch.max()), 0, cv2.THRESH_TOZERO)[1])
    across, down, slant = (moments[name] / max(moments["m00"], 1) / SCALE**2 for name in ("mu20", "mu02", "mu11"))
    widest = (across + down) / 2 + np.hypot((across - down) / 2, slant)
    return float(max(widest - DOT_RADIUS**2 / 4, 0) ** 0.5)

"""Separates handwriting from paper and print. Darkness runs from 0 for bare paper to 255 for black."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.flat import SCALE, FlatPage
from recognition.pages.layout import DOT_RADIUS, Box, Rule
from recognition.pages.masks import closed, grown

WIDEST_STROKE = 15  # Pixels. Anything broader is a shadow, a smudge or the paper itself.
DARKEST_PAPER = 110  # Broad and darker still is a scribble.
FOLD = (40, 110)  # Nobody writes a straight stroke of so many mm, down or across.
DARKEST_FOLD = 60
FAINTEST = 10
THICKEST_DOT = 8
BAND = 5  # A printed line and its blur stay within this many pixels of its place.
PRINT_SLACK = 0.6
FRINGE = 1.6


@dataclass(frozen=True)
class Marks:
    darkness: np.ndarray
    faintest: int  # The least darkness that stands clear of this page's noise.


@dataclass(frozen=True)
class Ink(Marks):
    fringe: np.ndarray  # Beside print, where what is found may be only its blurred edge.
    line_strengths: list[np.ndarray]  # How dark each rule was, column by column.
    usual_line: float
    blurs: list[float]  # How far the dots of each rule are smeared, in mm.


def find_ink(page: FlatPage) -> Ink:
    marks = above_noise(darkness_of(page.picture))
    darkness, faintest = marks.darkness, marks.faintest

    fringe = np.zeros(darkness.shape, bool)
    blurs, strengths = [], []
    for rule in page.layout.rules:
        blurs.append(min(_blur_of_dot(darkness, *dot) for dot in rule.dots))
        strengths.append(erase_rule(darkness, rule, faintest))
        fringe[Box(rule.left, rule.y, rule.right, rule.y).grown(0.5).pixels(SCALE)] = True
        for x, y in rule.dots:
            _erase_dot(darkness, x, y)
            fringe[Box(x, y, x, y).grown(DOT_RADIUS + FRINGE).pixels(SCALE)] = True
    for box in page.layout.printed:
        darkness[box.grown(PRINT_SLACK).pixels(SCALE)] = 0
        fringe[box.grown(PRINT_SLACK + FRINGE).pixels(SCALE)] = True
    usual_line = float(np.median(np.concatenate(strengths))) if strengths else 0
    return Ink(without_folds(darkness), faintest, fringe, strengths, usual_line, blurs)


def blur_of_rule(page: FlatPage, rule: Rule) -> float:
    """As in `Ink.blurs`, for when the rest of the page's ink is not wanted yet."""
    patches = (darkness_of(page.picture[Box(x, y, x, y).grown(4).pixels(SCALE)]) for x, y in rule.dots)
    return min(_blur_of_dot(patch, 4, 4) for patch in patches)


def above_noise(darkness: np.ndarray) -> Marks:
    middle, high = np.percentile(darkness[::7, ::7], (50, 75))
    return Marks(cv2.subtract(darkness, np.full_like(darkness, middle)), max(FAINTEST, round(6 * (high - middle))))


def pen_of(marks: Marks) -> float:
    """The darkness of the page's usual stroke, or 0 if it has none."""
    some = marks.darkness[::2, ::2]
    dark = some[some > 1.5 * marks.faintest]
    if len(dark) < 20:
        return 0.0
    return float(np.percentile(dark[dark >= 0.4 * np.percentile(dark, 98)], 75))


def mended(darkness: np.ndarray, span: int) -> np.ndarray:
    """With strokes joined up where a level line, under `span` pixels thick, has been taken out of them."""
    slants = np.ones((span, 1), np.uint8), np.eye(span, dtype=np.uint8), np.eye(span, dtype=np.uint8)[::-1]
    return np.max([cv2.morphologyEx(darkness, cv2.MORPH_CLOSE, slant) for slant in slants], axis=0)


def thin_marks(gray: np.ndarray, widest: int) -> np.ndarray:
    """The darkness of strokes under so many pixels wide, the same in any light."""
    paper = closed(gray, widest, widest)
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, np.full_like(paper, 40)), scale=255)


def darkness_of(picture: np.ndarray, darkest_paper: int = DARKEST_PAPER) -> np.ndarray:
    """Everything on a page, written or printed."""
    # Orange or yellow pen is pale in grey, but dark in one channel.
    red, green, blue = cv2.split(picture)
    gray = cv2.addWeighted(cv2.min(cv2.min(red, green), blue), 0.5, green, 0.5, 0)
    square = np.ones((WIDEST_STROKE, WIDEST_STROKE), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, square)
    paper = cv2.max(paper, np.full_like(paper, darkest_paper))
    return cv2.divide(cv2.subtract(paper, gray), paper, scale=255)


def without_folds(darkness: np.ndarray) -> np.ndarray:
    coarse = grown(cv2.blur(darkness, (3, 3)), 7, 7)[1::3, 1::3]
    down, across = (
        np.ones(shape, np.uint8) for shape in ((FOLD[0] * SCALE // 3 + 1, 1), (1, FOLD[1] * SCALE // 3 + 1))
    )
    folds = cv2.max(*(cv2.morphologyEx(coarse, cv2.MORPH_OPEN, kernel, borderValue=(0,)) for kernel in (down, across)))
    folds[(folds < FAINTEST / 2) | (folds > DARKEST_FOLD)] = 0
    return cv2.subtract(darkness, cv2.resize(2 * folds, darkness.shape[::-1], interpolation=cv2.INTER_NEAREST))


def erase_rule(darkness: np.ndarray, rule: Rule, faintest: int) -> np.ndarray:
    """Takes out as much darkness as the line has where nothing is written, and mends the strokes that cross it."""
    row, columns = round(rule.y * SCALE), Box(rule.left, 0, rule.right, 0).grown(0.8).pixels(SCALE)[1]
    strip = darkness[row - 2 * BAND : row + 2 * BAND, columns]
    band = strip[BAND:-BAND]
    strength = darkness[Box(rule.left, rule.y - 0.8, rule.right, rule.y + 0.8).pixels(SCALE)].max(axis=0)
    beside = np.maximum(strip[:BAND].max(axis=0), strip[-BAND:].max(axis=0))
    free = grown(beside[None], 1, 2 * SCALE)[0] < 1.2 * faintest
    bare, share = (band[:, free], 0.985) if free.sum() > 5 * SCALE else (band, 0.6)
    ordered = np.sort(bare, axis=1).astype(np.float32)
    usual, line = (ordered[:, int(rank * bare.shape[1]), None] for rank in (0.5, share))

    before = band.copy()
    band[:] = np.minimum(3 * (before - line - 2), (before - usual) / (1.01 - usual / 255)).clip(0, 255)
    span = int((line > 0.3 * line.max()).sum()) + 1 | 1
    band[:] = np.minimum(mended(strip, span)[BAND:-BAND], before)
    return strength


_REACH = 2 * SCALE
_Y, _X = (np.mgrid[-_REACH:_REACH, -_REACH:_REACH] + 0.5) / SCALE
_DOT = (np.hypot(_X, _Y) < DOT_RADIUS + 0.65).astype(np.uint8)
_ROUND_DOT = np.hypot(_X, _Y) < 1.3


def _around(darkness: np.ndarray, x: float, y: float) -> np.ndarray:
    row, column = round(y * SCALE), round(x * SCALE)
    return darkness[row - _REACH : row + _REACH, column - _REACH : column + _REACH]


def _erase_dot(darkness: np.ndarray, x: float, y: float) -> None:
    patch = _around(darkness, x, y)
    patch[_DOT > 0] = 0
    patch[:] = np.maximum(patch, _DOT * closed(patch, 1, 17))


def _blur_of_dot(darkness: np.ndarray, x: float, y: float) -> float:
    """The width of the dot's edge in the direction where it is softest, which holds however heavily it is printed."""
    patch = _around(darkness, x, y).astype(np.float32)
    down, across = (cv2.Sobel(patch, -1, dx, 1 - dx, ksize=1, scale=0.5)[_ROUND_DOT] for dx in (0, 1))
    steepest = np.ptp([down, across, (down + across) / 2**0.5, (down - across) / 2**0.5], axis=1).min() / 2
    return float((patch[_ROUND_DOT].max() + 1) / (steepest + 0.01) / SCALE / (2 * np.pi) ** 0.5)

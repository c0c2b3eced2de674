"""Takes a blank's lines off a copy. They are often blacker than the pencil that stands on them."""

from itertools import pairwise

import cv2
import numpy as np

from recognition.blanks.printed import Line
from recognition.pages.flat import SCALE
from recognition.pages.ink import BAND, Marks, erase_rule
from recognition.pages.masks import grown

STRETCH = 22 * SCALE  # Over this length, a line's copy differs from it only by a shift, a blur and a weight.
SLIDE = 4  # Pixels by which a dotted line may be out along its length.


def without_lines(marks: Marks, lines: list[Line], blank: np.ndarray) -> np.ndarray:
    """Erasing leaves no trace of a line, but bites into letters. What it bit is given back from the blank."""
    erased = marks.darkness.copy()
    pieces = [piece for line in lines for piece in line.pieces]
    for piece in pieces:
        erase_rule(erased, piece, marks.faintest)
    for left, right, y in pieces:
        rows = slice(round(y * SCALE) - 2 * BAND, round(y * SCALE) + 2 * BAND)
        count = max(round((right - left) * SCALE / STRETCH), 1)
        for start, stop in pairwise(np.linspace(left * SCALE, right * SCALE, count + 1).astype(int)):
            own = blank[rows, start - SLIDE : stop + SLIDE]
            _give_back(erased[rows, start:stop], marks.darkness[rows, start:stop], own, marks.faintest)
    return erased


def _give_back(erased: np.ndarray, seen: np.ndarray, blank: np.ndarray, faintest: int) -> None:
    written = (erased > max(2 * faintest, 0.4 * erased.max())).view(np.uint8)
    if written.sum() < SCALE:
        return
    line = _line_in(seen, blank, bare=grown(written, 3, 3) == 0)
    darkest = line > 0.8 * line.max()
    if not darkest.any() or np.median(seen[darkest]) > 1.3 * line.max():
        return  # Too little of the line is bare to learn its look from.
    beyond = np.minimum(3 * (seen - line - faintest), (seen - line) / (1.05 - line / 255)).clip(0, 255)
    band = np.s_[BAND:-BAND]
    erased[band] = np.maximum(np.minimum(erased, beyond), beyond * grown(written, 9, 9))[band]


def _line_in(seen: np.ndarray, blank: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """The blank as this photo would show it, fitted where nothing is written."""
    soft = cv2.GaussianBlur(blank.astype(np.float32), (0, 0), 0.9)
    shift = int(cv2.matchTemplate(soft, seen.astype(np.float32), cv2.TM_CCORR_NORMED).argmax())
    looks = [
        soft,
        *np.gradient(soft),
        *(cv2.GaussianBlur(blank.astype(np.float32), (0, 0), blur) for blur in (0.5, 1.8)),
    ]
    basis = np.stack(looks, axis=-1)[:, shift : shift + seen.shape[1]]
    known = basis[bare].astype(np.float64)
    weights = np.linalg.solve(known.T @ known + 100 * np.eye(len(looks)), known.T @ seen[bare])
    return (basis @ weights).clip(0, 255)

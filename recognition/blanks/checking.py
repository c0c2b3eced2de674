"""Is this the blank's own print? Last week's worksheet may have every line in the same place."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from recognition.blanks.printed import Print
from recognition.pages.flat import COARSE, SCALE
from recognition.pages.ink import Marks
from recognition.pages.masks import grown

SLACK = 4  # Pixels by which a letter may be out of place.
UNLIKE = 0.2  # How much less like the blank than the page's usual letter.
UNLIKE_IN_A_PICTURE = 0.5  # Shading comes out differently from every printer.
PLAINLY_ALIKE = 0.8
MISSING = 0.12  # Of a letter's ink.
EDGE = 2.3  # A stroke's darkness over its steepest slope is about this many times the blur.


class Letter(NamedTuple):
    """One of a blank's tiles, in pixels."""

    left: int
    top: int
    darkness: np.ndarray
    leeway: float


@dataclass(frozen=True)
class Check:
    """For each of the blank's letters that is in view: where it is in mm, whether it is another, and how blurred."""

    places: np.ndarray
    changed: np.ndarray
    blurs: np.ndarray
    likeness: float  # That of its usual letter.
    recognised: int  # How many letters are plainly the blank's.


def letters_of(printed: Print) -> list[Letter]:
    soft, by_pictures = cv2.GaussianBlur(printed.marks.darkness, (0, 0), 1.1), grown(printed.shaded, 25, 25)
    return [
        Letter(xs.start, ys.start, soft[ys, xs].copy(), UNLIKE_IN_A_PICTURE if by_pictures[ys, xs].any() else UNLIKE)
        for ys, xs in printed.tiles
    ]


def check_print(letters: list[Letter], marks: Marks, hidden: np.ndarray) -> Check:
    """A letter has changed only if some of its ink is missing. A child who rings or underlines it only adds ink."""
    soft, near = cv2.GaussianBlur(marks.darkness, (0, 0), 0.6), grown(hidden.view(np.uint8), 3, 3)
    rows = []
    for left, top, letter, leeway in letters:
        height, width = letter.shape
        middle = left + width // 2, top + height // 2
        if near[middle[1] // COARSE, middle[0] // COARSE]:
            continue
        around = np.s_[top - SLACK : top + height + SLACK, left - SLACK : left + width + SLACK]
        _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(soft[around], letter, cv2.TM_CCOEFF_NORMED))
        seen = soft[around][y : y + height, x : x + width][letter > 0.6 * letter.max()]
        missing = np.count_nonzero(seen < max(0.4 * int(seen.max(initial=0)), marks.faintest)) / max(len(seen), 1)
        rows.append((*middle, likeness, leeway, missing, _blur(marks.darkness[around])))
    table = np.array(rows).reshape(-1, 6)
    likenesses, leeways, missings, blurs = table[:, 2:].T
    usual = float(np.percentile(likenesses, 75)) if rows else 0.0
    changed = (likenesses < usual - leeways) & (missings > MISSING)
    return Check(table[:, :2] / SCALE, changed, blurs, usual, int((likenesses > PLAINLY_ALIKE).sum()))


def _blur(darkness: np.ndarray) -> float:
    """The width of the letters' edges in mm, in the direction where they are softest."""
    steps = cv2.absdiff(darkness[2:], darkness[:-2]), cv2.absdiff(darkness[:, 2:], darkness[:, :-2])
    return 2 * (int(darkness.max()) + 1) / (min(int(step.max()) for step in steps) + 1) / SCALE / EDGE

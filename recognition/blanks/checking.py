"""Is this the blank's own print? Last week's worksheet may have every line in the same place."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.blanks.printed import Print
from recognition.pages.flat import COARSE, SCALE
from recognition.pages.ink import Marks
from recognition.pages.writing import grown

SLACK = 2  # Pixels by which a letter may be out of place.
UNLIKE = 0.2  # How much less like the blank than the page's usual letter.
PLAINLY_ALIKE = 0.8
MISSING = 0.12  # Of a letter's ink.
EDGE = 2.3  # A stroke's darkness over its steepest slope is about this many times the blur.


@dataclass(frozen=True)
class Check:
    """For each of the blank's letters that is in view: where it is in mm, whether it is another, and how blurred."""

    places: np.ndarray
    changed: np.ndarray
    blurs: np.ndarray
    likeness: float  # That of its usual letter.
    recognised: int  # How many letters are plainly the blank's.


def check_print(printed: Print, marks: Marks, hidden: np.ndarray) -> Check:
    """A letter has changed only if some of its ink is missing. A child who rings or underlines it only adds ink."""
    soft, own = (cv2.GaussianBlur(each.darkness, (0, 0), sigma) for each, sigma in ((marks, 0.6), (printed.marks, 1.1)))
    near = grown(hidden.view(np.uint8), 3, 3)
    rows = []
    for ys, xs in printed.tiles:
        middle = (xs.start + xs.stop) // 2, (ys.start + ys.stop) // 2
        if near[min(middle[1] // COARSE, len(near) - 1), min(middle[0] // COARSE, near.shape[1] - 1)]:
            continue
        around = np.s_[ys.start - SLACK : ys.stop + SLACK, xs.start - SLACK : xs.stop + SLACK]
        letter = own[ys, xs]
        _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(soft[around], letter, cv2.TM_CCOEFF_NORMED))
        seen = soft[around][y : y + letter.shape[0], x : x + letter.shape[1]][letter > 0.6 * letter.max()]
        missing = np.count_nonzero(seen < max(0.4 * int(seen.max(initial=0)), marks.faintest)) / max(len(seen), 1)
        rows.append((*middle, likeness, missing, _blur(marks.darkness[around])))
    table = np.array(rows).reshape(-1, 5)
    likenesses, missings, blurs = table[:, 2:].T
    usual = float(np.percentile(likenesses, 75)) if rows else 0.0
    changed = (likenesses < usual - UNLIKE) & (missings > MISSING)
    return Check(table[:, :2] / SCALE, changed, blurs, usual, int((likenesses > PLAINLY_ALIKE).sum()))


def _blur(darkness: np.ndarray) -> float:
    """The width of the letters' edges in mm, in the direction where they are softest."""
    steps = cv2.absdiff(darkness[2:], darkness[:-2]), cv2.absdiff(darkness[:, 2:], darkness[:, :-2])
    return 2 * (int(darkness.max()) + 1) / (min(int(step.max()) for step in steps) + 1) / SCALE / EDGE

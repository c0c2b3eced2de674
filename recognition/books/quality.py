"""Whether a photo shows a page that can be read, and if not, what to tell the teacher."""

from collections.abc import Sequence

import cv2
import numpy as np

from recognition.books.levelling import Level
from recognition.books.line import Line
from recognition.books.strokes import Strokes
from recognition.pages.formats import TOO_BLURRY
from recognition.pages.ink import Marks, darkness_of
from recognition.pages.locate import PageNotFound
from recognition.pages.masks import shrunk

SOFT, TOO_SOFT = 5.8, 6.8  # Pixels that a stroke takes to reach its full darkness.
USUAL_SIZE = 45  # Larger writing can bear more blur.
LEAST_LEGIBLE = 0.3

NO_PAGE = "No page of writing was found in this picture. Take it again with the whole page in view and in focus."
TOO_SMALL = "This picture is too small to read. Send the original photo."
BLANK = "Nothing is written on this page."


class BlankPage(PageNotFound):
    pass


def softness(marks: Marks, strokes: Strokes) -> float:
    """In the direction where the strokes' edges are softest, since a shaking hand blurs only one way."""
    darkness, (height, width) = marks.darkness, strokes.shape
    ys, xs = strokes.ys[::3].clip(1, height - 2), strokes.xs[::3].clip(1, width - 2)
    steepest = min(
        np.percentile(np.abs(darkness[ys + down, xs + across].astype(int) - darkness[ys - down, xs - across]), 95) / 2
        for down, across in ((1, 0), (0, 1))
    )
    return float(np.percentile(strokes.darkness, 95) / max(steepest, 1) / max(strokes.letter / USUAL_SIZE, 1))


def why_no_writing(page: Level) -> PageNotFound:
    """A page is called blank only if it looks like paper, and has no smears that may be words out of focus."""
    small = cv2.resize(page.as_lit, None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_AREA)
    paper = cv2.erode(cv2.resize(page.paper, small.shape[1::-1]), np.ones((15, 15), np.uint8), borderValue=(0,)) == 255
    colour = np.median(small[paper], axis=0) if paper.any() else np.zeros(3)
    if colour.min() < max(135, 0.6 * colour.max()):
        return PageNotFound(NO_PAGE)
    smears = shrunk(darkness_of(small, darkest_paper=1), 4, 4)[paper] > 8
    return PageNotFound(TOO_BLURRY) if smears.sum() > 150 else BlankPage(BLANK)


def is_legible(lines: Sequence[Line]) -> bool:
    """Whatever is photographed has marks that read as something, but few of them read surely."""
    sure = np.array([sum(letter.is_sure and letter.char.isalnum() for letter in line.letters) for line in lines])
    letters = np.array([len(line.letters) for line in lines])
    clear_words = (sure >= np.maximum(5, 0.8 * letters)).sum()
    return bool(
        clear_words + sum(bool(line.number) for line in lines) / 2 >= 3 or sure.sum() > LEAST_LEGIBLE * letters.sum()
    )

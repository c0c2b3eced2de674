"""Cuts a flat page into its answers."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from recognition.pages.flat import SCALE, FlatPage
from recognition.pages.ink import PRINT_SLACK, Ink, find_ink
from recognition.pages.layout import Area, Box, Layout, Rule
from recognition.pages.sharing import share_out
from recognition.pages.writing import Writing, clean

MOST_BLUR = 0.42  # mm
FAINT = 0.4  # Of the page's usual pen.
SMEAR = 0.5
LONGEST_GAP = 6.0  # mm of a printed line that may be missing.
SHOWN_MARGIN = 2.5


@dataclass(frozen=True)
class Crop:
    """One answer: `lines` of clean ink for the reader (none for a blank), and its `box` as fractions of the picture.

    A `doubtful` answer goes to the teacher whatever is read.
    """

    question: int
    lines: list[np.ndarray]
    box: tuple[float, float, float, float]
    doubtful: bool


def cut_answers(page: FlatPage) -> list[Crop]:
    layout = page.layout
    ink = find_ink(page)
    found = [clean(ink, share) for share in share_out(ink, layout)]
    pens = [writing.pen for writing in found if writing]
    faint = max(FAINT * float(np.percentile(pens, 60)) if pens else 0, 2 * ink.faintest)
    writings = [None if each and each.pen < faint and each.crispness < SMEAR else each for each in found]
    lines = (
        (
            writing,
            _is_obscured(page, ink, index, rule, writing) or bool(writing and (writing.unclear or writing.pen < faint)),
        )
        for index, (rule, writing) in enumerate(zip(layout.rules, writings, strict=True))
    )
    return [_crop(layout, area, list(islice(lines, len(area.rules)))) for area in layout.answers]


def _crop(layout: Layout, area: Area, lines: list[tuple[Writing | None, bool]]) -> Crop:
    written = [writing for writing, _ in lines if writing]
    boxes = [writing.box for writing in written]
    doubtful = any(doubt for _, doubt in lines) or any(_strays(layout, area, box) for box in boxes)
    # Where there is doubt, the teacher sees the whole place, in case some of the answer wasn't taken for ink.
    edges = np.array([*boxes, area.box] if doubtful or not boxes else boxes)
    shown = Box(*edges[:, :2].min(axis=0), *edges[:, 2:].max(axis=0)).grown(SHOWN_MARGIN if boxes else 0)
    left, top, right, bottom = np.clip(np.divide(shown, (layout.width, layout.height) * 2), 0, 1).round(4).tolist()
    return Crop(area.question, [writing.gray for writing in written], (left, top, right, bottom), doubtful)


def _strays(layout: Layout, area: Area, box: Box) -> bool:
    """Whether writing is nowhere near its lines, or runs into print, where part of it is lost."""
    if box.bottom < area.box.top + 2 or box.top > area.rules[-1].y - 0.5:
        return True
    reach = box.grown(PRINT_SLACK + 0.2)
    return any(
        reach.left < other.right and other.left < reach.right and reach.top < other.bottom and other.top < reach.bottom
        for other in layout.printed
    )


def _is_obscured(page: FlatPage, ink: Ink, index: int, rule: Rule, writing: Writing | None) -> bool:
    """What hides or smears the print on a line would do the same to an answer there."""
    if page.hides(Box(rule.left, rule.y - 6, rule.right, rule.y + 1)) or (writing and page.hides(writing.box.grown(1))):
        return True
    if not page.dots_found[index].any() or ink.blurs[index] > MOST_BLUR:
        return True
    if ink.usual_line < ink.faintest:
        return False
    missing = ink.line_strengths[index] < 0.4 * ink.usual_line
    window = round(LONGEST_GAP * SCALE)
    return bool(np.convolve(missing, np.ones(window), "valid").max() == window)

"""Cuts a flat page into its answers."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from recognition.pages.flat import SCALE, FlatPage
from recognition.pages.ink import PRINT_SLACK, Ink, find_ink
from recognition.pages.layout import Area, Box, Layout
from recognition.pages.sharing import Share, share_out
from recognition.pages.writing import Writing, clean

SHARP, MOST_BLUR = 0.24, 0.35  # Millimetres of blur.
LEAST_HEIGHT = 11  # Times the blur. Shorter writing has lost its loops.
GRAINY = 25
NEVER_FAINT, NEVER_SMUDGE = 70, 100
FAINT_SMUDGE, DARK_SMUDGE = 0.6, 0.4  # Marks less crisp than these are not strokes.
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


class Line(NamedTuple):
    writing: Writing | None
    doubtful: bool
    clear: bool  # Light pencil would show here, and could be told from a smudge.


def cut_answers(page: FlatPage) -> list[Crop]:
    ink = find_ink(page)
    return cut_shares(page, ink, share_out(ink, page.layout))


def cut_shares(page: FlatPage, ink: Ink, shares: list[Share]) -> list[Crop]:
    """Given the ink of each of the layout's rules."""
    layout = page.layout
    writings = [clean(ink, share) for share in shares]
    faint = _faint_under(ink, [writing.pen for writing in writings if writing])
    lines = (_weigh(page, ink, index, writing, faint) for index, writing in enumerate(writings))
    return [_crop(layout, area, list(islice(lines, len(area.rules)))) for area in layout.answers]


def _faint_under(ink: Ink, pens: list[float]) -> float:
    """Under this darkness, marks may have been rubbed out. A page that is all in light pencil sets its own level."""
    usual = float(np.percentile(pens, 60)) if pens else 0
    return max(min(usual / 2, NEVER_FAINT), 2.5 * ink.faintest)


def _weigh(page: FlatPage, ink: Ink, index: int, writing: Writing | None, faint: float) -> Line:
    obscured = _is_obscured(page, ink, index, writing)
    clear = ink.blurs[index] < SHARP and ink.faintest < GRAINY
    if writing is None or (clear and writing.pen < faint and writing.crispness < FAINT_SMUDGE):
        return Line(None, obscured, clear)
    smudged = writing.pen < faint or (clear and writing.pen < NEVER_SMUDGE and writing.crispness < DARK_SMUDGE)
    tiny = writing.box.bottom - writing.box.top < LEAST_HEIGHT * ink.blurs[index]
    return Line(writing, obscured or smudged or tiny or writing.unclear or page.hides(writing.box.grown(1)), clear)


def _crop(layout: Layout, area: Area, lines: list[Line]) -> Crop:
    written = [line.writing for line in lines if line.writing]
    boxes = [writing.box for writing in written]
    doubtful = (
        any(line.doubtful for line in lines)
        or any(_strays(layout, area, box) for box in boxes)
        or not (written or all(line.clear for line in lines))
    )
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
    return any(map(reach.overlaps, layout.printed))


def _is_obscured(page: FlatPage, ink: Ink, index: int, writing: Writing | None) -> bool:
    """What hides or smears the print on a line would do the same to an answer there."""
    rule = page.layout.rules[index]
    if page.hides(Box(rule.left, rule.y - 6, rule.right, rule.y + 1)):
        return True
    if not page.dots_found[index].any() or ink.blurs[index] > MOST_BLUR:
        return True
    if ink.usual_line < ink.faintest:
        return False
    missing = ink.line_strengths[index] < 0.4 * ink.usual_line
    if writing:  # Correction fluid covers a line too, but then there is writing on top.
        missing &= ~np.isin(np.arange(len(missing)) + round(rule.left * SCALE), writing.columns)
    window = round(LONGEST_GAP * SCALE)
    return bool(np.convolve(missing, np.ones(window), "valid").max() == window)

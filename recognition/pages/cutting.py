"""Cuts a flat page into its answers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from recognition.pages.corrections import childs_writing
from recognition.pages.flat import SCALE, FlatPage
from recognition.pages.ink import PRINT_SLACK, Ink, find_ink
from recognition.pages.layout import Area, Box, Layout, Rule
from recognition.pages.sharing import Share, share_out
from recognition.pages.ticks import MARKED
from recognition.pages.traces import FAINT_SMUDGE, TraceReader, trace_on
from recognition.pages.writing import Writing
from recognition.reader.runtime import Reader

SHARP, MOST_BLUR = 0.24, 0.35  # Millimetres of blur.
LEAST_HEIGHT = 11  # Times the blur. Shorter writing has lost its loops.
GRAINY = 25
NEVER_FAINT, NEVER_SMUDGE = 70, 100
DARK_SMUDGE = 0.4  # Darker marks that are less crisp than this are not strokes.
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


def cut_answers(page: FlatPage, reader: Reader) -> list[Crop]:
    return cut_ink(page, find_ink(page), lambda ink: share_out(ink, page.layout), reader)


def cut_ink(page: FlatPage, ink: Ink, share: Callable[[Ink], list[Share]], reader: Reader) -> list[Crop]:
    """`share` gives the ink of each of the layout's rules."""
    writings = childs_writing(page, ink, share)
    written = [writing for writing in writings if writing]
    faint = _faint_under(ink, [writing.pen for writing in written])
    marked = sum(writing.ticks for writing in written) >= MARKED
    trace_reader = TraceReader(ink, reader)
    lines = (_weigh(page, ink, index, writing, faint, trace_reader) for index, writing in enumerate(writings))
    crops = [_crop(page.layout, area, list(islice(lines, len(area.rules)))) for area in page.layout.answers]
    return [replace(crop, doubtful=crop.doubtful or (marked and bool(crop.lines))) for crop in crops]


def _faint_under(ink: Ink, pens: list[float]) -> float:
    """Under this darkness, marks may have been rubbed out. A page that is all in light pencil sets its own level."""
    usual = float(np.percentile(pens, 60)) if pens else 0
    return max(min(usual / 2, NEVER_FAINT), 2.5 * ink.faintest)


def _weigh(page: FlatPage, ink: Ink, index: int, writing: Writing | None, faint: float, reader: TraceReader) -> Line:
    obscured = _is_obscured(page, ink, index, writing)
    clear = ink.blurs[index] < SHARP and ink.faintest < GRAINY
    if writing is None or (
        clear and writing.pen < faint and (writing.crispness < FAINT_SMUDGE or reader.shows_through(writing))
    ):
        return Line(None, obscured or _has_faint_writing(ink, page.layout.rules[index], reader), clear)
    smudged = writing.pen < faint or (clear and writing.pen < NEVER_SMUDGE and writing.crispness < DARK_SMUDGE)
    tiny = writing.box.bottom - writing.box.top < LEAST_HEIGHT * ink.blurs[index]
    unclear = writing.unclear or bool(writing.ticks) or page.hides(writing.box.grown(1))
    return Line(writing, obscured or smudged or tiny or unclear, clear)


def _has_faint_writing(ink: Ink, rule: Rule, reader: TraceReader) -> bool:
    trace = trace_on(rule, ink)
    return trace is not None and reader.may_be_writing(trace)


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
        missing &= ~np.isin(np.arange(len(missing)) + round(rule.left * SCALE), writing.xs)
    window = round(LONGEST_GAP * SCALE)
    return bool(np.convolve(missing, np.ones(window), "valid").max() == window)

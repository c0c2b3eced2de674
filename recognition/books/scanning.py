"""From a photo of any paper to its lines of writing, read with no knowledge of any key."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from recognition.books.crops import Crop, crop_of
from recognition.books.cutout import Cutout
from recognition.books.faint import faint_answers
from recognition.books.levelling import Level, level_page
from recognition.books.lifting import lift_writing
from recognition.books.line import Line, around, on_one_row
from recognition.books.numbering import Item, items_in, without_label
from recognition.books.order import in_reading_order
from recognition.books.quality import (
    NO_PAGE,
    SOFT,
    TOO_SMALL,
    TOO_SOFT,
    BlankPage,
    is_legible,
    softness,
    why_no_writing,
)
from recognition.books.rows import find_rows
from recognition.books.strokes import find_strokes
from recognition.books.upright import quarter_turns
from recognition.pages.files import Photo
from recognition.pages.flat import as_jpeg
from recognition.pages.formats import TOO_BLURRY
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.locate import PageNotFound
from recognition.pages.pens import in_another_pen, part_pens
from recognition.pages.ticks import MARKED
from recognition.reader.reading import Reading
from recognition.reader.runtime import Reader

__all__ = ["BlankPage", "Scan", "scan"]

LEAST_SIDE = 200
MOST_ROWS = 400
FAINT = 0.45  # Of the darkness of the page's other answers.
SHORT = 14  # Letter heights. Along a longer row, a tail from the row above is no sign of a correction.
BESIDE = 3  # Letter heights from an answer to its correction.
_TICK = re.compile(r"\W*[vVxXJ]?\W*")  # As a tick or a cross is read.


@dataclass(frozen=True)
class Scan:
    picture: np.ndarray  # RGB: upright, flat and evenly lit.
    lines: list[Line]

    def jpeg(self) -> bytes:
        return as_jpeg(self.picture)


@dataclass(frozen=True)
class _Page:
    paper: np.ndarray
    size: float
    pen: float
    is_soft: bool
    in_another_pen: frozenset[Crop]

    def shown(self, box: Box) -> Box:
        """With a little room round it, in fractions of the picture."""
        height, width = self.paper.shape
        edges = zip(box.grown(0.2 * self.size), (width, height, width, height), strict=True)
        return Box(*(round(min(max(edge / side, 0.0), 1.0), 4) for edge, side in edges))

    def doubts(self, crop: Crop) -> bool:
        height, width = self.paper.shape
        reach = crop.box.grown(3)
        cut_off = min(reach) < 0 or reach.right > width or reach.bottom > height
        same_pen = crop not in self.in_another_pen and FAINT < crop.writing.pen / self.pen < 1 / FAINT
        if self.is_soft or cut_off or not same_pen or crop.writing.ticks:
            return True
        hidden = not self.paper[crop.row.ys[::5, None] + (-3, 3, 0, 0), crop.row.xs[::5, None] + (0, 0, -3, 3)].all()
        return hidden or (crop.writing.unclear and reach.right - reach.left < SHORT * self.size)


def scan(photo: Photo, reader: Reader) -> Scan:
    """Raises PageNotFound, of which BlankPage is a kind."""
    if min(photo.shape[:2]) < LEAST_SIDE:
        raise PageNotFound(TOO_SMALL)
    level = level_page(photo)
    marks, with_marking, aside = part_pens(lift_writing(level), level.picture)
    try:
        found = _read(level, marks, reader, aside)
        if not with_marking or 2 * sum(bool(line.reading.sizes) for line in found.lines) >= len(found.lines):
            return found
    except PageNotFound:
        if not with_marking:
            raise
    # Little but bare numbers and colour: either the child's pen ran out, or the teacher filled in the gaps.
    found = _read(level, with_marking, reader)
    return replace(found, lines=_doubted(found.lines))


def _read(level: Level, marks: Marks, reader: Reader, aside: Marks | None = None) -> Scan:
    strokes = find_strokes(marks, level.paper)
    if strokes is None:
        raise why_no_writing(level)
    if (soft := softness(marks, strokes)) > TOO_SOFT:
        raise PageNotFound(TOO_BLURRY)

    turns = quarter_turns(marks, strokes, reader)
    strokes, marks = strokes.turned(turns).handwritten(), _turned(marks, turns)
    rows = find_rows(strokes)
    if len(rows) > MOST_ROWS:
        raise PageNotFound(NO_PAGE)
    crops = [crop for row in rows if (crop := crop_of(row, marks, strokes.size))]
    items = items_in(crops, marks, strokes.size, reader)
    answers = [item.answer for item in items if item.answer]
    if not items:
        raise why_no_writing(level)

    pen = float(np.percentile([answer.writing.pen for answer in answers] or [1], 60))
    picture = cv2.rotate(level.picture, 3 - turns) if turns else level.picture
    odd = frozenset(compress(answers, in_another_pen([answer.row for answer in answers], marks, picture, strokes.size)))
    page = _Page(np.rot90(level.paper, turns), strokes.size, pen, soft > SOFT, odd)
    read = iter(reader.read_placed([answer.for_reader for answer in answers]))
    lines = [_line(item, *(next(read) if item.answer else (Reading(), [])), page) for item in items]
    if not is_legible(lines):
        raise PageNotFound(TOO_BLURRY if page.is_soft else NO_PAGE)
    if sum(crop.writing.ticks for crop in crops) >= MARKED:
        lines = _doubted(lines)
    if aside:
        written = [item.answer.box for item, line in zip(items, lines, strict=True) if item.answer and line.text]
        more = _lines_aside(_turned(aside, turns), written, page, reader)
        # With so many, the colour may be the child's, and the plain pen the teacher's.
        lines = (_doubted(lines) if 2 * len(more) > len(written) else lines) + more
    lines += _doubtful_lines(faint_answers(items, marks, strokes.size, pen, reader), page, reader)
    return Scan(picture, in_reading_order(lines))


def _doubted(lines: Iterable[Line]) -> list[Line]:
    return [replace(line, doubtful=True) for line in lines]


def _turned(marks: Marks, turns: int) -> Marks:
    return Marks(np.rot90(marks.darkness, turns), marks.faintest)


def _lines_aside(aside: Marks, written: list[Box], page: _Page, reader: Reader) -> list[Line]:
    """What is in green or purple, and is neither a tick nor by an answer, may be the child's after all."""
    strokes = find_strokes(aside, page.paper)
    rows = find_rows(strokes)[:MOST_ROWS] if strokes else []
    short = [box for box in written if box.right - box.left < SHORT * page.size]
    corrected = [box._replace(right=box.right + BESIDE * page.size) for box in short]
    alone = [row for row in rows if not any(box.overlaps(row.box) and on_one_row(box, row.box) for box in corrected)]
    crops = [crop for row in alone if (crop := crop_of(row, aside, page.size))]
    return [line for line in _doubtful_lines(crops, page, reader) if not _TICK.fullmatch(line.text)]


def _doubtful_lines(crops: list[Crop], page: _Page, reader: Reader) -> list[Line]:
    read = reader.read_placed([crop.for_reader for crop in crops])
    return _doubted(_line(Item(None, None, crop, False), *each, page) for crop, each in zip(crops, read, strict=True))


def _line(item: Item, reading: Reading, places: list[float], page: _Page) -> Line:
    box = page.shown(around(crop.box for crop in (item.label, item.answer) if crop))
    if item.answer is None:
        return Line(box, reading, item.number, doubtful=page.is_soft)
    (left, _, right, _), width = item.answer.box, page.paper.shape[1]
    line = Line(
        box,
        reading,
        item.number,
        doubtful=not reading.sizes or page.doubts(item.answer),
        places=tuple(round((left + place * (right - left)) / width, 4) for place in places),
        blots=tuple(map(page.shown, item.answer.blots(0.2 * page.size))),
        cutout=Cutout(item.answer.for_reader, left / width, right / width),
    )
    return without_label(line, item) if item.in_a_list else line

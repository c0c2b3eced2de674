"""From a photo of any paper to its lines of writing, read with no knowledge of any key."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from recognition.books.crops import Crop, crop_of
from recognition.books.levelling import level_page
from recognition.books.lifting import lift_writing, pen_of
from recognition.books.line import Line, around
from recognition.books.numbering import Item, items_in, without_label
from recognition.books.order import in_reading_order
from recognition.books.rows import find_rows
from recognition.books.strokes import find_strokes
from recognition.books.upright import quarter_turns
from recognition.pages.files import Photo
from recognition.pages.flat import as_jpeg
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.locate import PageNotFound
from recognition.reader.reading import Reading
from recognition.reader.runtime import Reader

LEAST_SIDE = 200
MOST_ROWS = 400
FAINT = 0.45  # Of the page's usual stroke.

NO_PAGE = "No page of writing was found in this picture. Take it again with the whole page in view."
TOO_SMALL = "This picture is too small to read. Send the original photo."
BLANK = "Nothing is written on this page."
BLURRED = "This photo is too blurry to read. Hold the camera still and take it again."


class BlankPage(PageNotFound):
    pass


@dataclass(frozen=True)
class Scan:
    picture: np.ndarray  # RGB: upright, flat and evenly lit.
    lines: list[Line]

    def jpeg(self) -> bytes:
        return as_jpeg(self.picture)


@dataclass(frozen=True)
class _Page:
    paper: np.ndarray
    pen: float
    size: float

    def fractions(self, box: Box) -> Box:
        return Box(*np.clip(np.divide(box, self.paper.shape[::-1] * 2), 0, 1).round(4).tolist())


def scan(photo: Photo, reader: Reader) -> Scan:
    if min(photo.shape[:2]) < LEAST_SIDE:
        raise PageNotFound(TOO_SMALL)
    level = level_page(photo)
    marks = lift_writing(level)
    pen = pen_of(marks)
    strokes = find_strokes(marks, pen) if pen else None
    if strokes is None:
        raise BlankPage(BLANK)

    turns = quarter_turns(marks, strokes, reader)
    strokes, marks = strokes.turned(turns).without_small_print(), Marks(np.rot90(marks.darkness, turns), marks.faintest)
    page = _Page(np.rot90(level.paper, turns), pen, strokes.size)
    rows = find_rows(strokes)
    if len(rows) > MOST_ROWS:
        raise PageNotFound(NO_PAGE)
    crops = [crop for row in rows if (crop := crop_of(row, marks, page.size))]
    items = items_in(crops, page.size, reader)
    read = iter(reader.read_placed([item.answer.for_reader for item in items if item.answer]))
    lines = [_line(item, *(next(read) if item.answer else (Reading(), [])), page) for item in items]
    if not lines:
        raise BlankPage(BLANK)
    picture = cv2.rotate(level.picture, 3 - turns) if turns else level.picture
    return Scan(picture, in_reading_order(lines))


def _line(item: Item, reading: Reading, places: list[float], page: _Page) -> Line:
    box = around(crop.box for crop in (item.label, item.answer) if crop)
    line = Line(page.fractions(box.grown(0.2 * page.size)), reading, item.number)
    if item.answer is None:
        return line
    left, _, right, _ = item.answer.box
    line = replace(
        line,
        doubtful=not reading.sizes or _is_doubtful(item.answer, page),
        places=tuple(round((left + place * (right - left)) / page.paper.shape[1], 4) for place in places),
        blots=tuple(page.fractions(blot.grown(0.2 * page.size)) for blot in item.answer.blots(0.2 * page.size)),
    )
    return without_label(line, item) if item.in_a_list else line


def _is_doubtful(crop: Crop, page: _Page) -> bool:
    reach = crop.box.grown(3)
    height, width = page.paper.shape
    cut_off = min(reach) < 0 or reach.right > width or reach.bottom > height
    hidden = not page.paper[
        (crop.row.ys[::5, None] + (-3, 3, 0, 0)) % height, (crop.row.xs[::5, None] + (0, 0, -3, 3)) % width
    ].all()
    short = crop.box.right - crop.box.left < 14 * page.size
    return bool(cut_off or hidden or crop.writing.pen < FAINT * page.pen or (short and crop.writing.unclear))

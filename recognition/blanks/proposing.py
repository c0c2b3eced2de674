"""Proposes where a blank's answers go, from its lines and boxes, and in what order."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np

from recognition.blanks.labels import NAMES, OTHERS, is_one_of, label_before
from recognition.blanks.ordering import in_reading_order
from recognition.blanks.printed import Print, band_of
from recognition.blanks.regions import MOST_REGIONS, Region, Regions
from recognition.pages.flat import SCALE
from recognition.pages.layout import Box, Rule
from recognition.pages.masks import grown, measured
from recognition.reader.runtime import Reader

# All in millimetres.
NARROWEST, LOWEST, TALLEST_CELL = 8.0, 5.0, 70.0
ROOM_OVER, ROOM_UNDER = 9.0, 1.5
NUMBER = 4.5  # A question's number is no wider.
LONG_LINE = 110.0
WIDEST_RULING = 14.0

PALEST = 0.25  # Of the page's usual line. Anything paler is a crease, a shadow or the desk.
HEADING = 0.22  # Of the page's height.


class Kind(Enum):
    LINE = auto()
    CELL = auto()
    AFTER_WORDS = auto()  # The rest of a cell that has words in it. Only a name goes there.


class Place(NamedTuple):
    box: Box
    kind: Kind


def propose(printed: Print, reader: Reader) -> Regions:
    cells = _cells(printed)
    lines = _on_lines(printed, cells)
    places = [Place(box, Kind.LINE) for box in lines]
    places += filter(None, (_in_cell(printed, cell) for cell in cells if not any(map(cell.grown(-2).overlaps, lines))))
    places, name = _without_heading(printed, places, reader)
    boxes = in_reading_order(printed, _joined(printed, places), reader)[:MOST_REGIONS]
    answers = tuple(Region(None, printed.in_fractions(box)) for box in boxes)
    return Regions(answers, printed.in_fractions(name) if name else None)


def _cells(printed: Print) -> list[Box]:
    """Boxes and the cells of tables: oblongs that are closed in by print, solid or dashed, or are tinted."""
    outlines, nesting = cv2.findContours(grown(printed.inked, 7, 7), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = _oblongs(outline for index, outline in enumerate(outlines) if nesting[0, index, 3] >= 0)
    tints = _oblongs(cv2.findContours(printed.tinted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    return [hole.grown(0.4) for hole in holes] + [tint for tint in tints if not any(map(tint.overlaps, holes))]


def _oblongs(outlines: Iterable[np.ndarray]) -> list[Box]:
    oblongs = []
    for outline in outlines:
        left, top, width, height = cv2.boundingRect(outline)
        large = width > 0.8 * NARROWEST * SCALE and height > LOWEST * SCALE
        if large and cv2.contourArea(cv2.convexHull(outline)) > 0.88 * width * height:
            oblongs.append(Box(left / SCALE, top / SCALE, (left + width) / SCALE, (top + height) / SCALE))
    return oblongs


def _in_cell(printed: Print, cell: Box) -> Place | None:
    """All of an empty cell, or what is left of it after its print."""
    inside = cell.grown(-1.2)
    used = np.flatnonzero(printed.words[inside.pixels(SCALE)].any(axis=0))
    if cell.bottom - cell.top > TALLEST_CELL:
        return None
    if not len(used):
        return Place(cell, Kind.CELL)
    room = cell._replace(left=inside.left + used[-1] / SCALE + 0.5)
    kind = Kind.CELL if (used[-1] - used[0]) / SCALE < NUMBER else Kind.AFTER_WORDS
    return Place(room, kind) if room.right - room.left > 3 * NARROWEST else None


def _on_lines(printed: Print, cells: list[Box]) -> list[Box]:
    """The room over each line that has any, and is not the side of a box."""
    boxes = []
    taken = printed.words | printed.across
    darknesses = [np.percentile(printed.marks.darkness[band_of(line.rule)].max(axis=0), 90) for line in printed.lines]
    usual = np.median(darknesses or [0])
    for line, darkness in zip(printed.lines, darknesses, strict=True):
        left, right, y = line.rule
        on_a_picture = printed.words[Box(left, y + 0.7, right, y + 1.5).pixels(SCALE)].any(axis=0).mean() > 0.6
        if on_a_picture or darkness < PALEST * usual or any(_is_side_of(line.rule, cell) for cell in cells):
            continue
        used = printed.words[Box(left, y - 3.5, right, y - 1).pixels(SCALE)].max(axis=0, initial=0)
        free = measured(1 - grown(used[None], 1, 2 * SCALE + 1))
        start, _, width, *_ = max(free, key=lambda piece: piece[2], default=[0] * 5)
        if width < max(NARROWEST * SCALE, 0.6 * len(used)):
            continue
        left, right = left + start / SCALE, left + (start + width) / SCALE
        over = taken[Box(left + 1, y - ROOM_OVER, right - 1, y - 1.5).pixels(SCALE)]
        room = 1.5 + (len(over) - over.nonzero()[0].max(initial=-1) - 1) / SCALE
        if room > 3.5:
            boxes.append(Box(left, y - max(room, LOWEST), right, y + ROOM_UNDER))
    return boxes


def _is_side_of(rule: Rule, cell: Box) -> bool:
    shared = min(rule.right, cell.right) - max(rule.left, cell.left)
    return shared > 0.5 * (cell.right - cell.left) and min(abs(rule.y - cell.top), abs(rule.y - cell.bottom)) < 2


def _without_heading(printed: Print, places: list[Place], reader: Reader) -> tuple[list[Place], Box | None]:
    """Sets aside the lines for a name, a date or a score, and those that only rule off the head or foot."""
    width, height = printed.size
    places = sorted(places, key=lambda place: (round(place.box.bottom / 5), place.box.left))
    outer = [each for each in places if not HEADING * height < each.box.bottom < 0.88 * height or each == places[-1]]
    labels = {place: label_before(printed, place.box, reader) for place in outer}
    name = next((place for place in outer if is_one_of(labels[place], NAMES)), None)
    if name is None:  # In a language or script that isn't known, it is the first line, and has a word before it.
        first = (place for place in outer[:1] if place.box.bottom < 0.13 * height and place.kind is Kind.LINE)
        name = next((place for place in first if len(labels[place]) > 2 and not labels[place][0].isdigit()), None)

    def is_heading(place: Place) -> bool:
        left, _, right, bottom = place.box
        beside_name = name is not None and bottom < name.box.bottom + 3 < HEADING * height + 3
        at_edge = not 0.15 * height < bottom < 0.93 * height
        rules_off = place.kind is Kind.LINE and at_edge and right - left > 0.7 * width and not labels[place]
        return place == name or beside_name or rules_off or is_one_of(labels[place], OTHERS)

    answers = [
        each for each in places if each.kind is not Kind.AFTER_WORDS and not (each in labels and is_heading(each))
    ]
    return answers, name.box if name else None


def _joined(printed: Print, places: list[Place]) -> list[Box]:
    """A long line with nothing printed before it carries on the answer above."""
    joined: list[Place] = []
    for place in sorted(places, key=lambda each: each.box.bottom):
        box = place.box
        for index, (above, kind) in enumerate(joined):
            close = abs(above.right - box.right) < 5 and 0 < box.bottom - above.bottom < WIDEST_RULING
            between = Box(min(box.left, above.left) - 15, above.bottom + 0.5, box.right, box.bottom - ROOM_UNDER)
            is_long = box.right - box.left > LONG_LINE and kind is place.kind is Kind.LINE
            if close and is_long and not printed.words[between.pixels(SCALE)].any():
                joined[index] = Place(above._replace(left=min(box.left, above.left), bottom=box.bottom), kind)
                break
        else:
            joined.append(place)
    return [place.box for place in joined]

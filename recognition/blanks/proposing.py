"""Proposes where a blank's answers go, from its lines and boxes, and in what order."""

import re
from itertools import chain, groupby
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.blanks.printed import Print, band_of, pieces_of
from recognition.blanks.regions import MOST_REGIONS, Region, Regions
from recognition.pages.flat import SCALE
from recognition.pages.layout import Box, Rule
from recognition.pages.writing import grown
from recognition.reader.rules import Rules
from recognition.reader.runtime import Reader
from recognition.reader.verdict import read_text

# All in millimetres.
NARROWEST, LOWEST, TALLEST_CELL = 8.0, 5.0, 70.0
ROOM_OVER, ROOM_UNDER = 9.0, 1.5
NUMBER = 8.0  # A question's number is no wider.
LONG_LINE = 110.0
WIDEST_RULING = 14.0

PALEST = 0.25  # Of the page's usual line. Anything paler is a crease, a shadow or the desk.
HEADING = 0.22  # Of the page's height.
NAMES = ("name", "nom", "prenom", "nombre", "vorname", "naam", "nome", "student", "pupil")
OTHER_LABELS = ("date", "datum", "fecha", "class", "classe", "clase", "klasse", "score", "total", "mark", "teacher")


class Place(NamedTuple):
    box: Box
    is_cell: bool


def propose(printed: Print, reader: Reader) -> Regions:
    cells = _cells(printed)
    lines = _on_lines(printed, cells)
    empty = [
        room for cell in cells if not any(map(cell.grown(-2).overlaps, lines)) and (room := _room_in(printed, cell))
    ]
    places = [Place(box, False) for box in lines] + [Place(box, True) for box in empty]
    places, name = _without_heading(printed, places, reader)
    boxes = _in_reading_order(printed, _joined(printed, places))[:MOST_REGIONS]
    answers = tuple(Region(None, printed.in_fractions(box)) for box in boxes)
    return Regions(answers, printed.in_fractions(name) if name else None)


def _cells(printed: Print) -> list[Box]:
    """Boxes and the cells of tables: paper that is closed in by an oblong of print."""
    outlines, nesting = cv2.findContours(grown(printed.inked, 3, 3), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    cells = []
    for index, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        large = width > NARROWEST * SCALE and height > LOWEST * SCALE
        if large and nesting[0, index, 3] >= 0 and cv2.contourArea(outline) > 0.85 * width * height:
            cells.append(Box(left / SCALE, top / SCALE, (left + width) / SCALE, (top + height) / SCALE))
    return cells


def _room_in(printed: Print, cell: Box) -> Box | None:
    """All of an empty cell, or what is left of it after a number."""
    inside = cell.grown(-1.2)
    used = np.flatnonzero(printed.words[inside.pixels(SCALE)].any(axis=0))
    if cell.bottom - cell.top > TALLEST_CELL:
        return None
    if not len(used):
        return cell
    room = cell._replace(left=inside.left + used[-1] / SCALE + 0.5)
    return room if (used[-1] - used[0]) / SCALE < 0.7 * NUMBER and room.right - room.left > 3 * NARROWEST else None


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
        used = printed.words[Box(left, y - 3.5, right, y - 1).pixels(SCALE)].any(axis=0)
        free = pieces_of(1 - grown(used[None].view(np.uint8), 1, 2 * SCALE + 1))
        start, _, width, *_ = max(free, key=lambda piece: piece[2], default=[0] * 5)
        if width < max(NARROWEST * SCALE, 0.6 * len(used)):
            continue
        left, right = left + start / SCALE, left + (start + width) / SCALE
        over = taken[Box(left + 1, y - ROOM_OVER, right - 1, y - 1.5).pixels(SCALE)].any(axis=1)[::-1]
        room = 1.5 + (over.argmax() if over.any() else len(over)) / SCALE
        if room > 3.5:
            boxes.append(Box(left, y - max(room, LOWEST), right, y + ROOM_UNDER))
    return boxes


def _is_side_of(rule: Rule, cell: Box) -> bool:
    shared = min(rule.right, cell.right) - max(rule.left, cell.left)
    return shared > 0.5 * (cell.right - cell.left) and min(abs(rule.y - cell.top), abs(rule.y - cell.bottom)) < 2


def _without_heading(printed: Print, places: list[Place], reader: Reader) -> tuple[list[Place], Box | None]:
    """Sets aside the lines for a name, a date or a score, and those that only rule off the head or foot."""
    width, height = printed.size
    outer = [place for place in places if not HEADING * height < place.box.bottom < 0.88 * height]
    outer.sort(key=lambda place: (round(place.box.bottom / 5), place.box.left))
    labels = {place: _label(printed, place.box, reader) for place in outer}
    name = next((place for place in outer if _has_any(labels[place], NAMES)), None)
    if name is None:  # In a language or script that isn't known, it is the first line, and has a word before it.
        name = next((place for place in outer[:1] if len(labels[place]) > 2 and place.box.bottom < 0.13 * height), None)

    def is_heading(place: Place) -> bool:
        left, _, right, bottom = place.box
        beside_name = name is not None and bottom < name.box.bottom + 3 < HEADING * height + 3
        at_edge = not 0.15 * height < bottom < 0.93 * height
        rules_off = at_edge and right - left > 0.7 * width and not labels[place]
        return place == name or beside_name or rules_off or _has_any(labels[place], OTHER_LABELS)

    return [place for place in places if place not in labels or not is_heading(place)], name.box if name else None


def _label(printed: Print, box: Box, reader: Reader) -> str:
    """What is printed just before the box."""
    window = Box(box.left - 32, box.bottom - 8, box.left + 0.5, box.bottom + 0.5).pixels(SCALE)
    words = printed.words[window]
    phrases = [phrase for phrase in pieces_of(grown(words, 3, 5 * SCALE)) if phrase[3] > 2 * SCALE]
    if not phrases:
        return ""
    left, top, width, height, _ = max(phrases, key=lambda phrase: phrase[0] + phrase[2])
    darkness = (printed.marks.darkness[window] * grown(words, 3, 3))[top : top + height, left : left + width]
    gray = 255 - cv2.resize(np.pad(darkness, 6), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    return read_text(reader.read([gray])[0], Rules())[0].lower() or "?"


def _has_any(label: str, words: tuple[str, ...]) -> bool:
    read = re.findall(r"[^\W\d]+", label)
    return len(read) <= 3 and any(Levenshtein.distance(each, word) <= len(word) // 4 for each in read for word in words)


def _joined(printed: Print, places: list[Place]) -> list[Place]:
    """A long line with nothing printed before it carries on the answer above."""
    joined: list[Place] = []
    for place in sorted(places, key=lambda each: each.box.bottom):
        box = place.box
        for index, (above, is_cell) in enumerate(joined):
            close = abs(above.right - box.right) < 5 and 0 < box.bottom - above.bottom < WIDEST_RULING
            between = Box(min(box.left, above.left) - 15, above.bottom + 0.5, box.right, box.bottom - ROOM_UNDER)
            is_long = box.right - box.left > LONG_LINE and not (is_cell or place.is_cell)
            if close and is_long and not printed.words[between.pixels(SCALE)].any():
                joined[index] = Place(above._replace(left=min(box.left, above.left), bottom=box.bottom), False)
                break
        else:
            joined.append(place)
    return joined


def _in_reading_order(printed: Print, places: list[Place]) -> list[Box]:
    """Row by row, except that lists which stand side by side are each read to their end."""
    rows: list[list[Box]] = []
    for box in sorted((place.box for place in places), key=lambda each: each.bottom):
        if rows and box.bottom - rows[-1][0].bottom < 3.5:
            rows[-1].append(box)
        else:
            rows.append([box])
    ordered: list[Box] = []
    for count, group in groupby((sorted(row) for row in rows), key=len):
        block = list(group)
        down = count > 1 and len(block) > 2 and _are_lists(printed, block)
        ordered += chain.from_iterable(zip(*block, strict=True) if down else block)
    return ordered


def _are_lists(printed: Print, rows: list[list[Box]]) -> bool:
    """Whether the rows are close, their places line up, and a bare strip runs down between the first two."""
    boxes = np.array(rows)
    if np.ptp(boxes[..., 2], axis=0).max() > 12 or np.median(np.diff(boxes[:, 0, 3])) > 30:
        return False
    gutter = Box(boxes[:, 0, 2].max() + 1, boxes[0, 0, 1], boxes[:, 1, 0].min(), boxes[-1, 0, 3])
    used = (printed.words | printed.across)[gutter.pixels(SCALE)].any(axis=0)
    return bool(len(used) > 3 * SCALE and not used[: 2 * SCALE].any())

"""Takes a blank's print off a filled copy, and shares what is left among the answer regions."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from recognition.blanks.checking import Check
from recognition.blanks.lines import without_lines
from recognition.blanks.printed import MARGIN, Print, band_of
from recognition.blanks.regions import Regions
from recognition.pages.flat import SCALE
from recognition.pages.ink import Ink, Marks, without_folds
from recognition.pages.layout import Area, Box, Layout, Rule
from recognition.pages.masks import grown, shrunk
from recognition.pages.sharing import LETTER_BODY, Share, share_rooms

REACH = (5.0, 3.0, 22.0, 5.0)  # How far writing may stray from its region, in mm: left, up, right and down.
LINE_HEIGHT = 4.5  # Lines closer than this are guides for one line of writing.
HIDDEN_STROKE = 2.5 * SCALE  # So many pixels of writing against a word of print may go on under it.


@dataclass(frozen=True, eq=False)
class Stencil:
    """All that cutting needs to know of a blank and its regions."""

    printed: Print
    layout: Layout
    rooms: np.ndarray
    bodies: np.ndarray
    words: np.ndarray
    fringe: np.ndarray

    @classmethod
    def of(cls, printed: Print, layout: Layout) -> Self:
        words = grown(printed.words, 7, 7)
        fringe = grown(words, 7, 7) | grown(printed.across, 7, 25) | grown(printed.down, 13, 7)
        return cls(printed, layout, *_rooms(layout, words.shape), words, fringe > 0)

    def lift(self, marks: Marks, check: Check) -> Ink:
        rules, blank = self.layout.rules, self.printed.marks.darkness
        strengths = [self._strength(marks.darkness, rule) for rule in rules]
        darkness = without_lines(marks, self.printed.lines, blank)
        if self.printed.uprights:
            turned = Marks(cv2.transpose(darkness), marks.faintest)
            darkness = cv2.transpose(without_lines(turned, self.printed.uprights, blank.T))
        darkness[self.words > 0] = 0
        known = np.concatenate([each[each >= 0] for each in strengths])
        usual = float(np.median(known)) if len(known) else 0.0
        strengths = [np.where(each < 0, usual, each) for each in strengths]
        blurs = [_blur_at(rule, check) for rule in rules]
        return Ink(without_folds(darkness), marks.faintest, self.fringe, strengths, usual, blurs)

    def share_out(self, ink: Ink) -> list[Share]:
        against_print = grown(self.words, 3, 3) > 0
        shares = share_rooms(ink, self.rooms, self.bodies, len(self.layout.rules))
        at_edge = shrunk(self.rooms, 3, 3) == 0
        return [
            replace(share, contested=share.contested or _meets(ink, share, against_print | at_edge)) for share in shares
        ]

    def _strength(self, darkness: np.ndarray, rule: Rule) -> np.ndarray:
        """How dark the line is, column by column, had it been printed black. It is -1 where the blank has none."""
        band = band_of(rule)
        seen, own = (grown(each[band], 1, 2 * SCALE).max(axis=0) for each in (darkness, self.printed.marks.darkness))
        return np.where(self.printed.across[band].any(axis=0), 255.0 * seen / np.maximum(own, 1), -1)


def layout_of(printed: Print, regions: Regions) -> Layout:
    """Its questions count the answer regions from 0, and then the name's."""
    boxes = [printed.in_mm(box) for box in (*(each.box for each in regions.answers), regions.name) if box]
    areas = tuple(Area(index, box, _rules_in(box, printed)) for index, box in enumerate(boxes))
    return Layout(*printed.size, markers=(), printed=(), answers=areas)


def _meets(ink: Ink, share: Share, mask: np.ndarray) -> bool:
    darkness = ink.darkness[share.ys, share.xs]
    dark = darkness > max(0.45 * darkness.max(initial=0), ink.faintest)
    return bool((dark & mask[share.ys, share.xs]).sum() > HIDDEN_STROKE)


def _blur_at(rule: Rule, check: Check) -> float:
    distances = np.linalg.norm(check.places - ((rule.left + rule.right) / 2, rule.y), axis=1)
    return float(np.median(check.blurs[distances.argsort()[:15]]))


def _rules_in(box: Box, printed: Print) -> tuple[Rule, ...]:
    """The printed lines that the region is written on. With none near its foot, the foot stands in for one."""
    within = [
        rule
        for rule in (line.rule for line in printed.lines)
        if min(rule.right, box.right) - max(rule.left, box.left) > 0.5 * (box.right - box.left)
        and box.top + LINE_HEIGHT < rule.y < box.bottom + 2
    ]
    # Between solid lines, a broken one only shows how tall small letters go.
    solid = [rule for rule in within if printed.inked[band_of(rule)].any(axis=0).mean() > 0.9]
    ys = [box.top]
    for rule in solid or within:
        if rule.y > ys[-1] + LINE_HEIGHT:
            ys.append(rule.y)
    if len(ys) == 1 or box.bottom - ys[-1] > 7:
        ys.append(box.bottom)
    return tuple(Rule(box.left, box.right, min(y, printed.size[1] - 2)) for y in ys[1:])


def _rooms(layout: Layout, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel near a region goes to the nearest line's own room."""
    rooms, bodies = np.zeros((2, *shape), np.uint16)
    nearest = np.full(shape, np.inf, np.float32)
    ys, xs = (np.arange(side, dtype=np.float32) / SCALE for side in shape)
    line = 0
    for area in layout.answers:
        top = area.box.top
        for rule in area.rules:
            line += 1
            room = Box(rule.left, top, rule.right, rule.y)
            rows, columns = window = Box(*np.add(room, np.multiply(REACH, (-1, -1, 1, 1)))).pixels(SCALE)
            # Descenders go further under a line than ascenders go over the room above it.
            down = np.maximum(top + 2.5 - ys[rows], 0.5 * (ys[rows] - rule.y)).clip(0)
            distance = down[:, None] + np.maximum(3 * (rule.left - xs[columns]), xs[columns] - rule.right).clip(0)
            rooms[window][distance < nearest[window]] = line
            nearest[window] = np.minimum(distance, nearest[window])
            bodies[room._replace(top=rule.y - LETTER_BODY[0], bottom=rule.y - LETTER_BODY[1]).pixels(SCALE)] = line
            top = rule.y
    rooms[:MARGIN] = rooms[-MARGIN:] = rooms[:, :MARGIN] = rooms[:, -MARGIN:] = 0
    return rooms, bodies

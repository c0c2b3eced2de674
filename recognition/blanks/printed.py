"""What is printed on a blank: its lines, and everything else. Its longer side is taken to be A4's."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import cv2
import numpy as np

from recognition.pages.flat import SCALE
from recognition.pages.ink import Marks, above_noise, darkness_of
from recognition.pages.layout import Box, Rule
from recognition.pages.masks import closed, grown, measured, opened, reaching, shrunk

LONGER_SIDE = 297 * SCALE
MARGIN = 3 * SCALE  # Nothing so near the paper's edge is print or writing.
THICKEST_LINE = 7  # Pixels.
SHORTEST_SOLID, SHORTEST_DOTTED, SHORTEST_UPRIGHT = 7 * SCALE + 1, 9 * SCALE + 1, 6 * SCALE + 1
WIDEST_GAP = 15  # Between the dots or dashes of a line.
PIECE = 45 * SCALE  # A line on a photographed blank is straight for so long.
TILE = 4 * SCALE


@dataclass(frozen=True)
class Line:
    """A level line, solid or broken: its extent, and the straight pieces that it is made of."""

    rule: Rule
    pieces: tuple[Rule, ...]


@dataclass(frozen=True, eq=False)
class Print:
    marks: Marks
    inked: np.ndarray
    shaded: np.ndarray  # Broad and dark, as a picture is.
    tinted: np.ndarray  # Evenly darker than the paper, as a filled box is in a PDF.

    @classmethod
    def of(cls, picture: np.ndarray) -> Self:
        marks = above_noise(darkness_of(picture))
        darkness = marks.darkness
        darkness[:MARGIN] = darkness[-MARGIN:] = darkness[:, :MARGIN] = darkness[:, -MARGIN:] = 0
        inked = (darkness > max(1.5 * marks.faintest, 20)) & (darkness > 0.3 * grown(darkness, 5, 5))
        gray = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        paper = np.percentile(gray[::9, ::9], 80)
        even = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= 1
        shaded, tinted = (
            opened(mask.view(np.uint8), 11, 11) for mask in (gray < 0.65 * paper, even & (gray < 0.95 * paper))
        )
        return cls(marks, inked.view(np.uint8), shaded, tinted)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height, in millimetres."""
        return self.inked.shape[1] / SCALE, self.inked.shape[0] / SCALE

    @cached_property
    def across(self) -> np.ndarray:
        thin = self.inked & ~grown(self.shaded, 5, 5)
        return _solid(thin, SHORTEST_SOLID) | _dotted(thin)

    @cached_property
    def down(self) -> np.ndarray:
        thin = cv2.transpose(self.inked & ~grown(self.shaded, 5, 5))
        lines = _solid(thin, SHORTEST_UPRIGHT)
        # The stem of a large letter is as long as the side of a small box, but no line leads off it.
        sides = reaching(lines, cv2.transpose(self.across) > 0)
        return cv2.transpose(sides | _solid(thin, 3 * SHORTEST_UPRIGHT))

    @cached_property
    def lines(self) -> list[Line]:
        return _lines(self.across, self.marks.darkness)

    @cached_property
    def uprights(self) -> list[Line]:
        """As they lie with the page's rows and columns swapped."""
        return _lines(cv2.transpose(self.down), cv2.transpose(self.marks.darkness))

    @cached_property
    def words(self) -> np.ndarray:
        """Print that is not a line: letters and pictures."""
        return self.inked & ~grown(self.across | self.down, 3, 3) | self.shaded

    @cached_property
    def tiles(self) -> list[tuple[slice, slice]]:
        """The words, in pieces of a letter or two."""
        tiles = []
        for left, top, width, height, area in measured(grown(self.words & ~grown(self.shaded, 9, 9), 3, 5)):
            if area > 2 * SCALE**2 and 1.8 * SCALE < height < 14 * SCALE:
                edges = np.linspace(left, left + width, max(round(width / max(TILE, 0.7 * height)), 1) + 1).astype(int)
                tiles += [np.s_[top : top + height, edges[n] : edges[n + 1]] for n in range(len(edges) - 1)]
        return tiles

    def in_mm(self, fractions: Box) -> Box:
        return Box(*np.multiply(fractions, self.size * 2).tolist())

    def in_fractions(self, box: Box) -> Box:
        return Box(*np.divide(box, self.size * 2).clip(0, 1).round(4).tolist())


def band_of(rule: Rule) -> tuple[slice, slice]:
    return Box(rule.left, rule.y - 1, rule.right, rule.y + 1).pixels(SCALE)


def _solid(thin: np.ndarray, shortest: int) -> np.ndarray:
    runs = opened(thin, 1, shortest)
    return runs & ~grown(opened(runs, THICKEST_LINE, 1), 3, 9)


def _dotted(thin: np.ndarray) -> np.ndarray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(thin)
    flat = (stats[:, cv2.CC_STAT_HEIGHT] <= THICKEST_LINE).view(np.uint8)
    dots = thin & flat[np.asarray(labels)]
    joined = closed(grown(dots, 3, 1), 1, WIDEST_GAP)
    return shrunk(opened(joined, 1, SHORTEST_DOTTED), 2, 1)


def _lines(mask: np.ndarray, darkness: np.ndarray) -> list[Line]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    lines = []
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        weights = (labels[window] == label) * (darkness[window] + 1.0)
        edges = np.linspace(0, width, 2 if height <= 4 else max(round(width / PIECE), 1) + 1).astype(int)
        pieces = []
        for start, stop in pairwise(edges.tolist()):
            y = top + 0.5 + float(np.average(np.arange(height), weights=weights[:, start:stop].sum(axis=1)))
            pieces.append(Rule((left + start) / SCALE, (left + stop) / SCALE, y / SCALE))
        middle = float(np.median([piece.y for piece in pieces]))
        lines.append(Line(Rule(left / SCALE, (left + width) / SCALE, middle), tuple(pieces)))
    return sorted(lines, key=lambda line: line.rule.y)

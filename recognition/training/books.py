"""Synthetic pages of an exercise book: plain, lined, squared or Seyès paper, with ink written along its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from recognition.pages.layout import Box
from recognition.training.pen import X_HEIGHT, Hand
from recognition.training.photos import PENS, Colour, baseline_of, cover_of, write_on

PER_MM = 10
RED: Colour = (205, 35, 45)
TOP, MARGIN = 24.0, 24.0  # Millimetres, like every length here.


class Ruling(StrEnum):
    PLAIN = "plain"
    LINED = "lined"
    SQUARED = "squared"
    SEYES = "seyes"


@dataclass(frozen=True)
class Stationery:
    ruling: Ruling = Ruling.LINED
    pitch: float = 10  # From one row of writing to the next. Seyès has a strong line at this and three faint between.
    width: float = 210
    height: float = 297
    tint: Colour = (252, 251, 246)
    rules: Colour = (150, 175, 215)

    @property
    def rows(self) -> int:
        return int((self.height - TOP - 8) / self.pitch) + 1

    def blank(self) -> np.ndarray:
        height, width = round(self.height * PER_MM), round(self.width * PER_MM)
        across, down = np.zeros((height, 1), np.float32), np.zeros((1, width), np.float32)
        parts = {Ruling.PLAIN: 0, Ruling.LINED: 1, Ruling.SQUARED: 2, Ruling.SEYES: 4}[self.ruling]
        for line in range(parts * self.rows):
            y = round((TOP + line * self.pitch / parts) * PER_MM)
            across[y - 1 : y + 1] = 0.5 if self.ruling == Ruling.SEYES and line % parts else 1
        if parts > 1:
            for x in np.arange(MARGIN % self.pitch, self.width, self.pitch / (2 if parts == 2 else 1)) * PER_MM:
                down[:, round(x) : round(x) + 2] = 1
        shades = np.linspace(self.tint, self.rules, 256).astype(np.uint8)
        page = shades[(255 * np.maximum(across, down)).astype(np.uint8)]
        if self.ruling in (Ruling.LINED, Ruling.SEYES):
            page[:, round(MARGIN * PER_MM) : round(MARGIN * PER_MM) + 3] = (225, 120, 130)
        return page


class Copybook:
    """A page being written on. `page` is RGB, ready for `photograph`."""

    def __init__(self, paper: Stationery, rng: np.random.Generator, pen: Colour | None = None) -> None:
        self.paper, self.page, self._rng = paper, paper.blank(), rng
        self._pen = pen or PENS[rng.integers(len(PENS))]
        self.size = min(paper.pitch * rng.uniform(0.28, 0.36), 4)  # The height of an x.

    def write(
        self,
        ink: np.ndarray,
        row: int,
        x: float,
        x_height: float = X_HEIGHT,
        room: float = 999,
        pen: Colour | None = None,
    ) -> Box:
        """Puts grey ink, whose x is `x_height` pixels tall, on a row. It shrinks to fit in `room`."""
        cover = cover_of(ink)
        mm = min(
            self.size / x_height,
            min(room, self.paper.width - 4 - x) / ink.shape[1],
            1.3 * self.paper.pitch / ink.shape[0],
        )
        baseline = baseline_of(cover) if baseline_of(cover) > 0.4 * len(cover) else 0.9 * len(cover)  # As for a 7.
        free = self.paper.ruling == Ruling.PLAIN
        top = TOP + row * self.paper.pitch - 0.3 + self._rng.normal(0, 0.6 if free else 0.3) - baseline * mm
        slope = self._rng.normal(0, 1 if free else 0.4) / max(ink.shape[1] * mm, 30)
        absorbed = 1 - np.array(pen or self._pen, np.float32) / 255
        write_on(self.page, cover, round(x * PER_MM), round(top * PER_MM), mm * PER_MM, slope, absorbed)
        return Box(x, top, x + ink.shape[1] * mm, top + ink.shape[0] * mm)

    def correct(self, box: Box, right: bool) -> None:
        """The teacher's tick after an answer, or line under it and cross through its end."""
        x, y = box.right, box.bottom - 2
        tick = [[(x + 2, y - 2), (x + 4, y), (x + 10, y - 7)]]
        cross = [[(x - 2, y - 5), (x + 4, y + 1)], [(x + 4, y - 5), (x - 2, y + 1)], [(box.left, y + 1), (x, y + 0.5)]]
        strokes = np.full_like(self.page[: round((y + 3) * PER_MM)][-15 * PER_MM :], 255)
        offset = round((y + 3) * PER_MM) - len(strokes)
        for stroke in tick if right else cross:
            cv2.polylines(
                strokes, [(np.array(stroke) * PER_MM - (0, offset)).astype(np.int32)], False, RED, 4, cv2.LINE_AA
            )
        band = self.page[offset : offset + len(strokes)]
        band[:] = cv2.multiply(band, strokes, scale=1 / 255)


def written_page(
    rows: Sequence[str],
    hand: Hand,
    rng: np.random.Generator,
    paper: Stationery | None = None,
    pen: Colour | None = None,
) -> np.ndarray:
    """A page with this text on its rows, in one hand. A tab starts a second column."""
    book = Copybook(paper or Stationery(), rng, pen)
    for row, text in enumerate(rows):
        for column, part in enumerate(text.split("\t")):
            if part:
                book.write(
                    hand.write(part, rng), row, MARGIN + 3 + column * 0.43 * book.paper.width + rng.uniform(0, 2)
                )
    return book.page

"""A line of writing as it is stored: enough to match it to any worksheet with no image and no model."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, TypedDict

from recognition.books.cutout import Cutout
from recognition.pages.layout import Box
from recognition.pages.legibility import Letter, letters_in
from recognition.reader.reading import CROSSED_OUT, Reading

VERSION = 1


class StoredLine(TypedDict):
    version: int
    box: list[float]
    reading: str
    number: int | None
    doubtful: bool
    column: int
    places: list[float]
    blots: list[list[float]]


@dataclass(frozen=True)
class Line:
    """Positions are fractions of the picture. A number with nothing after it is a line whose reading is empty."""

    box: Box
    reading: Reading  # Without the question's number.
    number: int | None = None
    doubtful: bool = False
    column: int = 0
    places: tuple[float, ...] = ()  # How far across each frame of the reading is.
    blots: tuple[Box, ...] = ()  # The runs of ink, left to right.
    cutout: Cutout | None = field(default=None, compare=False)  # What the reader saw. It is not stored.

    @cached_property
    def letters(self) -> list[Letter]:
        return letters_in(self.reading)

    @cached_property
    def text(self) -> str:
        """Roughly what is written: good for finding a line, not for marking it."""
        return " ".join("".join(letter.char for letter in self.letters).replace(CROSSED_OUT, " ").split())

    @property
    def middle(self) -> float:
        return self.box.middle

    def box_of(self, start: int, stop: int) -> Box:
        """Around the ink of these frames."""
        left, right = self.places[start], self.places[stop - 1]
        inside = [blot for blot in self.blots if left <= (blot.left + blot.right) / 2 <= right]
        crossing = [blot for blot in self.blots if blot.left < right and left < blot.right]
        box = around(inside or crossing or [self.box])
        slack = (self.box.bottom - self.box.top) / 2
        return Box(max(box.left, left - slack), box.top, min(box.right, right + slack), box.bottom)

    def as_dict(self) -> StoredLine:
        return {
            "version": VERSION,
            "box": list(self.box),
            "reading": b64encode(self.reading.to_bytes()).decode(),
            "number": self.number,
            "doubtful": self.doubtful,
            "column": self.column,
            "places": list(self.places),
            "blots": [list(blot) for blot in self.blots],
        }

    @classmethod
    def from_dict(cls, stored: StoredLine) -> Self:
        if stored["version"] != VERSION:
            raise ValueError(f"This line was stored by a newer Penmark (version {stored['version']}).")
        return cls(
            Box(*stored["box"]),
            Reading.from_bytes(b64decode(stored["reading"])),
            stored["number"],
            stored["doubtful"],
            stored["column"],
            tuple(stored["places"]),
            tuple(Box(*blot) for blot in stored["blots"]),
        )


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def on_one_row(one: Box, other: Box) -> bool:
    """Whether the middle of either is within the other's height."""
    return any(b.top < a.middle < b.bottom for a, b in ((one, other), (other, one)))

"""Where everything is on one printed page, in millimetres from its top left corner.

Sheets already handed out depend on every constant here, so a change to one needs a new VERSION.
"""

import re
import zlib
from dataclasses import dataclass
from typing import NamedTuple, Self, TypedDict

VERSION = 1

# A black dot stands just off each end of a writing line. Unlike the pale line, it survives any printer or scanner.
DOT_RADIUS = 0.65
DOT_GAP = 1.8

NAME = 0  # Stands for a question in the area where a child writes their name on an unnamed sheet.

QR_PREFIX = "PM:"
MARKER_SETS = 250


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def pixels(self, scale: float) -> tuple[slice, slice]:
        """The rows and columns that it covers, at so many pixels a millimetre."""
        left, top, right, bottom = (max(round(edge * scale), 0) for edge in self)
        return slice(top, bottom), slice(left, right)

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    @property
    def corners(self) -> list[tuple[float, float]]:
        """Clockwise from the top left."""
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


class Rule(NamedTuple):
    """One printed line to write on."""

    left: float
    right: float
    y: float

    @property
    def dots(self) -> list[tuple[float, float]]:
        return [(self.left - DOT_GAP, self.y), (self.right + DOT_GAP, self.y)]


@dataclass(frozen=True)
class Area:
    """The place for one answer: `box` is the room to write in, under any prompt."""

    question: int
    box: Box
    rules: tuple[Rule, ...]


class StoredArea(TypedDict):
    question: int
    box: list[float]
    rules: list[list[float]]


class StoredLayout(TypedDict):
    version: int
    width: float
    height: float
    markers: list[list[float]]
    printed: list[list[float]]
    answers: list[StoredArea]


@dataclass(frozen=True)
class Layout:
    """All that is needed to scan a page. `markers` go clockwise from the top left; `printed` is never handwriting."""

    width: float
    height: float
    markers: tuple[Box, ...]
    printed: tuple[Box, ...]
    answers: tuple[Area, ...]

    @property
    def rules(self) -> list[Rule]:
        return [rule for area in self.answers for rule in area.rules]

    def as_dict(self) -> StoredLayout:
        return {
            "version": VERSION,
            "width": self.width,
            "height": self.height,
            "markers": [list(box) for box in self.markers],
            "printed": [list(box) for box in self.printed],
            "answers": [
                {"question": area.question, "box": list(area.box), "rules": [list(rule) for rule in area.rules]}
                for area in self.answers
            ],
        }

    @classmethod
    def from_dict(cls, stored: StoredLayout) -> Self:
        if stored["version"] != VERSION:
            raise ValueError(f"This sheet was printed by a newer Penmark (layout version {stored['version']}).")
        return cls(
            stored["width"],
            stored["height"],
            tuple(Box(*box) for box in stored["markers"]),
            tuple(Box(*box) for box in stored["printed"]),
            tuple(
                Area(area["question"], Box(*area["box"]), tuple(Rule(*rule) for rule in area["rules"]))
                for area in stored["answers"]
            ),
        )


def token_in(qr_text: str) -> str | None:
    match = re.fullmatch(QR_PREFIX + "([A-Z0-9]{16})", qr_text)
    return match[1] if match else None


def marker_set(token: str) -> int:
    """Which four markers a page carries. They vary with its token, which tells its corners from a neighbour's.

    A marker's ArUco id is 4 × set + corner. Set 0 is left out, as its markers are almost solid black.
    """
    return 1 + zlib.crc32(token.encode()) % MARKER_SETS

"""What goes on paper, as plain values."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from recognition.reader.rules import Kind


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in millimetres."""
        return (210.0, 297.0) if self is Paper.A4 else (215.9, 279.4)


@dataclass(frozen=True)
class Item:
    id: int
    number: int
    kind: Kind
    prompt: str
    answers: tuple[str, ...]
    points: int


@dataclass(frozen=True)
class Content:
    title: str
    instructions: str
    language: str
    items: Sequence[Item]


@dataclass(frozen=True)
class Stamp:
    """What identifies one page of one copy: the QR code's token, and the short code to type if that fails."""

    token: str
    code: str


@dataclass(frozen=True)
class Copy:
    """One student's sheets, with a stamp for each page. An empty name prints a line to write it on."""

    name: str
    class_name: str
    stamps: Sequence[Stamp]
    items: Sequence[Item] = ()
    """This student's own questions, where they are not the whole worksheet's."""

"""Where the answers and the name go on a blank, as fractions of its picture."""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypedDict

from recognition.pages.layout import Box

VERSION = 1
MOST_REGIONS = 100  # On one page.


class Region(NamedTuple):
    question: int | None  # None until the teacher has saved it.
    box: Box


class StoredRegion(TypedDict):
    question: int | None
    box: list[float]


class StoredRegions(TypedDict):
    version: int
    name: list[float] | None
    answers: list[StoredRegion]


@dataclass(frozen=True)
class Regions:
    answers: tuple[Region, ...] = ()
    name: Box | None = None

    def as_dict(self) -> StoredRegions:
        return {
            "version": VERSION,
            "name": list(self.name) if self.name else None,
            "answers": [{"question": each.question, "box": list(each.box)} for each in self.answers],
        }

    @classmethod
    def from_dict(cls, stored: StoredRegions) -> Self:
        if stored["version"] != VERSION:
            raise ValueError(f"This worksheet was set up by a newer Penmark (regions version {stored['version']}).")
        answers = tuple(Region(each["question"], Box(*each["box"])) for each in stored["answers"])
        return cls(answers, Box(*stored["name"]) if stored["name"] else None)

"""What one practice sheet holds. It is stored, so that what is printed and retested is what the teacher saw."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import models

from worksheets.paper.practice_content import Choice, Sort, Word

VERSION = 1


class Reason(models.TextChoices):
    MISSED = "missed", "Missed"
    DUE = "due", "Due again"
    FRESH = "fresh", "Same pattern"
    STRETCH = "stretch", "Stretch"
    CHOSEN = "chosen", "Your choice"


@dataclass(frozen=True)
class PlannedWord(Word):
    reason: str
    also_right: Sequence[str] = ()
    clue: str = ""
    """The prompt or sentence in which it was first asked."""
    capital_missed: bool = False

    @property
    def reason_label(self) -> str:
        return str(Reason(self.reason).label)


@dataclass(frozen=True)
class Plan:
    pattern: str
    """What the fresh words and the activities teach."""
    level: int
    stretch: bool
    words: Sequence[PlannedWord]
    sort: Sort
    pairs: Sequence[Sequence[str]]
    choices: Sequence[Choice]

    @property
    def own_words(self) -> list[PlannedWord]:
        """Those that were got wrong, as against those from the bank or the teacher."""
        return [word for word in self.words if word.reason in (Reason.MISSED, Reason.DUE)]

    def as_dict(self) -> dict[str, object]:
        return asdict(self) | {"version": VERSION}

    @classmethod
    def from_dict(cls, stored: dict) -> "Plan":
        if stored["version"] > VERSION:
            raise ValueError("This practice sheet was made by a newer release of Penmark.")
        words = [PlannedWord(**word) for word in stored["words"]]
        choices = [Choice(**choice) for choice in stored["choices"]]
        sort = Sort(**stored["sort"])
        return cls(stored["pattern"], stored["level"], stored["stretch"], words, sort, stored["pairs"], choices)

"""The gate's rules. Both models answer the very same items, so only the items on which they differ are evidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Self

from django.template.defaultfilters import pluralize

from gradebook.retraining.models import Version
from gradebook.retraining.samples import ONE_HELD_OUT_IN, Stock

FORMAT = 1
LEAST_TO_TRAIN = 200
LEAST_HELD_OUT, LEAST_STUDENTS = 100, 2
# One-sided. Little evidence is asked before a model is refused, and much before it is called better.
HARM, GAIN = 0.2, 0.05
_Z_GAIN = 1.645


@dataclass(frozen=True)
class Paired:
    """Something bad, counted for the model in use and for the candidate."""

    before: int
    after: int
    out_of: int
    better: int  # The items on which the candidate has less of it.
    worse: int

    @classmethod
    def of(cls, before: Sequence[int], after: Sequence[int], out_of: int | None = None) -> Self:
        changes = [new - old for old, new in zip(before, after, strict=True)]
        better, worse = sum(change < 0 for change in changes), sum(change > 0 for change in changes)
        return cls(sum(before), sum(after), len(changes) if out_of is None else out_of, better, worse)

    @property
    def rose(self) -> bool:
        return sign_test(self.worse, self.better) <= HARM

    @property
    def fell(self) -> bool:
        return self.after < self.before and sign_test(self.better, self.worse) <= GAIN

    @property
    def percents(self) -> tuple[float, float]:
        return 100 * self.before / (self.out_of or 1), 100 * self.after / (self.out_of or 1)


def sign_test(wins: int, losses: int) -> float:
    """The chance of so many wins or more from a fair coin."""
    tosses = wins + losses
    return sum(math.comb(tosses, heads) for heads in range(wins, tosses + 1)) / 2**tosses


@dataclass(frozen=True)
class Comparison:
    samples: int  # Held out, from this many students:
    students: int
    letters: Paired  # Misread in those samples.
    wrong_marks: Paired  # Among their answers.
    review: Paired  # Among all of those students' latest answers, verified or not.
    corrected: Paired  # Synthetic misspellings that were read as the word that was meant.
    let_through: Paired  # Those that were marked right, as a doubtful reading may be too.
    answers_a_class: int  # In a usual assignment.

    def as_dict(self) -> dict[str, object]:
        return {"format": FORMAT} | asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping) -> Self:
        fields: dict = {name: Paired(**each) if isinstance(each, dict) else each for name, each in stored.items()}
        if fields.pop("format") != FORMAT:
            raise ValueError("These figures were stored by a newer Penmark.")
        return cls(**fields)

    @property
    def reads_worse(self) -> bool:
        return self.letters.after > self.letters.before

    @property
    def faults(self) -> list[str]:
        found = {
            "It reads your students' handwriting worse.": self.reads_worse,
            "It corrects more misspellings, which can come of labels that give the key instead of what the child "
            "wrote. Look through the likely wrong labels.": self.corrected.rose,
            "It marks more misspellings as right.": self.let_through.rose,
            "It gives more wrong marks.": self.wrong_marks.rose,
        }
        return [fault for fault, is_there in found.items() if is_there]

    @property
    def needed(self) -> str:
        return shortfall(Stock(LEAST_TO_TRAIN, self.samples, self.students))

    @property
    def gate(self) -> Version.Gate:
        if self.needed:
            return Version.Gate.TOO_LITTLE
        return Version.Gate.REFUSED if self.faults else Version.Gate.PASSED

    @property
    def headline(self) -> str:
        before, after = self.review.percents
        fewer = round((before - after) / 100 * self.answers_a_class)
        if not fewer:
            return "About as many answers to check for each class"
        count, way = abs(fewer), "fewer" if fewer > 0 else "more"
        return f"About {count} {way} answer{pluralize(count)} to check for each class"

    @property
    def more_to_be_sure(self) -> int | None:
        """How many more samples in all would show a lead of this size to be no accident."""
        lead, differing = self.letters.better - self.letters.worse, self.letters.better + self.letters.worse
        if self.letters.fell or lead <= 0:
            return None
        times = max(_Z_GAIN**2 * differing / lead**2 + 2 / lead, 1.1)
        return _roughly((times - 1) * self.samples * ONE_HELD_OUT_IN)


def shortfall(stock: Stock) -> str:
    """What is still needed to train a model and test it fairly, if anything is."""
    to_train, to_test = max(LEAST_TO_TRAIN - stock.to_train, 0), max(LEAST_HELD_OUT - stock.held_out, 0)
    more = max(to_train * ONE_HELD_OUT_IN / (ONE_HELD_OUT_IN - 1), to_test * ONE_HELD_OUT_IN)
    needs = [f"about {_roughly(more)} more samples"] if more else []
    if stock.held_out_students < LEAST_STUDENTS:
        students = (LEAST_STUDENTS - stock.held_out_students) * ONE_HELD_OUT_IN
        needs.append(f"samples from up to {students} more students")
    return f"There is too little so far. Penmark needs {', and '.join(needs)}." if needs else ""


def _roughly(count: float) -> int:
    return 10 * math.ceil(count / 10)

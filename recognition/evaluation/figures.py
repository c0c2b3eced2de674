"""The figures of a set of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from recognition.evaluation.results import Result
from recognition.reader.verdict import Verdict


class Marking(NamedTuple):
    """Shares of all the answers."""

    misspelt_marked_right: float
    right_marked_wrong: float
    review: float

    @property
    def wrong_marks(self) -> float:
        return self.misspelt_marked_right + self.right_marked_wrong


@dataclass(frozen=True)
class Figures:
    count: int
    cer: float  # Edits over the labels' characters.
    wer: float
    exact: float
    wrong_marks: float  # The sum of the next two. All four are shares of every answer.
    misspelt_marked_right: float
    right_marked_wrong: float
    review: float
    misspellings: int  # Samples whose label is not their key.
    read_as_right: int  # Those of them that were read as the key.
    sheets: int
    right_sheets: int  # Those with every sample read exactly.


def marking(is_right: Sequence[bool], verdicts: Sequence[Verdict]) -> Marking:
    """A right answer called blank is marked wrongly too."""
    marks = list(zip(is_right, verdicts, strict=True))
    return Marking(
        share(marks.count((False, Verdict.RIGHT)), len(marks)),
        share(marks.count((True, Verdict.WRONG)) + marks.count((True, Verdict.BLANK)), len(marks)),
        share(verdicts.count(Verdict.REVIEW), len(marks)),
    )


def summarise(results: Sequence[Result]) -> Figures:
    edits = [result.edits for result in results]
    marks = marking([result.deserved == Verdict.RIGHT for result in results], [result.verdict for result in results])
    sheets: dict[tuple[str, str], bool] = {}
    for result, errors in zip(results, edits, strict=True):
        if result.sample.sheet:
            sheet = result.sample.writer, result.sample.sheet
            sheets[sheet] = sheets.get(sheet, True) and not errors
    return Figures(
        count=len(results),
        cer=share(sum(edits), sum(len(result.label_letters) for result in results)),
        wer=share(sum(result.word_edits for result in results), sum(len(result.label_words) for result in results)),
        exact=share(edits.count(0), len(results)),
        wrong_marks=marks.wrong_marks,
        **marks._asdict(),
        misspellings=sum(result.deserved == Verdict.WRONG for result in results),
        read_as_right=sum(result.read_as_right for result in results),
        sheets=len(sheets),
        right_sheets=sum(sheets.values()),
    )


def share(part: float, whole: int) -> float:
    return part / max(whole, 1)

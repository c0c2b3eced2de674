"""What matching is asked, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from recognition.books.line import Line, around
from recognition.pages.layout import Box
from recognition.reader.reading import Reading
from recognition.reader.rules import Rules, tidy, without_accents


class Question(NamedTuple):
    keys: Sequence[str]
    rules: Rules


@dataclass(frozen=True)
class Answer:
    """A skipped answer has no `lines` and an empty reading, and its `box` is where it would have been."""

    lines: tuple[int, ...]  # Indices into the page's lines.
    box: Box
    reading: Reading
    doubtful: bool

    @classmethod
    def on(cls, lines: Sequence[Line], chosen: Sequence[int]) -> Self:
        """All that is written on the chosen lines, as when a teacher points to them."""
        own = [lines[index] for index in chosen]
        reading = Reading.joined(line.reading for line in own)
        written = tuple(chosen) if reading.sizes else ()
        return cls(written, around(line.box for line in own), reading, any(line.doubtful for line in own))


@dataclass(frozen=True)
class Match:
    answers: list[Answer]  # One for each question, in their order.
    fit: float  # From 0 to 1: how like its keys the page is. Of several worksheets, the right one fits best.
    in_doubt: bool  # The layout or the worksheet may be wrong. Every answer is then doubtful too.

    @classmethod
    def of(cls, answers: list[Answer], fit: float, in_doubt: bool) -> Self:
        return cls(
            [replace(answer, doubtful=answer.doubtful or in_doubt) for answer in answers], round(fit, 3), in_doubt
        )


def skeleton(text: str) -> str:
    """The letters and digits alone, which is all that finding an answer goes by."""
    return "".join(filter(str.isalnum, without_accents(tidy(text)).lower()))


def within_picture(box: Box) -> Box:
    """Moved, if it must be, to lie in the picture."""
    width, height = min(box.right - box.left, 1), min(box.bottom - box.top, 1)
    left, top = min(max(box.left, 0), 1 - width), min(max(box.top, 0), 1 - height)
    return Box(*(round(float(edge), 4) for edge in (left, top, left + width, top + height)))

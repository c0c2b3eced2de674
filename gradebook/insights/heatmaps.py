"""Lays counts out as shaded tables, each cell with a number or a sign and a link to the handwriting behind it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from gradebook.insights.evidence import counted_answers
from gradebook.insights.letters import Confusions, WordLetters
from gradebook.insights.rates import Rate, Topic, pooled
from gradebook.marking.models import Outcome
from gradebook.models import Assignment, Student, Work
from gradebook.spelling.edits import bare
from gradebook.templatetags.marks import sign
from worksheets.models import Question

# The highest percentage of each shade but the darkest. One letter for another is far rarer than a wrong word.
STEPS = (0, 10, 25, 50)
LETTER_STEPS = (0, 1, 3, 10)
_OUTCOME_SHADES = {Outcome.RIGHT: "heat-0", Outcome.ACCEPTED: "heat-0", Outcome.NEAR: "heat-2", Outcome.REVIEW: "thin"}
_LOOKS = {each.value: (sign(each), _OUTCOME_SHADES.get(each, "heat-4"), each.label) for each in Outcome}


class Cell(NamedTuple):
    text: str
    shade: str
    meaning: str
    link: str


class Heading(NamedTuple):
    text: str
    link: str = ""


class Row(NamedTuple):
    heading: Heading
    cells: Sequence[Cell | None]
    note: str = ""


@dataclass(frozen=True)
class Heatmap:
    layout: str
    """A class in insights.css."""
    columns: list[Heading]
    rows: list[Row]
    summary: Row | None = None


def _shade(percent: float, steps: Sequence[int]) -> str:
    return f"heat-{bisect_left(steps, percent)}"


def rate_cell(rate: Rate | None, link: str) -> Cell | None:
    """Thin evidence is shown as the bare count that it is."""
    if not rate or not rate.chances:
        return None
    meaning = f"{rate.errors} wrong of {rate.chances}"
    if rate.thin:
        return Cell(f"{rate.errors}/{rate.chances}", "thin", meaning, link)
    percent = max(int(100 * rate.share + 0.5), 1) if rate.errors else 0
    return Cell(str(percent), _shade(percent, STEPS), meaning, link)


def questions_map(assignment: Assignment) -> Heatmap:
    """Students by question numbers. Where students have different questions, as in a retest, cells name the word."""
    questions = {each.pk: each for each in assignment.worksheet.counted_questions()}
    personal = any(each.variant for each in questions.values())
    answers: dict[int, dict[int, tuple[Question, str]]] = defaultdict(dict)
    marks = counted_answers(assignment.works.all()).filter(question__in=questions)
    for work_id, question_id, outcome in marks.values_list("work_id", "question_id", "outcome"):
        answers[questions[question_id].number][work_id] = questions[question_id], outcome
    numbered = {each.number: each for each in questions.values()} if answers else {}

    def cell(work_id: int, number: int, address: str) -> Cell | None:
        if work_id not in answers[number]:
            return None
        question, outcome = answers[number][work_id]
        mark, tone, meaning = _LOOKS[outcome]
        text = f"{mark} {question.keys[0]}" if personal else mark
        return Cell(text, tone, meaning, f"{address}#answer-{work_id}-{question.pk}")

    rows = []
    for work in assignment.works.select_related("student"):
        name = Heading(str(work.student), work.get_absolute_url())
        rows.append(Row(name, [cell(work.pk, number, name.link) for number in numbered], _score_note(work)))
    links = {number: reverse("question", args=[assignment.pk, number]) for number in numbered}
    columns = [Heading(f"{n}" if personal else f"{n}. {each.keys[0]}", links[n]) for n, each in numbered.items()]
    totals = [rate_cell(wrong_rate(outcome for _, outcome in answers[n].values()), links[n]) for n in numbered]
    return Heatmap("worded" if personal else "upright", columns, rows, Row(Heading("% wrong"), totals))


def _score_note(work: Work) -> str:
    if not work.has_score:
        return "Excused" if work.excused else "Not handed in"
    return f"{work.points:g} / {work.out_of}{' so far' * work.provisional}"


def wrong_rate(outcomes: Iterable[str]) -> Rate:
    marked = [each for each in outcomes if each != Outcome.REVIEW]
    return Rate(sum(each not in (Outcome.RIGHT, Outcome.ACCEPTED) for each in marked), len(marked))


def word_cells(word: WordLetters, link: str) -> list[tuple[str, Cell | None]]:
    """`link` is the handwriting page with the start of a query string, here and below."""
    link = f"{link}&{urlencode({'word': word.key})}"
    return [(letter, rate_cell(rate, f"{link}&position={at}")) for at, (letter, rate) in enumerate(word.rates)]


def troubling(rates: dict[Topic, Rate]) -> list[Topic]:
    """The patterns with errors that can be taught, the commonest error first."""
    topics = (topic for topic, rate in rates.items() if rate.errors and topic.teachable)
    return sorted(topics, key=lambda topic: (-rates[topic].errors, topic))


def patterns_map(rates: dict[int, dict[Topic, Rate]], students: Iterable[Student], link: str) -> Heatmap:
    totals = pooled(rates.values())
    topics = troubling(totals)

    def cells(own: dict[Topic, Rate], start: str) -> list[Cell | None]:
        return [rate_cell(own.get(topic), f"{start}&pattern={topic.id}") for topic in topics]

    rows = [
        Row(Heading(str(each), each.get_absolute_url()), cells(rates.get(each.pk, {}), f"{link}&student={each.pk}"))
        for each in students
    ]
    columns = [Heading(topic.pattern.name) for topic in topics]
    return Heatmap("upright", columns, rows, Row(Heading("Whole class"), cells(totals, link)))


def confusions_map(found: Confusions, link: str) -> Heatmap:
    """Cells hold counts, and are shaded by their share of the times that the row's letter was called for."""
    expected, written = (sorted({pair[side] for pair in found.counts}, key=_alphabetical) for side in (0, 1))
    rows = [
        Row(
            Heading(letter_name(wanted) or "extra"),
            [swap_cell(found, wanted, given, link) for given in written],
            str(found.chances[wanted]),
        )
        for wanted in expected
    ]
    return Heatmap("alphabet", [Heading(letter_name(given) or "none") for given in written], rows)


def swap_cell(found: Confusions, expected: str, written: str, link: str) -> Cell | None:
    if not (rate := found.rate(expected, written)).errors:
        return None
    meaning = f"{swap_name(expected, written)}: {rate.errors} of {rate.chances}"
    address = f"{link}&{urlencode({'expected': expected, 'written': written})}"
    return Cell(str(rate.errors), "thin" if rate.thin else _shade(100 * rate.share, LETTER_STEPS), meaning, address)


def letter_name(letter: str) -> str:
    return "space" if letter == " " else letter


def swap_name(expected: str, written: str) -> str:
    wanted, given = f"“{letter_name(expected)}”", f"“{letter_name(written)}”"
    return f"An extra {given}" if not expected else f"{given} for {wanted}" if written else f"{wanted} left out"


def _alphabetical(letter: str) -> tuple[bool, bool, str, str]:
    return bool(letter), not letter.isalpha(), bare(letter), letter

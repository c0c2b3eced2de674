"""Scores over time, work that is still to come, and the words that a student has missed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from gradebook.insights.evidence import word_answers
from gradebook.marking.models import Outcome
from gradebook.marking.queue import DOUBTFUL
from gradebook.models import Work


class Score(NamedTuple):
    percent: float
    provisional: bool

    def __str__(self) -> str:
        return f"{int(self.percent + 0.5)}%{' so far' * self.provisional}"


@dataclass(frozen=True)
class MissedWord:
    key: str
    missed: int
    asked: int
    answer_id: int
    """The latest miss."""
    right_since: bool


def scores(works: QuerySet[Work]) -> dict[int, dict[int, Score]]:
    """By student, then by assignment. Work that is excused or not handed in has no score, and is never a zero.

    Retests are left out: they hold each student's hardest words, and would look like a fall.
    """
    found: dict[int, dict[int, Score]] = defaultdict(dict)
    marked = works.filter(handed_in=True, excused=False, out_of__gt=0, assignment__practices=None).order_by()
    columns = ("student_id", "assignment_id", "points", "out_of", "to_check", "missing")
    for student, assignment, points, out_of, to_check, missing in marked.values_list(*columns):
        found[student][assignment] = Score(100 * points / out_of, bool(to_check or missing))
    return dict(found)


def average(several: Iterable[Score]) -> Score | None:
    if not (listed := list(several)):
        return None
    return Score(fmean(score.percent for score in listed), any(score.provisional for score in listed))


def class_averages(by_student: dict[int, dict[int, Score]]) -> dict[int, Score]:
    """By assignment, over the students who have a score for it."""
    gathered: dict[int, list[Score]] = defaultdict(list)
    for own in by_student.values():
        for assignment, score in own.items():
            gathered[assignment].append(score)
    return {assignment: mean for assignment, several in gathered.items() if (mean := average(several))}


def not_handed_in(works: QuerySet[Work]) -> dict[int, list[tuple[int, int]]]:
    """By assignment, the ids of each work and its student, in the order of their names."""
    waiting: dict[int, list[tuple[int, int]]] = defaultdict(list)
    due = works.filter(handed_in=False, excused=False, student__has_left=False)
    for assignment, work, student in due.values_list("assignment_id", "pk", "student_id"):
        waiting[assignment].append((work, student))
    return dict(waiting)


def missed_words(works: QuerySet[Work]) -> list[MissedWord]:
    """Those not yet put right come first, then the most often missed, then the latest."""
    history: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    marked = word_answers(works).exclude(DOUBTFUL).order_by("-work__assignment__date", "-work_id", "question__number")
    for answer_id, key, outcome in marked.values_list("pk", "key", "outcome"):
        history[key].append((answer_id, outcome in (Outcome.RIGHT, Outcome.ACCEPTED)))
    words = [
        MissedWord(key, len(misses), len(tries), misses[0], right_since=tries[0][1])
        for key, tries in history.items()
        if (misses := [answer_id for answer_id, right in tries if not right])
    ]
    return sorted(words, key=lambda word: (word.right_since, -word.missed))

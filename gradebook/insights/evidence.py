"""The answers that the dashboards may count, and those that they must leave out."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from gradebook.marking.models import Outcome
from gradebook.marking.queue import DOUBTFUL, UNSURE_LETTERS
from gradebook.models import Answer, Work
from recognition.reader.rules import Kind


class Miss(NamedTuple):
    """An answer that is known to differ from its key."""

    answer_id: int
    key: str
    letters: str
    patterns: tuple[str, ...]


class Script(NamedTuple):
    """The words of one work whose letters are sure or confirmed."""

    student_id: int
    day: date
    language: str
    variety: str
    forgive_reversals: bool
    right: dict[int, str]
    """Keys, by answer."""
    misses: list[Miss]

    def all_keys(self) -> list[str]:
        return [*self.right.values(), *(miss.key for miss in self.misses)]


@dataclass(frozen=True)
class LeftOut:
    """One assignment's answers whose letters are not known."""

    assignment_id: int
    title: str
    doubtful: int
    unsure_letters: int
    total: int

    @property
    def unreadable(self) -> int:
        """Those that no queue can settle: illegible, or marked without a word of what is written."""
        return self.total - self.doubtful - self.unsure_letters


def _counted(works: QuerySet[Work]) -> QuerySet[Work]:
    """Each once, however the caller's query is joined or sliced."""
    return Work.objects.filter(pk__in=works, excused=False).order_by()


def counted_answers(works: QuerySet[Work]) -> QuerySet[Answer]:
    return Answer.objects.filter(work__in=_counted(works), question__left_out=False)


def word_answers(works: QuerySet[Work]) -> QuerySet[Answer]:
    return counted_answers(works).exclude(question__kind=Kind.NUMBER)


def known_answers(works: QuerySet[Work]) -> QuerySet[Answer]:
    return word_answers(works).filter(letters__isnull=False).exclude(DOUBTFUL)


def scripts(works: QuerySet[Work]) -> list[Script]:
    # A year holds tens of thousands of right answers, of which only the key is needed.
    right: dict[int, dict[int, str]] = defaultdict(dict)
    misses: dict[int, list[Miss]] = defaultdict(list)
    known = known_answers(works)
    for work_id, answer_id, key in known.filter(letters=F("key")).values_list("work_id", "pk", "key"):
        right[work_id][answer_id] = key
    # Few lists of patterns are different, so each is decoded once.
    decoded = cache(lambda text: tuple(json.loads(text)))
    wrong = known.exclude(letters=F("key")).values_list(
        "work_id", "pk", "key", "letters", Cast("patterns", TextField())
    )
    for work_id, answer_id, key, letters, patterns in wrong:
        misses[work_id].append(Miss(answer_id, key, letters or "", decoded(patterns)))
    settings = _counted(works).values_list(
        "pk",
        "student_id",
        "assignment__date",
        "assignment__worksheet__language",
        "assignment__school_class__variety",
        "student__forgive_reversals",
    )
    return [Script._make((*row, right[pk], misses[pk])) for pk, *row in settings if pk in right or pk in misses]


def left_out(works: QuerySet[Work]) -> list[LeftOut]:
    """The newest first. A blank is not counted: it has no letters to know."""
    unknown = word_answers(works).filter(Q(letters=None) | DOUBTFUL).exclude(outcome=Outcome.BLANK)
    rows = (
        unknown.values_list("work__assignment", "work__assignment__worksheet__title")
        .annotate(doubtful=Count("pk", filter=DOUBTFUL), unsure=Count("pk", filter=UNSURE_LETTERS), total=Count("pk"))
        .order_by("-work__assignment__date", "-work__assignment_id")
    )
    return [LeftOut(*row) for row in rows]

"""The review queue: question by question, with like readings together."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Count, Q, QuerySet
from django.urls import reverse

from gradebook.marking.models import Answer, Outcome
from gradebook.models import Assignment
from recognition.reader.rules import comparable

UNDECIDED = Q(verified_text=None, ruling="", credit=None)
# Surely wrong, so it counts in the score; but its letters tell nothing until someone confirms them.
UNSURE_LETTERS = Q(outcome__in=[Outcome.WRONG, Outcome.NEAR], letters=None, page__isnull=False)
DOUBTFUL = Q(outcome=Outcome.REVIEW)
# Automatic marks, picked at random, that a person has since looked at; and of those, the ones that were wrong.
SPOT_CHECKED = Q(spot_check=True) & ~Q(verified_text=None, ruling="") & ~Q(verdict=Outcome.REVIEW)
MISMARKED = Q(verdict=Outcome.RIGHT) ^ Q(outcome=Outcome.RIGHT)


class Item(TypedDict):
    id: int
    version: int
    student: str
    read: str
    options: list[str]
    crop: str
    page: str
    box: list[float] | None


class Group(TypedDict):
    question: int
    number: int
    prompt: str
    keys: list[str]
    items: list[Item]


def answers_in(assignment: Assignment) -> QuerySet[Answer]:
    return Answer.objects.filter(work__assignment=assignment, work__excused=False, question__left_out=False)


def waiting(assignment: Assignment, letters: bool) -> QuerySet[Answer]:
    """Spot checks come with the doubtful answers, and nothing on the page tells the two apart."""
    return answers_in(assignment).filter(UNSURE_LETTERS if letters else DOUBTFUL | Q(UNDECIDED, spot_check=True))


def groups(assignment: Assignment, letters: bool) -> list[Group]:
    alike: dict[tuple[tuple[int, int], str], list[Answer]] = defaultdict(list)
    for answer in waiting(assignment, letters).select_related("question", "work__student").order_by("pk"):
        rules = assignment.worksheet.rules(answer.question.kind)
        alike[(answer.question.variant, answer.question.number), comparable(answer.text, rules)].append(answer)
    ordered = sorted(alike.items(), key=lambda group: (group[0][0], -len(group[1]), group[0][1]))
    return [_group(answers) for _, answers in ordered]


def _group(answers: list[Answer]) -> Group:
    question = answers[0].question
    items = list(map(_item, answers))
    return Group(question=question.pk, number=question.number, prompt=question.prompt, keys=question.keys, items=items)


def _item(answer: Answer) -> Item:
    return Item(
        id=answer.pk,
        version=answer.version,
        student=str(answer.work.student),
        read=answer.text,
        options=answer.other_readings,
        crop=reverse("handwriting", args=[answer.pk]) if answer.box else "",
        page=reverse("picture", args=[answer.page_id]) if answer.box else "",
        box=answer.box,
    )


def spot_check_record(answers: QuerySet[Answer]) -> tuple[int, int]:
    """How many random automatic marks a person has looked at, and how many of those were wrong marks."""
    counts = answers.filter(SPOT_CHECKED).aggregate(seen=Count("pk"), wrong=Count("pk", filter=MISMARKED))
    return counts["seen"], counts["wrong"]

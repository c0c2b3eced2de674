"""An address for every page in the URLconf, filled in from one class."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse

from gradebook.feedback.cards import card_for
from gradebook.models import Answer, SchoolClass, Student, Work

SKIPPED = {
    "setup": "It is shown only while there is no teacher.",
    "upload": "It only redirects to a new batch.",
}
# A page is timed once for each query string: as it opens, and at its largest.
QUERIES = {
    "review": ["", "?letters"],
    "student": ["", "?since="],
    "pattern-heatmap": ["", "?since="],
    "letter-heatmap": ["", "?since="],
    "evidence": ["?pattern=short-vowel", "?pattern=short-vowel&since=", "?expected=e&written=&since="],
}
# These are also timed for a retest, where every student has different questions.
FOR_RETESTS = {"assignment", "edit-worksheet", "question", "review", "question-heatmap", "word-heatmap", "read-out"}


class Visit(NamedTuple):
    name: str
    address: str
    client: Client


def visits(school_class: SchoolClass) -> list[Visit]:
    """To the weakest student's latest test, and retest. Raises LookupError for an address that it cannot fill in."""
    practice = school_class.practices.get()
    work = school_class.assignments.filter(practices=None)[0].works.all()[0]
    page = work.pages.get()
    teacher, student = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    teacher.force_login(school_class.teachers.get())
    student.post(reverse("student-sign-in"), {"token": card_for(work.student).token})
    ids = {
        "classes": school_class.pk,
        "students": work.student_id,
        "practice": practice.pk,
        "pages": page.pk,
        "answers": _answer_to_practise(work.student, student),
        "number": 1,
        "blank_pk": work.assignment.worksheet.blanks.get().pk,
        "key": page.upload.batch,
    }
    of_test, of_retest = _ids_of(work), _ids_of(practice.retests.get().works.get(student=work.student))
    found = []
    for name, route in _routes(get_resolver().url_patterns):
        if name in SKIPPED:
            continue
        # A `pk` is named by the part of the path before it.
        wanted = {id: before if id == "pk" else id for before, id in re.findall(r"(?:([\w-]+)/)?<\w+:(\w+)>", route)}
        if not set(wanted.values()) <= {*ids, *of_test}:
            raise LookupError(f"Give {name} ({route}) an address in {__name__}, or a reason in SKIPPED.")
        client = student if route.startswith("me/") else teacher
        test, retest = (
            reverse(name, kwargs={id: (ids | own)[kind] for id, kind in wanted.items()}) for own in (of_test, of_retest)
        )
        found += [Visit(name + query, test + query, client) for query in QUERIES.get(name, [""])]
        if name in FOR_RETESTS:
            found.append(Visit(f"{name}, retest", retest, client))
    return found


def _ids_of(work: Work) -> dict[str, object]:
    return {
        "worksheets": work.assignment.worksheet_id,
        "assignments": work.assignment_id,
        "work": work.pk,
        "question_id": work.questions()[0].pk,
    }


def _routes(patterns: Iterable[URLPattern | URLResolver], start: str = "") -> Iterator[tuple[str, str]]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, f"{start}{each.pattern}")
        else:
            yield str(each.name), f"{start}{each.pattern}"


def _answer_to_practise(student: Student, client: Client) -> int:
    """One that has every exercise."""
    missed = Answer.objects.filter(work__student=student, outcome="wrong").order_by("-pk").values_list("pk", flat=True)
    return next(pk for pk in missed if client.get(reverse("my-listening", args=[pk])).status_code == 200)

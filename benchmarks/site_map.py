"""An address for every page in the URLconf, filled in from one class."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from gradebook.feedback.cards import card_for
from gradebook.models import Answer, SchoolClass, Student, Work

SKIPPED = {
    "setup": "It is shown only while there is no teacher.",
    "upload": "It only redirects to a new batch.",
    "set-password": "It is shown only to someone with a link.",
}
# The API takes no session, and the rest need a trained model, its samples or a token.
LEFT_OUT = ("api/v1/", "reader/versions/", "reader/runs/", "reader/promotions/", "reader/samples/<", "account/tokens/<")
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
    work = weakest_work(school_class)
    teacher, student = Client(SERVER_NAME="localhost"), signed_in_student(work.student)
    teacher.force_login(school_class.teachers.get())
    ids = ids_around(work, student)
    of_retest = _ids_of(school_class.practices.get().retests.get().works.get(student=work.student))
    found = []
    for name, route in routes():
        if name in SKIPPED or route.startswith(LEFT_OUT):
            continue
        client = student if route.startswith("me/") else teacher
        found += [Visit(name + query, address(route, ids) + query, client) for query in QUERIES.get(name, [""])]
        if name in FOR_RETESTS:
            found.append(Visit(f"{name}, retest", address(route, ids | of_retest), client))
    return found


def weakest_work(school_class: SchoolClass) -> Work:
    return school_class.assignments.filter(practices=None)[0].works.all()[0]


def signed_in_student(student: Student) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.post(reverse("student-sign-in"), {"token": card_for(student).token})
    return client


def ids_around(work: Work, student: Client) -> dict[str, object]:
    """By a route's name for it or, for a `pk`, by the part of the path before it."""
    school_class, page = work.student.school_class, work.pages.get()
    teacher = school_class.teachers.get()
    return _ids_of(work) | {
        "classes": school_class.pk,
        "students": work.student_id,
        "teachers": teacher.pk,
        "teacher_id": teacher.pk,
        "practice": school_class.practices.get().pk,
        "pages": page.pk,
        "answers": _answer_to_practise(work.student, student),
        "number": 1,
        "blank_pk": work.assignment.worksheet.blanks.get().pk,
        "key": page.upload.batch,
    }


def address(route: str, ids: Mapping[str, object]) -> str:
    def filled(place: re.Match[str]) -> str:
        kind = route[: place.start()].rstrip("/").rpartition("/")[2] if place[1] == "pk" else place[1]
        if kind not in ids:
            raise LookupError(f"Give {kind} ({route}) an id in {__name__}, or the route a reason in SKIPPED.")
        return str(ids[kind])

    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", filled, route)


def _ids_of(work: Work) -> dict[str, object]:
    return {
        "worksheets": work.assignment.worksheet_id,
        "assignments": work.assignment_id,
        "work": work.pk,
        "question_id": work.questions()[0].pk,
    }


def routes(under: URLResolver | None = None, start: str = "") -> Iterator[tuple[str, str]]:
    """Every route's name and path."""
    for each in (under or get_resolver()).url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each, f"{start}{each.pattern}")
        else:
            yield str(each.name), f"{start}{each.pattern}"


def _answer_to_practise(student: Student, client: Client) -> int:
    """One that has every exercise."""
    missed = Answer.objects.filter(work__student=student, outcome="wrong").order_by("-pk").values_list("pk", flat=True)
    return next(pk for pk in missed if client.get(reverse("my-listening", args=[pk])).status_code == 200)

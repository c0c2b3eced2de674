"""An address for every page in the URLconf, filled in from one class."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse

from gradebook.feedback.cards import card_for
from gradebook.models import Answer, SchoolClass, Student

SKIPPED = {
    "setup": "It is shown only while there is no teacher.",
    "upload": "It only redirects to a new batch.",
}
# A page is timed once for each query string: as it opens, and at its largest.
QUERIES = {
    "review": ["", "letters"],
    "student": ["", "since="],
    "pattern-heatmap": ["", "since="],
    "letter-heatmap": ["", "since="],
    "evidence": ["pattern=short-vowel", "pattern=short-vowel&since=", "expected=e&written=&since="],
}


class Visit(NamedTuple):
    name: str
    address: str
    client: Client


def visits(school_class: SchoolClass) -> list[Visit]:
    """To the latest test and the weakest student. Raises LookupError for an address that it cannot fill in."""
    assignment = school_class.assignments.all()[0]
    work = assignment.works.all()[0]
    page = work.pages.get()
    teacher, student = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    teacher.force_login(school_class.teachers.get())
    student.post(reverse("student-sign-in"), {"token": card_for(work.student).token})
    pks = {
        "classes": school_class.pk,
        "students": work.student_id,
        "worksheets": assignment.worksheet_id,
        "assignments": assignment.pk,
        "work": work.pk,
        "pages": page.pk,
        "answers": _answer_to_practise(work.student, student),
    }
    others = {"number": 1, "question_id": work.questions()[0].pk, "key": page.upload.batch}
    found = []
    for name, route in _routes(get_resolver().url_patterns):
        if name in SKIPPED:
            continue
        try:
            ids = {
                id: pks[folder] if id == "pk" else others[id]
                for folder, id in re.findall(r"([\w-]+)/<\w+:(\w+)>", route)
            }
        except KeyError as error:
            raise LookupError(f"Give {name} ({route}) an address in {__name__}, or a reason in SKIPPED.") from error
        for query in QUERIES.get(name, [""]):
            ending = f"?{query}" if query else ""
            client = student if route.startswith("me/") else teacher
            found.append(Visit(name + ending, reverse(name, kwargs=ids) + ending, client))
    return found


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

"""Setting a test, and every PDF."""

import re

from django.utils import timezone

from benchmarks.growth.desk import STUDENTS, Desk, marked_class, new_class, sentences, text_of, vocabulary
from benchmarks.growth.marking import latest_test
from benchmarks.growth.trials import API, PAGES, Trial, case, expect
from gradebook.assigning.giving import assign
from gradebook.models import Assignment, SchoolClass
from gradebook.roster.enrolling import enrol
from worksheets.forms import NewWorksheetForm
from worksheets.models import Question, Worksheet

SETTINGS = {"title": "A test", "language": "en", "punctuation": "ignored"}


def set_test(school_class: SchoolClass, students: int, kind: str, lines: list[str]) -> Assignment:
    pupils = enrol(school_class, [f"Student {number:03}" for number in range(students)])
    worksheet = Worksheet(owner=school_class.teachers.get())
    form = NewWorksheetForm({**SETTINGS, "kind": kind, "words": "\n".join(lines)}, instance=worksheet)
    expect(form.errors.as_text(), "")
    return assign(form.create(), school_class, pupils, timezone.localdate())


def _students_in(pdf: bytes) -> int:
    return len(set(re.findall(r"Student \d+", text_of(pdf))))


@case(10, "sentences", PAGES, API)
def new_worksheet(trial: Trial) -> None:
    desk = Desk(trial, new_class())
    fields = {**SETTINGS, "kind": "sentence", "words": "\n".join(sentences(trial.size, 12))}
    with trial.timed():
        if desk.is_api:
            desk.call("post", "worksheets", fields)
        else:
            desk.form("worksheets/new/", {**fields, "date": timezone.localdate()})
    expect(Question.objects.count(), trial.size)


def _print_sheets(trial: Trial, students: int, kind: str, lines: list[str]) -> None:
    desk = Desk(trial, school_class := new_class())
    test = set_test(school_class, students, kind, lines)
    with trial.timed():
        pdf = desk.get(f"assignments/{test.pk}/sheets.pdf")
    expect(_students_in(pdf), students)


@case(STUDENTS, "students", PAGES, API)
def print_sheets(trial: Trial) -> None:
    _print_sheets(trial, trial.size, "spelling", vocabulary()[:20])


@case(10, "sentences, for 30 students", PAGES, API)
def print_long_sheets(trial: Trial) -> None:
    _print_sheets(trial, STUDENTS, "sentence", sentences(trial.size, 12))


@case(STUDENTS, "students", PAGES, API)
def slips(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    test = latest_test(school_class)
    with trial.timed():
        pdf = desk.get(f"assignments/{test.pk}/slips.pdf")
    expect(_students_in(pdf), test.works.filter(handed_in=True).count())


def _print_for_class(trial: Trial, name: str) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    with trial.timed():
        pdf = desk.get(f"classes/{school_class.pk}/{name}.pdf")
    expect(_students_in(pdf), trial.size)


@case(STUDENTS, "students", PAGES)
def reports(trial: Trial) -> None:
    _print_for_class(trial, "reports")


@case(STUDENTS, "students", PAGES)
def cards(trial: Trial) -> None:
    _print_for_class(trial, "cards")


@case(STUDENTS, "students", PAGES, API)
def practice(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    with trial.timed():
        if desk.is_api:
            address = f"practices/{desk.call('post', 'practices', {'school_class': school_class.pk})['id']}"
        else:
            desk.form(f"classes/{school_class.pk}/practice/", {"mode": "student", "language": "en"})
            desk.get((address := f"practice/{school_class.practices.latest('pk').pk}") + "/")
        pdf = desk.get(f"{address}/sheets.pdf")
    expect(_students_in(pdf), trial.size)

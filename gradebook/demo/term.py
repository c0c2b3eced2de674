"""The sample class and its term of tests, with nothing marked yet."""

import tomllib
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from gradebook.assigning.giving import assign
from gradebook.feedback.cards import card_for
from gradebook.models import Card, SchoolClass
from gradebook.roster.enrolling import enrol
from worksheets.models import Question, Worksheet

USERNAME = "demo"
TERM = tomllib.loads((files(__package__) / "term.toml").read_text(encoding="utf-8"))


def misspellings(title: str) -> dict[str, list[str]]:
    return {word: slips for word, *slips in map(str.split, TERM["tests"][title].split(";"))}


def pile_path() -> Path:
    return settings.PENMARK_DATA / "unmarked-photos.zip"


@transaction.atomic
def make_term(password: str) -> Card:
    """Returns one student's sign-in card."""
    teacher = User.objects.create_superuser(USERNAME, password=password)
    school_class = SchoolClass.objects.create(name="Sample class")
    school_class.teachers.add(teacher)
    students = enrol(school_class, TERM["students"])
    for week, title in enumerate(TERM["tests"], 1):
        worksheet = Worksheet.objects.create(
            owner=teacher, title=title, instructions="A sample page. The handwriting on it is synthetic."
        )
        Question.objects.bulk_create(
            Question(worksheet=worksheet, number=number, keys=[word])
            for number, word in enumerate(misspellings(title), 1)
        )
        assign(worksheet, school_class, students, timezone.localdate() - timedelta(weeks=len(TERM["tests"]) - week))
    school_class.assignments.filter(date__lt=timezone.localdate()).update(released=True)
    return card_for(students[4])

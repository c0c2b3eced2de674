"""Builds what a teacher would have, through the product's own functions and its real reader."""

from datetime import date
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client

from gradebook.assigning.giving import assign
from gradebook.demo.writing import photos_of
from gradebook.intake.receiving import receive
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.marking.decisions import Decision, decide, enter_mark
from gradebook.marking.models import Action
from gradebook.models import SchoolClass
from gradebook.roster.enrolling import enrol
from worksheets.forms import NewWorksheetForm
from worksheets.models import Worksheet

CLEAR_HAND = 3
DAY = date(2026, 9, 18)


def make_teacher(name="rivera"):
    return User.objects.create_user(name, password="chalk-and-talk", is_superuser=not User.objects.exists())


def signed_in(teacher):
    client = Client()
    client.force_login(teacher)
    return client


def make_class(teacher, names=("Ada", "Ben", "Cy"), name="Year 3", **options):
    school_class = SchoolClass.objects.create(name=name, **options)
    school_class.teachers.add(teacher)
    enrol(school_class, names)
    return school_class


def worksheet_data(words, **options):
    defaults = {"title": "Spellings", "kind": "spelling", "language": "en", "punctuation": "in-words"}
    return defaults | {"accents_count": True, "words": words} | options


def make_worksheet(teacher, words="knee\nrabbit\nfriend", **options):
    form = NewWorksheetForm(worksheet_data(words, **options), instance=Worksheet(owner=teacher))
    assert form.is_valid(), form.errors
    return form.create()


def give(school_class, words="knee\nrabbit\nfriend", day=DAY, **options):
    worksheet = make_worksheet(school_class.teachers.first(), words, **options)
    return assign(worksheet, school_class, school_class.current_students(), day)


def photos(work, texts, seed=0):
    """Synthetic photos of the student's sheets, with `texts` written in the questions' order."""
    written = dict(zip((question.pk for question in work.questions()), texts, strict=True))
    return photos_of(work, written, CLEAR_HAND, seed)


def upload(teacher, data, name="photo.jpg"):
    """Uploads a file and runs the worker's task. The pages that came of it."""
    batch = uuid4()
    receive(teacher, batch, name, ContentFile(data))
    mark_waiting_pages()
    return [page for each in teacher.uploads.filter(batch=batch).order_by("pk") for page in each.pages.all()]


def hand_in(work, texts, seed=0):
    """Writes, photographs, uploads and marks. The student's answers, in order."""
    for photo in photos(work, texts, seed):
        upload(teacher_of(work), photo)
    return answers_of(work)


def type_in(work, texts):
    """Quicker than `hand_in`: the teacher types what is written, with no photo."""
    for question, text in zip(work.questions(), texts, strict=True):
        enter_mark(teacher_of(work), work, question, Decision(Action.TEXT if text else Action.BLANK, text))
    return answers_of(work)


def say(answer, action, text="", teacher=None):
    answer.refresh_from_db()
    result = decide(teacher or teacher_of(answer.work), {answer.pk: answer.version}, Decision(Action(action), text))
    answer.refresh_from_db()
    return result


def answers_of(work):
    work.refresh_from_db()
    return list(work.answers.order_by("question__number"))


def teacher_of(work):
    return work.assignment.school_class.teachers.first()


def sign_in_browser(page, live_server, teacher):
    cookie = signed_in(teacher).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])

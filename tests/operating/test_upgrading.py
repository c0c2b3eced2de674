from importlib import import_module

from django.apps import apps

from gradebook.assigning.giving import copy_worksheet
from tests.classroom import make_worksheet, say, type_in
from worksheets.models import Question


def test_a_misspelling_that_was_let_pass_under_the_first_release_is_still_never_taught(work, teacher):
    say(type_in(work, ["knee", "rabit", "friend"])[1], "accept-all", "rabit")
    copy_worksheet(work.assignment.worksheet, teacher)
    make_worksheet(teacher, "colour / color")
    Question.objects.update(let_pass=[])
    import_module("worksheets.migrations.0002_spellings_let_pass").note_spellings_let_pass(apps, None)
    several = [question.own_keys for question in Question.objects.order_by("pk") if question.keys[1:]]
    assert several == [["rabbit"], ["rabbit"], ["colour", "color"]]

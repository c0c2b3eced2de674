"""Walks the URLconf, so that a route added later is tried too."""

from itertools import product

import pytest
from django.apps import apps
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.urls.converters import IntConverter

from gradebook.feedback.cards import card_for
from gradebook.models import Answer, Upload, Work
from tests import classroom
from tests.feedback.students import release

OPEN_TO_ALL = {"setup", "sign-in", "student-sign-in", "phone"}
WAYS_OUT = {"sign-out", "student-sign-out"}
SECRETS = ("Ben", "Bravo", "Held back", "Not yet", "zebra")


def routes(patterns=None):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        yield from routes(each.url_patterns) if isinstance(each, URLResolver) else [each]


def addresses(route, ids):
    """With each id in turn in every place that takes a number."""
    kinds, batch = route.pattern.converters, Upload.objects.first().batch
    values = [{name: pk if isinstance(kind, IntConverter) else batch for name, kind in kinds.items()} for pk in ids]
    return {reverse(route.name, kwargs=each) for each in values}


def everything_stored():
    models = [*apps.get_app_config("gradebook").get_models(), *apps.get_app_config("worksheets").get_models()]
    return {model: list(model.objects.order_by("pk").values()) for model in models}


@pytest.fixture
def hidden(work, school_class):
    """Ben's released work and Ada's unreleased work, each with a photo, a comment and a missed word."""
    bens = classroom.give(school_class, "bat\nzebra").works.get(student__name="Ben")
    held_back = classroom.give(school_class, "bat\nzebra", title="Held back").works.get(student=work.student)
    for each, comment in ((bens, "Bravo"), (held_back, "Not yet")):
        classroom.say(classroom.hand_in(each, ["pat", "zebra"])[0], "text", "pat")
        Work.objects.filter(pk=each.pk).update(comment=comment)
    release(bens.assignment)
    card_for(bens.student)
    return bens, held_back


def test_a_student_reaches_nothing_of_anothers_nor_of_their_own_unreleased_work_by_any_url(hidden, work, ada):
    before = everything_stored()
    ids = {row["id"] for rows in before.values() for row in rows if "id" in row}
    for route in (each for each in routes() if each.name not in WAYS_OUT):
        for address, method in product(addresses(route, ids), ("get", "post")):
            # Trying to sign in would end Ada's session, and with it the walk.
            visitor = Client() if (route.name, method) == ("student-sign-in", "post") else ada
            response = getattr(visitor, method)(address)
            if route.name in OPEN_TO_ALL or route.name == "me":
                assert not any(secret in response.text.replace(token_in(response), "") for secret in SECRETS), address
            elif response.status_code == 302:
                assert response.url.startswith("/sign-in/?next="), address
            else:
                assert response.status_code in (401, 403, 404, 405), address
    assert everything_stored() == before
    assert "Ada" in ada.get("/me/").text

    # The walk did try real addresses: release is all that stood between Ada and her own.
    held_back = hidden[1]
    release(held_back.assignment)
    own = [each for each in routes() if str(each.pattern).startswith("me/") and each.pattern.converters]
    opened = {address for route in own for address in addresses(route, ids) if ada.get(address).status_code == 200}
    bat, zebra = (
        f"/me/answers/{pk}/" for pk in Answer.objects.filter(work=held_back).order_by("pk").values_list("pk", flat=True)
    )
    assert opened == {f"/me/work/{held_back.pk}/", f"{zebra}handwriting.jpg"} | {
        bat + end for end in ("handwriting.jpg", "try/", "listen/")
    }


def token_in(response):
    """It is random, and so might spell a name."""
    return str(response.context["csrf_token"]) if response.context else ""


def test_strangers_and_teachers_get_no_students_page(returned, web):
    for visitor in (Client(), web):
        assert visitor.get(f"/me/work/{returned.pk}/").url == "/me/sign-in/"


def test_only_a_classs_own_teachers_release_comment_print_and_cancel(returned, web):
    card_for(returned.student)
    colleague, outsider = (classroom.make_teacher(name) for name in ("colleague", "outsider"))
    returned.student.school_class.teachers.add(colleague)
    ids = {"assignments": returned.assignment_id, "work": returned.pk, "students": returned.student_id}
    ids["classes"] = returned.student.school_class_id
    own = [each for each in routes() if each.callback.__module__ == "gradebook.feedback.teacher_views"]
    assert len(own) == 10
    for visitor, allowed in (
        (classroom.signed_in(outsider), False),
        (classroom.signed_in(colleague), True),
        (web, True),
    ):
        for route in own:
            address = reverse(route.name, args=[ids[str(route.pattern).partition("/")[0]]])
            assert visitor.post(address).status_code in ((200, 302) if allowed else (404,)), address

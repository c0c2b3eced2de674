"""Tries every record's id on every student's route. tests/accounts walks all the other routes."""

from itertools import product

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from gradebook.feedback.cards import card_for
from gradebook.feedback.urls import urlpatterns
from gradebook.models import Answer, Work
from tests import classroom
from tests.feedback.students import release

SECRETS = ("Ben", "Bravo", "Held back", "Not yet", "zebra")


def students_routes():
    return [each for each in urlpatterns if str(each.pattern).startswith("me/")]


def addresses(route, ids):
    return {reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, pk)) for pk in ids}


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
    for route in (each for each in students_routes() if each.name != "student-sign-out"):
        for address, method in product(addresses(route, ids), ("get", "post")):
            # Trying to sign in would end Ada's session, and with it the walk.
            visitor = Client() if (route.name, method) == ("student-sign-in", "post") else ada
            response = getattr(visitor, method)(address)
            if route.name in ("me", "student-sign-in"):
                assert not any(secret in response.text.replace(token_in(response), "") for secret in SECRETS), address
            else:
                assert response.status_code == 404, address
    assert everything_stored() == before
    assert "Ada" in ada.get("/me/").text

    # The walk did try real addresses: release is all that stood between Ada and her own.
    held_back = hidden[1]
    release(held_back.assignment)
    own = [each for each in students_routes() if each.pattern.converters]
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

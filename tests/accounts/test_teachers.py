from datetime import datetime, timedelta
from uuid import uuid4

import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from gradebook.api.models import Token
from gradebook.capture import phones
from penmark.cli import main
from tests import classroom

OLD, NEW = "chalk-and-talk", "purple-register"


def use(link, password=NEW):
    browser = Client()
    form = browser.get(link, follow=True)
    if "no longer works" not in form.text:
        browser.post(form.request["PATH_INFO"], {"new_password1": password, "new_password2": password})
    return browser


def is_in(browser):
    return browser.get("/").status_code == 200


def sign_in(name, password, **request):
    return Client().post("/sign-in/", {"username": name, "password": password}, **request).status_code


def change(admin, teacher, choice):
    return admin.post(f"/teachers/{teacher.pk}/change/", {"choice": choice}, follow=True)


@pytest.fixture
def okoye(teacher):
    return classroom.make_teacher("okoye")


@pytest.fixture
def link(web):
    return web.post("/teachers/", {"username": "okoye"}).context["link"]


def test_an_invitation_lets_one_person_in_once(link):
    assert not is_in(use(link, "short"))
    assert is_in(use(link))
    assert not is_in(use(link, "someone-elses"))
    assert (sign_in("okoye", NEW), User.objects.get(username="okoye").is_superuser) == (302, False)


def test_an_invitation_runs_out_after_three_days(link, monkeypatch):
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(days=3, minutes=1))
    assert not is_in(use(link))


def test_a_new_link_cancels_the_last_and_deactivating_cancels_any_for_good(link, web):
    invited = User.objects.get(username="okoye")
    second = change(web, invited, "link").context["link"]
    assert not is_in(use(link))
    change(web, invited, "deactivate")
    change(web, invited, "reactivate")
    assert not is_in(use(second))


def test_a_link_carries_the_address_that_other_devices_use(web, settings):
    settings.PENMARK_URL = "https://penmark.school.example"
    assert "https://penmark.school.example/password/" in web.post("/teachers/", {"username": "okoye"}).text


def test_two_teachers_cannot_have_usernames_that_differ_only_in_capitals(web):
    assert "already a teacher with that username" in web.post("/teachers/", {"username": "RIVERA"}).text


@pytest.mark.parametrize("choices", [["deactivate"], ["deactivate", "reactivate"], ["link"]])
def test_sessions_tokens_and_phones_stop_at_once_and_for_good(web, okoye, choices):
    browser, secret = classroom.signed_in(okoye), Token.issue(okoye, "script")
    phone = phones.join(phones.invite(okoye, uuid4()).token)

    def still_open():
        by_api = Client().get("/api/v1/classes", headers={"Authorization": f"Bearer {secret}"})
        return is_in(browser), by_api.status_code == 200, phones.joined(phone) is not None

    assert still_open() == (True, True, True)
    for choice in choices:
        change(web, okoye, choice)
    assert still_open() == (False, False, False)
    assert is_in(web)
    assert sign_in("okoye", OLD) == (302 if "reactivate" in choices else 200)


def test_the_last_admin_who_can_sign_in_cannot_be_removed(web, teacher, okoye):
    web.post("/teachers/", {"username": "not-yet", "is_superuser": "on"})
    for choice in ("deactivate", "demote"):
        assert "needs an admin who can sign in" in change(web, teacher, choice).text
    assert "on your account page" in change(web, teacher, "link").text
    change(web, okoye, "promote")
    change(web, teacher, "demote")
    assert web.get("/admin/").status_code == 403


def test_a_leavers_classes_worksheets_and_tray_go_to_their_successor(web, okoye):
    given = classroom.give(classroom.make_class(okoye, name="Robins"))
    classroom.make_worksheet(okoye, title="Next week")
    classroom.upload(okoye, b"not a photo", "notes.txt")
    successor = classroom.make_teacher("singh")
    change(web, okoye, "deactivate")
    web.post(f"/teachers/{okoye.pk}/", {"teacher": successor.pk})
    browser = classroom.signed_in(successor)
    assert list(given.school_class.teachers.all()) == [successor]
    for address, text in {"/": "Robins", "/worksheets/": "Next week", "/tray/": "notes.txt"}.items():
        assert text in browser.get(address).text


def test_changing_a_password_needs_the_old_one_and_signs_out_other_browsers(web, teacher):
    elsewhere, new = classroom.signed_in(teacher), {"new_password1": NEW, "new_password2": NEW}
    web.post("/account/", new | {"old_password": "a guess"})
    assert is_in(elsewhere)
    web.post("/account/", new | {"old_password": OLD})
    assert (is_in(web), is_in(elsewhere), sign_in("rivera", NEW)) == (True, False, 302)


def test_guessing_locks_one_name_from_one_address_whatever_headers_are_sent(web, okoye):
    for guess in range(8):
        sign_in("okoye", f"guess-{guess}", headers={"X-Forwarded-For": f"192.0.2.{guess}"})
    assert sign_in("okoye", OLD, headers={"X-Forwarded-For": "192.0.2.99"}) == 429
    assert sign_in("rivera", OLD) == sign_in("okoye", OLD, REMOTE_ADDR="192.0.2.200") == 302


def test_a_reset_link_ends_a_lockout(web, okoye):
    assert [sign_in("okoye", "guess") for _ in range(8)][-1] == 429
    use(change(web, okoye, "link").context["link"])
    assert sign_in("okoye", NEW) == 302


def test_a_lone_admin_who_is_locked_out_gets_back_in_from_the_server(teacher):
    assert [sign_in("rivera", "guess") for _ in range(8)][-1] == 429
    assert "The admins are: rivera" in CliRunner().invoke(main, ["password", "riviera"]).output
    assert "too short" in CliRunner().invoke(main, ["password"], input="a\na\n").output
    assert CliRunner().invoke(main, ["password"], input=f"{NEW}\n{NEW}\n").exit_code == 0
    assert sign_in("rivera", NEW) == 302

import re
from datetime import timedelta

import pytest
import zxingcpp
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import F
from django.test import Client

from gradebook.assigning.giving import print_sheets
from gradebook.feedback import guessing
from gradebook.feedback.cards import card_for
from gradebook.models import Card, WrongCode
from tests import classroom
from tests.feedback.students import SIGN_IN, pdf_of, pdf_words, student_client, words_on
from worksheets.paper.content import Paper

NOBODYS = "BBB BBB BBB"


def new_browser():
    client = Client()
    client.get(SIGN_IN)
    return client


def signs_in(client, code):
    return client.post(SIGN_IN, {"code": code}).status_code == 302


def who(client):
    response = client.get("/me/")
    return response.context["student"].name if response.status_code == 200 else None


def test_every_printed_card_signs_its_own_student_in_by_square_and_by_code(teacher, web):
    names = [f"Child {letter}" for letter in "ABCDEFGHI"]
    cards = f"/classes/{classroom.make_class(teacher, names).pk}/cards.pdf"
    pages = pdf_of(web.get(cards))
    links = [found.text for page in pages for found in zxingcpp.read_barcodes(page.render(2).to_pil())]
    signed_in = []
    for link in links:
        address, _, token = link.partition("#")
        assert address == "http://penmark.school.example:8000/me/sign-in/"
        (tablet := Client()).post(SIGN_IN, {"token": token})
        signed_in.append(who(tablet))
    assert (len(pages), sorted(signed_in)) == (2, names)

    printed = " ".join(pdf_words(web.get(cards)))
    assert "http://penmark.school.example:8000/me " in printed
    codes = re.findall(r"(Child \w) .*?(\b[2-9B-Z]{3} [2-9B-Z]{3} [2-9B-Z]{3})", printed)
    assert len(codes) == 9
    for name, code in codes:
        assert signs_in(tablet, code)
        assert who(tablet) == name


@pytest.mark.parametrize("typed", ["K7M 4QX B2D", "k7m4qxb2d", "  k7m - 4qx.B2d\n", "k 7 m 4 q x b 2 d"])
def test_a_code_is_forgiving_of_case_and_spaces(work, typed):
    Card.objects.filter(pk=card_for(work.student).pk).update(code="K7M4QXB2D")
    assert signs_in(tablet := new_browser(), typed)
    assert who(tablet) == "Ada"


def test_the_codes_on_a_worksheet_sign_nobody_in(work):
    card_for(work.student)
    print_sheets(work.assignment, [work], Paper.A4)
    sheet = work.sheets.get()
    assert "has 9 letters and numbers" in words_on(Client().post(SIGN_IN, {"code": sheet.printed_code}))
    assert Client().post(SIGN_IN, {"token": sheet.token}).status_code == 403


@pytest.mark.parametrize("sent", [{}, {"code": "\0" * 9}, {"code": "ß" * 9}, {"token": "\0"}, {"token": "x" * 99_999}])
def test_nonsense_is_turned_away_and_costs_no_try(work, sent):
    card_for(work.student)
    assert Client().post(SIGN_IN, sent).status_code == 403
    assert not WrongCode.objects.exists()


def test_a_letter_that_no_code_has_is_named(db):
    assert "There is no O in your code" in words_on(Client().post(SIGN_IN, {"code": "bbb obb bbb"}))


def test_one_childs_typos_pause_only_that_tablet_and_only_for_a_while(work):
    card, tablet = card_for(work.student), new_browser()
    assert [tablet.post(SIGN_IN, {"code": NOBODYS}).status_code for _ in range(11)] == [403] * 10 + [429]
    assert not signs_in(tablet, card.code)
    assert signs_in(new_browser(), card.code)
    assert who(student_client(work.student, tablet)) == "Ada"
    WrongCode.objects.update(at=F("at") - timedelta(minutes=10))
    assert signs_in(tablet, card.code)
    assert not WrongCode.objects.exists()


def test_a_guesser_with_endless_browsers_is_stopped_and_the_class_is_not(work, monkeypatch):
    monkeypatch.setattr(guessing, "TRIES_FOR_NEW_BROWSERS", 12)
    ada, ben = (card_for(student) for student in work.student.school_class.students.all()[:2])
    class_tablet = student_client(ada.student, new_browser())
    class_tablet.post("/me/sign-out/")
    assert [new_browser().post(SIGN_IN, {"code": NOBODYS}).status_code for _ in range(13)] == [403] * 12 + [429]
    assert not signs_in(new_browser(), ben.code)
    assert signs_in(class_tablet, ben.code)
    assert who(student_client(ben.student, new_browser())) == "Ben"


def test_having_a_card_does_not_buy_endless_guesses(work):
    def guess():
        return student_client(work.student, new_browser()).post(SIGN_IN, {"code": NOBODYS}).status_code

    assert [guess() for _ in range(31)] == [403] * 30 + [429]


def test_cancelling_a_card_ends_its_sessions_and_the_next_card_is_new(web, work, ada):
    old, ben = card_for(work.student), student_client(work.student.school_class.students.get(name="Ben"))
    web.get(f"/students/{work.student_id}/card.pdf")
    assert card_for(work.student).code == old.code
    web.post(f"/students/{work.student_id}/card/cancel/")
    [reprinted] = pdf_words(web.get(f"/students/{work.student_id}/card.pdf"))
    assert card_for(work.student).printed_code in reprinted
    assert (who(ada), who(ben)) == (None, "Ben")
    assert not signs_in(new_browser(), old.code)
    assert "does not work any more" in words_on(Client().post(SIGN_IN, {"token": old.token}))
    web.post(f"/classes/{work.student.school_class_id}/cards/cancel/")
    assert who(ben) is None


def test_leaving_the_class_ends_a_students_sessions_and_card(web, work, ada):
    card = card_for(work.student)
    web.post(f"/students/{work.student_id}/edit/", {"name": "Ada", "has_left": "on"})
    assert who(ada) is None
    assert not signs_in(new_browser(), card.code)
    assert Client().post(SIGN_IN, {"token": card.token}).status_code == 403


@pytest.mark.parametrize(("minutes", "still_in"), [(19, "Ada"), (21, None)])
def test_a_session_ends_after_twenty_idle_minutes_or_with_the_browser(ada, settings, minutes, still_in):
    assert not ada.cookies[settings.SESSION_COOKIE_NAME]["max-age"]
    session = ada.session
    session["seen"] -= 60 * minutes
    session.save()
    assert who(ada) == still_in


def test_a_tablet_holds_one_person_at_a_time(teacher, web, work):
    teachers_session = web.session.session_key
    assert who(student_client(work.student, web)) == "Ada"
    assert web.get("/").url.startswith("/sign-in/")
    adas_session = web.session.session_key
    assert who(student_client(work.student.school_class.students.get(name="Ben"), web)) == "Ben"
    assert not any(SessionStore().exists(key) for key in (teachers_session, adas_session))

    web.post("/sign-in/", {"username": teacher.username, "password": "chalk-and-talk"})
    assert (web.get("/").status_code, who(web)) == (200, None)


def test_the_next_childs_failed_try_signs_the_last_one_out(ada):
    assert not signs_in(ada, NOBODYS)
    assert who(ada) is None


@pytest.mark.parametrize(
    "address",
    ["", "http://localhost:8000", "http://a.localhost", "http://127.0.0.2", "http://[::1]:80", "http://0.0.0.0:8000"],
)
def test_with_no_address_that_students_can_reach_the_teacher_is_offered_slips(web, returned, settings, address):
    settings.PENMARK_URL = address
    response = web.get(f"/classes/{returned.student.school_class_id}/cards.pdf", follow=True)
    assert "Students' devices can't reach Penmark" in words_on(response)
    assert f"/assignments/{returned.assignment_id}/slips.pdf" in response.text
    assert not Card.objects.exists()

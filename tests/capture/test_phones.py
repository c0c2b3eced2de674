from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from gradebook.models import Page, Phone, Upload
from tests.capture.cameras import Sender, frame, join, new_code, phone_for
from tests.classroom import give, hand_in, make_class, make_teacher, signed_in

pytestmark = pytest.mark.usefixtures("no_waiting", "reachable")


def pass_time(minutes):
    Phone.objects.update(expires=F("expires") - timedelta(minutes=minutes))


def test_a_phone_adds_to_its_one_batch_and_gets_no_session(web, batch, work):
    phone = phone_for(web, batch)
    assert phone.shoot(frame(work))["headline"] == "Ada: 3 out of 3"
    assert "Ada" in web.get(batch).text
    assert not phone.client.cookies
    for address in (batch, f"{batch}progress/", f"{batch}phone/", work.get_absolute_url(), "/tray/"):
        assert phone.client.get(address, headers={"Phone-Token": phone.token}).url.startswith("/sign-in/")


def test_a_code_lets_in_one_phone_and_uploads_nothing_itself(web, batch):
    code = new_code(web, batch)
    by_code = Sender(Client(), "/phone/shots/", code)
    assert by_code.send(b"\xff\xd8\xff").status_code == 403
    token = join(code).json()["token"]
    assert [join(each).status_code for each in (code, token, "", "\0")] == [403] * 4
    assert by_code.send(b"\xff\xd8\xff").status_code == 403


def test_a_code_lasts_five_minutes_and_a_phone_thirty(web, batch):
    code = new_code(web, batch)
    pass_time(5)
    assert join(code).status_code == 403
    phone = phone_for(web, batch)
    pass_time(29)
    assert phone.send(b"\xff\xd8\xff").status_code == 200
    pass_time(1)
    assert "time is up" in phone.send(b"\xff\xd8\xff again").json()["problem"]
    assert Upload.objects.count() == 1


@pytest.mark.parametrize("button", [{"end": ""}, {}])
def test_finishing_or_showing_a_new_code_shuts_the_phone_out_and_only_its_teacher_can(web, batch, button):
    phone = phone_for(web, batch)
    signed_in(make_teacher("outsider")).post(f"{batch}phone/", button)
    shot = phone.send(b"\xff\xd8\xff").json()["shot"]
    web.post(f"{batch}phone/", button)
    assert phone.post(shot=shot).status_code == 403


def test_a_phone_learns_nothing_of_what_it_did_not_send_and_cannot_replace_it(web, batch, work):
    webcams = Sender(web, f"{batch}shots/").shoot(frame(work, ["nee", "rabit", "friend"]))
    phone = phone_for(web, batch)
    assert phone.post(shot=webcams["shot"]).status_code == 404
    answer = phone.choose(phone.shoot(frame(work, seed=1)), "use")
    assert (answer["headline"], answer["choices"]) == ("Ada: already marked", ["discard"])
    work.refresh_from_db()
    assert work.points == 1


def test_a_phone_can_replace_its_own_shot(web, batch, work):
    phone = phone_for(web, batch)
    phone.shoot(frame(work, ["nee", "rabit", "friend"]))
    assert phone.choose(phone.shoot(frame(work, seed=1)), "use")["headline"] == "Ada: 3 out of 3"


def test_another_teachers_sheet_shows_no_name_and_is_kept(web, batch):
    theirs = give(make_class(make_teacher("outsider"), ["Zed"])).works.get()
    hand_in(theirs, ["knee", "rabit", "friend"])
    answer = phone_for(web, batch).shoot(frame(theirs))
    assert (answer["headline"], "Zed" in str(answer)) == ("Kept, but not marked yet", False)
    assert Page.objects.last().state == Page.State.UNPLACED


def test_with_no_address_for_a_phone_the_page_says_how_to_get_one(web, batch, settings):
    settings.PENMARK_URL = "http://localhost:8000"
    assert "penmark serve --lan" in web.post(f"{batch}phone/", follow=True).text
    assert not Phone.objects.exists()

from django.contrib.auth.models import User
from django.test import Client

from gradebook.accounts.setup import setup_path
from tests.classroom import hand_in, make_teacher, signed_in

ACCOUNT = {"username": "rivera", "password1": "chalk-and-talk", "password2": "chalk-and-talk"}


def test_an_upload_page_shows_nobody_elses_files(work, teacher, web):
    hand_in(work, ["knee", "rabit", "friend"])
    batch = f"/upload/{teacher.uploads.get().batch}/"
    assert "Ada" in web.get(batch).text
    assert "Ada" not in signed_in(make_teacher("outsider")).get(batch).text


def test_only_whoever_started_the_server_can_make_the_first_account(db, client):
    assert "Only the person who started Penmark" in client.get("/", follow=True).text
    for address in ("/setup/", "/setup/?code=guess"):
        assert client.post(address, ACCOUNT).status_code == 403
    client.post(setup_path(), ACCOUNT)
    Client().post(setup_path(), ACCOUNT | {"username": "second"})
    assert list(User.objects.values_list("username", "is_superuser")) == [("rivera", True)]

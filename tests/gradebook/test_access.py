import pytest
from django.contrib.auth.models import User
from django.test import Client

from gradebook.accounts.setup import setup_path
from tests.classroom import hand_in, make_teacher, signed_in

ACCOUNT = {"username": "rivera", "password1": "chalk-and-talk", "password2": "chalk-and-talk"}


@pytest.fixture
def addresses(work):
    """Those to look at, and those to post to."""
    answer = hand_in(work, ["knee", "rabit", "friend"])[0]
    assignment, worksheet = f"/assignments/{work.assignment_id}", f"/worksheets/{work.assignment.worksheet_id}"
    school_class, student = f"/classes/{work.student.school_class_id}", f"/students/{work.student_id}"
    page, own = f"/pages/{answer.page_id}", f"/work/{work.pk}"
    return [
        *(f"{school_class}/{end}" for end in ("", "add/", "settings/")),
        *(f"{worksheet}/{end}" for end in ("", "edit/", "answers.pdf")),
        *(f"{assignment}/{end}" for end in ("", "sheets.pdf", "questions/1/", "review/", "review/summary/")),
        *(f"{own}/", f"{own}/sheets.pdf", f"{student}/edit/"),
        *(f"{page}/picture.jpg", f"/answers/{answer.pk}/handwriting.jpg"),
    ], [
        *(f"{worksheet}/copy/", f"{worksheet}/delete/", f"{student}/remove/", f"{school_class}/remove/"),
        *(f"{assignment}/{end}" for end in ("take-back/", "review/settle/", "review/undo/")),
        *(f"{own}/excuse/", f"{own}/questions/{answer.question_id}/", f"{page}/assign/", f"{page}/settle/"),
    ]


def test_a_class_is_reached_only_by_its_own_teachers(addresses, school_class, web):
    pages, actions = addresses
    colleague, admin = make_teacher("colleague"), User.objects.create_superuser("head")
    school_class.teachers.add(colleague)
    for visitor, status in ((web, 200), (signed_in(colleague), 200), (signed_in(admin), 404), (Client(), 302)):
        assert {address: visitor.get(address).status_code for address in pages} == dict.fromkeys(pages, status)
    outsider = signed_in(make_teacher("outsider"))
    posted = {address: outsider.post(address, {"choice": "disown"}).status_code for address in pages + actions}
    assert posted == dict.fromkeys(posted, 404)


def test_an_upload_page_shows_nobody_elses_files(addresses, teacher, web):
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


def test_only_an_admin_adds_teachers(web):
    web.post("/teachers/", ACCOUNT | {"username": "okoye"})
    assert signed_in(User.objects.get(username="okoye")).post("/teachers/", ACCOUNT).status_code == 403

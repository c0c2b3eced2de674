from datetime import timedelta

import pytest
from django.utils import timezone

from benchmarks import school, site_map
from gradebook.intake import tray
from gradebook.marking.marks import remark
from gradebook.models import Answer, Page, Upload, Work
from gradebook.privacy.housekeeping import tidy_up
from gradebook.privacy.retention import image_days, keep_images_for
from gradebook.retraining.models import Crop
from tests import classroom
from tests.insights.test_queries import WORDS


def age(uploads, days):
    uploads.update(received=timezone.now() - timedelta(days=days))


@pytest.fixture
def pages(disk, assignment):
    """Ada's is 91 days old, and Ben's 89."""
    answers = [classroom.hand_in(work, ["knee", "rabit", "friend"]) for work in assignment.works.all()[:2]]
    for own, days in zip(answers, (91, 89), strict=True):
        classroom.say(own[1], "text", "rabit")
        age(Upload.objects.filter(pages=own[0].page), days)
    return [own[0].page for own in answers]


def test_old_pictures_go_only_once_an_admin_has_confirmed_it_and_marks_stay(disk, pages, web):
    old, recent = pages
    marks = set(Answer.objects.values_list("pk", "outcome", "points", "letters"))
    assert "1 picture is already older" in web.post("/admin/privacy/", {"days": 90}).text
    web.post("/admin/privacy/", {"days": 30, "confirmed": 90})
    tidy_up()
    assert (image_days(), len(disk.files())) == (None, 2)

    web.post("/admin/privacy/", {"days": 90, "confirmed": 90})
    tidy_up()
    assert disk.files() == {recent.picture.name}
    assert set(Crop.objects.values_list("answer__page", flat=True)) == {recent.pk}
    remark(Work.objects.all())
    assert set(Answer.objects.values_list("pk", "outcome", "points", "letters")) == marks
    assert "Photo no longer kept" in web.get(old.work.get_absolute_url()).text
    assert "removed 1 picture older" in web.get("/admin/log/").text


def test_a_picture_that_was_set_aside_as_nobodys_goes_after_a_week(disk, pages):
    tray.disown(pages[0])
    tray.set_aside(pages[0])
    tidy_up()
    assert disk.files() == {pages[1].picture.name}


def test_every_page_and_pdf_works_and_links_to_no_picture_once_all_have_gone(db):
    school_class = school.make_class("rivera", 3, [WORDS] * 2)
    visits = site_map.visits(school_class)
    before = {visit.name: visit.client.get(visit.address).status_code for visit in visits}
    age(Upload.objects.all(), 31)
    keep_images_for(school_class.teachers.get(), 30)
    tidy_up()
    assert not Page.objects.filter(upload__blank_for=None).exclude(picture="").exists()
    gone = dict.fromkeys(["picture", "handwriting", "my-handwriting", "match"], 404)
    for visit in visits:
        response = visit.client.get(visit.address)
        assert response.status_code == (before | gone)[visit.name], visit.name
        if not response.streaming and visit.name not in ("own-worksheet", "api-schema"):
            assert b"handwriting.jpg" not in response.content, visit.name
            assert b"/picture.jpg" not in response.content, visit.name

import errno
import os
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from gradebook.intake import claims, pipeline, receiving, tasks
from gradebook.intake.receiving import receive
from gradebook.models import Page, Upload
from gradebook.operating import drafts
from gradebook.operating.models import Draft
from tests.classroom import answers_of, photos

RIGHT = ["knee", "rabbit", "friend"]


@pytest.fixture(autouse=True)
def fresh_worker(monkeypatch, settings, tmp_path):
    monkeypatch.setattr(claims, "held", claims.Held())
    monkeypatch.setattr(tasks, "setback", tasks.Setback())
    settings.MEDIA_ROOT = tmp_path


def queue(teacher, *names):
    for name in names:
        receive(teacher, uuid4(), name, ContentFile(name.encode()))


def lapse():
    Page.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))


def tries():
    return dict(Page.objects.values_list("upload__name", "attempts"))


@pytest.mark.parametrize("most", [1, 8])
def test_a_page_is_not_blamed_for_a_run_of_bad_files_beside_it(teacher, most):
    """Two threads take what they can, and any bad page kills the worker before the good one is done."""
    queue(teacher, "good", *(f"bad {at}" for at in range(10)))
    for _ in range(pipeline.MAX_ATTEMPTS):
        with claims.claimed(most) as first, claims.claimed(most) as second:
            in_hand = [str(page) for page in first + second]
        if in_hand == ["good"]:
            break
        lapse()
    assert (in_hand, tries()["good"]) == (["good"], claims.SUSPECT + 1)


def test_a_suspect_waits_until_the_worker_holds_nothing_else(teacher):
    queue(teacher, "first", "suspect")
    Page.objects.filter(upload__name="suspect").update(attempts=claims.SUSPECT)
    with claims.claimed(1) as [first], claims.claimed(1) as beside:
        assert (str(first), beside) == ("first", [])
    with claims.claimed(1) as [suspect]:
        assert str(suspect) == "suspect"


def test_a_worker_that_is_stopped_frees_its_pages_at_once_and_blames_only_one_that_hung(teacher):
    queue(teacher, "hung", "other")
    with claims.claimed(1) as [hung], claims.claimed(1):
        claims.held.since[hung.claim] -= claims.TIME_LIMIT + 1
        claims.held.hand_back()
    assert tries() == {"hung": claims.TRIES_A_HANG, "other": 0}
    assert claims.claimable().count() == 2


def test_a_page_waits_out_a_full_disk_however_long_it_lasts(work, teacher, monkeypatch, tmp_path):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    receive(teacher, uuid4(), "a.jpg", ContentFile(photos(work, RIGHT)[0]))
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        for _ in range(pipeline.MAX_ATTEMPTS + 1):
            tasks.mark_waiting_pages()
            lapse()
    assert (tries(), tasks.setback.cause) == ({"a.jpg": 0}, "The disk that Penmark uses is full.")
    assert list(tmp_path.glob("pages/*/*")) == []
    tasks.mark_waiting_pages()
    assert [answer.read_text for answer in answers_of(work)] == RIGHT


def test_a_photo_whose_record_was_never_saved_is_removed_and_no_other(
    teacher, monkeypatch, django_capture_on_commit_callbacks
):
    def lose_the_connection(_):
        raise OperationalError

    queue(teacher, "kept")
    monkeypatch.setattr(receiving, "next_turn", lose_the_connection)
    with pytest.raises(OperationalError):
        queue(teacher, "cut off")
    kept, abandoned = Draft.objects.order_by("pk").values_list("name", flat=True)
    for age, left in ((timedelta(0), [kept, abandoned]), (2 * drafts.SETTLED_AFTER, [kept])):
        Draft.objects.update(stored=timezone.now() - age)
        with django_capture_on_commit_callbacks(execute=True):
            drafts.discard_abandoned()
        assert list(filter(default_storage.exists, [kept, abandoned])) == left
    assert (Upload.objects.get().file.name, Draft.objects.count()) == (kept, 0)


def test_the_upload_page_is_drawn_again_only_when_something_has_happened(teacher, web):
    receive(teacher, batch := uuid4(), "notes.txt", ContentFile(b"Trip money"))
    again = f"/upload/{batch}/progress/?done=0"
    assert f'hx-get="{again}"' in web.get(f"/upload/{batch}/").text
    assert web.get(again).status_code == 204
    tasks.mark_waiting_pages()
    assert "Could not be read" in web.get(again).text

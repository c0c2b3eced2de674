import shutil

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from gradebook.models import Answer, Ink
from gradebook.privacy.models import Entry
from gradebook.retraining import versions
from gradebook.retraining.comparison import Paired
from gradebook.retraining.models import Notice
from gradebook.retraining.serving import cache_of, shared_reader
from gradebook.retraining.tasks import reread_waiting_work
from gradebook.retraining.versions import id_of, in_use, promote, roll_back, standing
from recognition.reader.modelfile import model_info
from tests.classroom import answers_of, hand_in, make_teacher, say, signed_in
from tests.retraining.school import stored_version, write

WORDS = ["knee", "rabbit", "friend"]


def test_a_promotion_reaches_the_worker_and_changes_no_mark_already_given(assignment, teacher, renamed):
    ada, ben, _ = assignment.works.all()
    write(ada, ["knee", "rabit", "friend"])
    before = list(ada.answers.values()), list(Ink.objects.values())
    promote(teacher, stored_version(renamed("newer")))
    assert (list(ada.answers.values()), list(Ink.objects.values())) == before
    assert {answer.ink.model_id for answer in hand_in(ben, WORDS)} == {"newer"}


def test_rolling_back_goes_through_the_readers_that_were_in_use(teacher, renamed):
    promote(teacher, first := stored_version(renamed("first")))
    promote(teacher, stored_version(renamed("second")))
    assert shared_reader().model_id == "second"
    assert roll_back(teacher) == first
    assert shared_reader().model_id == "first"
    assert roll_back(teacher) is None
    assert shared_reader().model_id == model_info().id
    with pytest.raises(ValidationError, match="nothing to roll back"):
        roll_back(teacher)
    assert [entry.action.split()[0] for entry in Entry.objects.all()[:4]] == ["rolled"] * 2 + ["promoted"] * 2


def test_a_double_click_rolls_back_once(teacher, web, renamed):
    promote(teacher, first := stored_version(renamed("first")))
    promote(teacher, None)
    address = reverse("reader-roll-back", args=[standing().pk])
    web.post(address)
    assert "nothing was rolled back" in web.post(address, follow=True).text
    assert in_use() == first


@pytest.mark.parametrize("figures", [{"letters": Paired(30, 60, 1000, 3, 25)}, {"samples": 20}])
def test_a_version_that_did_not_pass_cannot_be_promoted(web, figures):
    version = stored_version(**figures)
    assert "has not passed" in web.post(reverse("reader-promote", args=[version.pk]), follow=True).text
    assert in_use() is None


def test_an_upgrade_moves_a_school_on_the_shipped_model_but_not_one_on_its_own(teacher, renamed, monkeypatch):
    own, waiting, next_release = stored_version(renamed("own")), stored_version(renamed("waiting")), renamed("next")
    promote(teacher, own)
    monkeypatch.setattr(versions, "model_info", lambda: model_info(next_release))
    assert id_of(in_use()) == "own"
    assert id_of(roll_back(teacher)) == "next"
    with pytest.raises(ValidationError, match="no longer in use"):
        promote(teacher, waiting)


def test_marking_goes_on_and_the_admin_is_told_when_a_models_file_is_lost(work, teacher, web, renamed):
    shared_reader()
    promote(teacher, version := stored_version(renamed("lost")))
    version.weights.storage.delete(version.weights.name)
    shutil.rmtree(cache_of(version), ignore_errors=True)
    assert {(answer.outcome, answer.ink.model_id) for answer in write(work, WORDS)} == {("right", model_info().id)}
    assert "could not be loaded" in web.get(reverse("worksheets")).text
    assert "missing from" in web.get(reverse("reader-export", args=[version.pk]), follow=True).text
    roll_back(teacher)
    assert not Notice.objects.exists()


def test_reading_again_leaves_decisions_and_asks_where_the_mark_would_flip(assignment, work, teacher, web, renamed):
    knee, rabbit, friend = write(work, ["knee", "rabbit", "frend"])
    say(knee, "wrong")
    # As if the earlier model had been unsure of one, and had misread another.
    Answer.objects.filter(pk=rabbit.pk).update(verdict="review", outcome="review", points=0)
    Answer.objects.filter(pk=friend.pk).update(verdict="right", outcome="right", points=1)
    assert "Read them again" not in web.get(assignment.get_absolute_url()).text

    promote(teacher, stored_version(renamed("newer")))
    assert "the 2 answers that you have not looked at" in web.get(assignment.get_absolute_url()).text
    assert signed_in(make_teacher("okafor")).post(reverse("reread", args=[assignment.pk])).status_code == 404
    assert "2 answers to go" in web.post(reverse("reread", args=[assignment.pk]), follow=True).text
    reread_waiting_work()
    marks = [(answer.outcome, answer.ink.model_id) for answer in answers_of(work)]
    assert marks == [("wrong", model_info().id), ("right", "newer"), ("review", "newer")]
    assert (work.points, work.to_check) == (1, 1)
    assert "again" not in web.get(assignment.get_absolute_url()).text

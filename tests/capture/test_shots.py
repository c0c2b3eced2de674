import pytest

from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Answer, Page, Upload
from tests.capture.cameras import RIGHT, Sender, frame
from tests.classroom import answers_of, give, hand_in, make_teacher, say, signed_in

pytestmark = pytest.mark.usefixtures("no_waiting")


@pytest.fixture
def webcam(web, batch):
    return Sender(web, f"{batch}shots/")


def in_tray():
    return Page.objects.filter(state__in=Page.IN_TRAY).count()


def test_a_frame_comes_back_as_a_name_and_a_score(webcam, work):
    answer = webcam.shoot(frame(work, ["knee", "rabit", "friend"]))
    assert (answer["kind"], answer["headline"], answer["detail"]) == ("marked", "Ada: 2 out of 3", "")


def test_a_score_with_a_page_still_to_come_says_that_it_is_provisional(webcam, school_class):
    words = [f"{a}{b}at" for a in "bcfhm" for b in "aeiolrst"]
    work = give(school_class, "\n".join(words)).works.first()
    answer = webcam.shoot(frame(work, [""] * len(words)))
    work.refresh_from_db()
    assert answer["detail"].startswith("Provisional, with ")
    assert answer["detail"].endswith(f"{work.missing} answers not seen yet.")


@pytest.mark.parametrize("blur", [2, 2.6, 4, 12])
def test_a_blurred_shot_leaves_no_marks_and_nothing_in_the_tray_and_its_retake_just_counts(webcam, work, blur):
    assert webcam.shoot(frame(work, blur=blur))["headline"] == "Too blurry, take it again"
    assert (Answer.objects.count(), in_tray()) == (0, 0)
    assert webcam.shoot(frame(work))["headline"] == "Ada: 3 out of 3"
    assert in_tray() == 0


def test_a_failed_shot_that_nobody_heard_of_waits_in_the_tray(webcam, work):
    sent = webcam.send(frame(work)[:4000])
    mark_waiting_pages()
    assert in_tray() == 1
    for _ in range(2):  # The first answer may be lost on the way.
        answer = webcam.after(sent)
        assert (answer["headline"], answer["detail"][:20]) == ("Not marked", "This file is damaged")
    assert in_tray() == 0


def test_a_second_good_shot_replaces_nothing_until_the_teacher_says_so(webcam, work):
    say(hand_in(work, ["nee", "rabit", "friend"])[0], "accept")
    answer = webcam.shoot(frame(work, RIGHT, seed=1))
    assert (answer["headline"], in_tray()) == ("Ada: already marked", 1)
    assert [each.text for each in answers_of(work)] == ["nee", "rabit", "friend"]
    assert webcam.choose(answer, "use")["headline"] == "Ada: 3 out of 3"
    assert ([each.text for each in answers_of(work)], in_tray()) == (["nee", "rabbit", "friend"], 0)


def test_a_second_shot_can_be_discarded_but_a_marked_one_cannot(webcam, work):
    first, second = (webcam.shoot(frame(work, seed=seed)) for seed in (0, 1))
    assert webcam.choose(second, "discard")["headline"] == "Set aside"
    assert webcam.choose(first, "discard")["headline"] == "Ada: 3 out of 3"
    assert in_tray() == 0


@pytest.mark.parametrize("data", [b"%PDF-1.7", b"PK\x05\x06" + bytes(18), b"Trip money"])
def test_only_photos_are_taken(webcam, data):
    refusal = webcam.send(data)
    assert (refusal.status_code, refusal.json()["problem"][:19]) == (400, "That is not a photo")
    assert not Upload.objects.exists()


def test_only_whoever_took_a_shot_hears_of_it(webcam, work, batch, client):
    shot = webcam.shoot(frame(work))["shot"]
    colleague = make_teacher("colleague")
    work.student.school_class.teachers.add(colleague)
    for visitor, status in ((signed_in(colleague), 404), (signed_in(make_teacher("outsider")), 404), (client, 302)):
        assert Sender(visitor, f"{batch}shots/").post(shot=shot).status_code == status
    assert webcam.post(shot="nonsense").status_code == 404

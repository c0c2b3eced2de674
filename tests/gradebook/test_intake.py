import io
import zipfile
from datetime import timedelta
from unittest import mock
from uuid import uuid4

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from gradebook.assigning.giving import print_sheets
from gradebook.intake import claims, papers, pipeline
from gradebook.intake.filing import finish
from gradebook.intake.receiving import receive
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Answer, Page
from recognition.pages.files import open_page
from recognition.training.pen import Hand
from recognition.training.photos import fill, photograph
from tests.classroom import answers_of, give, hand_in, make_class, make_teacher, photos, say, signed_in, upload
from worksheets.paper.content import Paper

RIGHT = ["knee", "rabbit", "friend"]


def states(pages):
    return [page.state for page in pages]


def settle(web, page, choice):
    web.post(f"/pages/{page.pk}/settle/", {"choice": choice})
    mark_waiting_pages()


def without_qr(work):
    rng = np.random.default_rng(1)
    blank = open_page(io.BytesIO(print_sheets(work.assignment, [work], Paper.A4)))
    height, width = blank.shape[:2]
    blank[int(0.05 * height) : int(0.11 * height), int(0.74 * width) : int(0.83 * width)] = 255
    layout = work.sheets.get().layout.layout
    inks = {area.question: Hand(3).write(word, rng) for area, word in zip(layout.answers, RIGHT, strict=True)}
    return photograph(fill(blank, layout, inks, rng), rng, 3)


def as_pdf(jpegs):
    first, *rest = (Image.open(io.BytesIO(jpeg)) for jpeg in jpegs)
    first.save(pdf := io.BytesIO(), "PDF", save_all=True, append_images=rest, resolution=150, quality=90)
    return pdf.getvalue()


def test_a_mixed_pile_is_sorted_and_a_bad_file_is_named(assignment, teacher, web):
    other = give(make_class(teacher, ["Dee"], "Year 4"), "lamb").works.get()
    ada, ben, cy = assignment.works.all()
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as pile:
        pile.writestr("scans/both.pdf", as_pdf([*photos(cy, ["nee", "rabit", ""]), *photos(other, ["lamb"])]))
        pile.writestr("scans/notes.txt", "Remember the trip money")
    files = {"b.jpg": photos(ben, RIGHT)[0], "cut.jpg": photos(ada, RIGHT)[0][:4000], "pile.zip": archive.getvalue()}
    batch = web.get("/upload/").url
    web.post(batch, {"files": [SimpleUploadedFile(name, data) for name, data in files.items()]})
    assert "0 of 3 pages done" in web.get(batch).text
    mark_waiting_pages()
    assert {str(page): (page.state, page.work) for page in Page.objects.all()} == {
        "b.jpg": ("marked", ben),
        "cut.jpg": ("failed", None),
        "scans/both.pdf, page 1": ("marked", cy),
        "scans/both.pdf, page 2": ("marked", other),
        "scans/notes.txt": ("failed", None),
    }
    assert [work.points for work in assignment.works.all()] == [0, 3, 0]
    for page in (web.get(batch).text, web.get("/tray/").text):
        assert "cut.jpg" in page
        assert "damaged or was cut short" in page


def test_the_same_file_twice_counts_once(work, teacher):
    [photo] = photos(work, RIGHT)
    assert states(upload(teacher, photo) + upload(teacher, photo, "again.jpg")) == ["marked", "repeat"]
    assert Answer.objects.count() == 3


def test_a_second_photo_waits_until_the_teacher_chooses(work, teacher, web):
    hand_in(work, RIGHT)
    [second] = upload(teacher, photos(work, ["nee", "rabit", ""])[0])
    assert "Ada has two photos of this sheet" in web.get("/tray/").text
    settle(web, second, "set-aside")
    assert [answer.outcome for answer in answers_of(work)] == ["right"] * 3
    assert "The tray is empty" in web.get("/tray/").text


def test_rescanning_a_page_keeps_the_teachers_corrections(work, teacher, web):
    corrected, _, illegible = hand_in(work, ["nee", "rabit", "friend"])
    say(corrected, "text", "kne")
    say(illegible, "illegible")
    [second] = upload(teacher, photos(work, RIGHT)[0])
    settle(web, second, "use")
    kept, replaced, asked = answers_of(work)
    assert (kept.verified_text, kept.page_id) == ("kne", corrected.page_id)
    assert (replaced.outcome, replaced.page_id) == ("right", second.pk)
    assert (asked.outcome, asked.page_id) == ("review", second.pk)
    assert states(work.pages.all()) == ["set-aside", "marked"]


def test_a_page_with_no_readable_qr_is_placed_by_its_short_code(work, teacher, web):
    [page] = upload(teacher, without_qr(work))
    assert page.state == "unplaced"
    assert "None of your sheets" in web.post(f"/pages/{page.pk}/assign/", {"whose": "BBB-BBB"}, follow=True).text
    web.post(f"/pages/{page.pk}/assign/", {"whose": f" {work.sheets.get().printed_code.lower()}"})
    mark_waiting_pages()
    assert [answer.outcome for answer in answers_of(work)] == ["right"] * 3


def test_a_page_on_a_classmates_sheet_can_be_moved_to_its_writer(assignment, work, web):
    ben = assignment.works.get(student__name="Ben")
    page = hand_in(work, RIGHT)[0].page
    settle(web, page, "disown")
    choice = f"Ben: Spellings, 18 Sep #{ben.pk}"
    assert choice in web.get("/tray/").text
    web.post(f"/pages/{page.pk}/assign/", {"whose": choice})
    mark_waiting_pages()
    assert (answers_of(work), work.handed_in, len(answers_of(ben)), ben.points) == ([], False, 3, 3)


def test_another_teachers_sheet_is_not_marked_and_gives_nothing_away(work):
    outsider = make_teacher("outsider")
    [page] = upload(outsider, photos(work, RIGHT)[0])
    web = signed_in(outsider)
    web.post(f"/pages/{page.pk}/assign/", {"whose": work.sheets.get().code})
    mark_waiting_pages()
    tray = web.get("/tray/").text
    assert "not printed for any of your classes" in tray
    assert "Ada" not in tray
    assert answers_of(work) == []


def test_a_sheet_still_scans_after_its_worksheet_has_changed(assignment, work, teacher):
    [photo] = photos(work, RIGHT)
    assignment.worksheet.questions.filter(number=1).update(left_out=True)
    assignment.worksheet.questions.filter(number=2).update(prompt="A long prompt that moves the lines. " * 6)
    print_sheets(assignment, [work], Paper.LETTER)
    upload(teacher, photo)
    assert (len(answers_of(work)), work.points, work.out_of) == (3, 2, 2)


def test_a_worksheet_of_two_pages_is_provisional_until_both_are_in(school_class, teacher):
    work = give(school_class, "\n".join(["lamb"] * 40)).works.first()
    first, second = photos(work, ["lamb"] * 40)
    upload(teacher, second)
    assert 0 < len(answers_of(work)) < 40
    assert work.provisional
    upload(teacher, first)
    assert (len(answers_of(work)), work.missing) == (40, 0)


def test_a_page_is_found_again_after_its_worker_dies(work, teacher):
    receive(teacher, uuid4(), "a.jpg", ContentFile(photos(work, RIGHT)[0]))
    with claims.claimed(1) as [abandoned]:
        pass
    mark_waiting_pages()
    assert answers_of(work) == []
    Page.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    mark_waiting_pages()
    assert not finish(abandoned, Page.State.FAILED, "The first worker woke up.")
    assert (len(answers_of(work)), states(Page.objects.all())) == (3, ["marked"])


def test_a_page_that_keeps_crashing_its_worker_is_set_aside_and_says_why(work, teacher, web):
    receive(teacher, uuid4(), "a.jpg", ContentFile(photos(work, RIGHT)[0]))
    Page.objects.update(attempts=pipeline.MAX_ATTEMPTS - 1)
    with mock.patch.object(papers, "recognise", side_effect=SystemExit), pytest.raises(SystemExit):
        mark_waiting_pages()
    Page.objects.update(claimed_until=None)
    mark_waiting_pages()
    assert "Penmark stopped each time" in web.get("/tray/").text
    settle(web, Page.objects.get(), "retry")
    assert len(answers_of(work)) == 3


def test_pages_claimed_together_each_get_their_own_readings(assignment, teacher, monkeypatch):
    monkeypatch.setattr(pipeline.shared_reader(), "on_gpu", True)
    written = [["knee", "", "friend"], ["", "rabit", ""], RIGHT]
    receive(teacher, uuid4(), "empty.jpg", ContentFile(b""))
    for work, words in zip(assignment.works.all(), written, strict=True):
        receive(teacher, uuid4(), "a.jpg", ContentFile(photos(work, words)[0]))
    assert pipeline.mark_next_pages()
    assert [[answer.read_text for answer in answers_of(work)] for work in assignment.works.all()] == written


def test_one_teachers_pile_does_not_hold_up_anothers_single_page(teacher):
    for number in range(5):
        receive(teacher, uuid4(), "pile.jpg", ContentFile(bytes([number])))
    receive(make_teacher("other"), uuid4(), "single.jpg", ContentFile(b"single"))
    with claims.claimed(2) as pages:
        assert [str(page) for page in pages] == ["pile.jpg", "single.jpg"]

import io
import json
import zipfile
from datetime import timedelta

import cv2
import numpy as np
import pytest
from django.utils import timezone

from benchmarks.own_worksheets import draw
from gradebook.assigning.giving import assign
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Work
from tests.blanks.conftest import KEYS
from tests.blanks.sheets import bound, filled, shoot
from tests.classroom import DAY, answers_of, give, make_teacher, signed_in, upload


def save(web, shown, regions=None):
    regions = shown.context["editor"]["regions"] if regions is None else regions
    data = {"version": shown.context["version"], "regions": json.dumps(regions)}
    return web.post(f"{shown.request['PATH_INFO']}save/", data, follow=True)


def marks(name):
    return [(answer.question.keys[0], answer.outcome) for answer in answers_of(Work.objects.get(student__name=name))]


@pytest.mark.parametrize("as_photo", [False, True])
def test_a_filled_copy_is_marked_like_any_other_photo(web, teacher, send, pictures, as_photo):
    assert "Saved." in save(web, send(shoot(pictures.page()) if as_photo else pictures.pdf)).text
    [page] = upload(teacher, shoot(filled(pictures, ["because", "frend", None, *KEYS[3:]], "Ada")))
    assert (page.state, page.work.student.name) == ("marked", "Ada")
    assert marks("Ada") == list(zip(KEYS, ["right", "wrong", "blank", *["right"] * 6], strict=True))


def test_a_copy_that_was_marked_for_the_wrong_child_is_read_again_from_its_picture(web, teacher, send, pictures):
    save(web, send(pictures.pdf))
    [page] = upload(teacher, shoot(filled(pictures, ["because", "frend", None, *KEYS[3:]], "Ada")))
    web.post(f"/pages/{page.pk}/settle/", {"choice": "disown"})
    web.post(f"/pages/{page.pk}/assign/", {"whose": f"#{Work.objects.get(student__name='Ben').pk}"})
    mark_waiting_pages()
    assert marks("Ben") == list(zip(KEYS, ["right", "wrong", "blank", *["right"] * 6], strict=True))


def test_the_questions_run_on_from_page_to_page(web, teacher, send):
    first, second = draw("two lines each", 7), draw("two lines each", 7, week=5)
    shown = send(bound(first.pdf, second.pdf))
    assert [each["role"] for each in shown.context["editor"]["regions"]].count(None) == 1
    save(web, shown)
    upload(teacher, shoot(filled(second, KEYS[5:], "Ben")))
    assert marks("Ben") == [(key, "right") for key in KEYS[5:]]


def test_deleting_a_question_leaves_the_other_regions_with_their_own(web, teacher, own, send, pictures):
    save(web, send(pictures.pdf))
    own.questions.get(number=2).delete()
    upload(teacher, shoot(filled(pictures, KEYS, "Ada")))
    assert marks("Ada") == [(key, "right") for key in KEYS if key != "friend"]
    roles = [each["role"] for each in web.get(f"/worksheets/{own.pk}/own/").context["editor"]["regions"]]
    assert roles[1:4] == [own.questions.first().pk, None, own.questions.get(number=3).pk]


def test_a_blank_is_neither_homework_nor_a_repeat(web, own, send, pictures):
    assert "not a photo or a scan" in send(b"Dear parents", "letter.txt").text
    assert web.get("/tray/").context["pages"] == []
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("sheet.pdf", pictures.pdf)
    assert "letter.txt" not in send(archive.getvalue(), "sheet.zip").text
    web.post(f"/worksheets/{own.pk}/own/{own.blanks.get().pk}/remove/")
    assert len(send(pictures.pdf).context["blanks"]) == 1


def test_a_whole_workbook_and_a_bare_page_are_refused_with_the_cause(send, pictures):
    assert send(bound(*[pictures.pdf] * 13)).text.count("more than 12 pages") == 1
    assert "too little print" in send(cv2.imencode(".png", np.full((1400, 1000), 255, np.uint8))[1].tobytes()).text


def test_a_sideways_blank_can_be_turned(web, own, send, pictures):
    send(cv2.imencode(".png", np.rot90(pictures.page()))[1].tobytes())
    web.post(f"/worksheets/{own.pk}/own/{own.blanks.get().pk}/turn/")
    assert "Looking for the lines" in web.get(f"/worksheets/{own.pk}/own/").text
    mark_waiting_pages()
    regions = own.blanks.get().regions
    assert (len(regions.answers), round(regions.name.bottom * 297)) == (9, 26)


def test_spoilt_or_stale_regions_save_nothing(web, own, send, pictures):
    shown = send(pictures.pdf)
    one = shown.context["editor"]["regions"][1]
    spoilt = [[], "boxes", [one, one], [one | {"role": 10**6}], [one | {"role": []}], [one | {"box": [0, 0, 2, 1]}]]
    for regions in [*spoilt, [one | {"box": [0, 0, float("nan"), 1]}], [one | {"blank": 10**6}]]:
        assert "notice error" in save(web, shown, regions).text
        assert not own.blanks.get().saved
    assert "mark them yourself: 2, 3, 4" in save(web, shown, [one]).text
    assert "changed while you were working" in save(web, shown).text


def test_a_saved_sheet_replaces_penmarks_own(web, own, send, pictures):
    address, shown = own.assignments.get().get_absolute_url(), send(pictures.pdf)
    assert "Print the sheets" in web.get(address).text
    save(web, shown)
    assert "Print the sheets" not in web.get(address).text


def test_a_blank_is_reached_only_by_the_worksheets_teachers(web, school_class, own, send, pictures):
    send(pictures.pdf)
    colleague, outsider = make_teacher("colleague"), signed_in(make_teacher("outsider"))
    school_class.teachers.add(colleague)
    root, blank = f"/worksheets/{own.pk}/own/", own.blanks.get().pk
    for visitor, status in ((web, 200), (signed_in(colleague), 200), (outsider, 404)):
        assert [visitor.get(root + end).status_code for end in ("", f"{blank}/picture.jpg")] == [status] * 2
    ends = ("upload/", "save/", f"{blank}/turn/", f"{blank}/remove/")
    assert {outsider.post(root + end).status_code for end in ends} == {404}


def test_one_blank_used_every_week_goes_by_the_answers_on_it(web, teacher, school_class, own, send, pictures):
    save(web, send(pictures.pdf))
    words = ["apple", "window", "purple", "horse", "cloud", "garden", "monkey", "pencil", "river"]
    own.assignments.update(date=DAY)
    latest = give(school_class, "\n".join(words), DAY + timedelta(weeks=1))
    blank = own.blanks.get()
    old, new = (each.questions.values_list("pk", flat=True) for each in (own, latest.worksheet))
    for region in blank.stored["answers"]:
        region["question"] = dict(zip(old, new, strict=True))[region["question"]]
    page = blank.page.upload.pages.create(index=1, state="marked")
    latest.worksheet.blanks.create(page=page, picture=blank.picture, stored=blank.stored, saved=True)

    [this_week] = upload(teacher, shoot(filled(pictures, words, "Ada")))
    assert (this_week.work.assignment, this_week.work.points) == (latest, 9)
    [late] = upload(teacher, shoot(filled(pictures, KEYS, "Ben")))
    assert (late.state, late.work) == ("unplaced", None)
    assert "Several worksheets use this paper" in late.problem


def test_next_weeks_copy_is_marked_on_the_same_sheet(web, teacher, school_class, own, send, pictures):
    save(web, send(pictures.pdf))
    own.questions.filter(number=2).update(left_out=True)
    assert "copied too" in web.post(f"/worksheets/{own.pk}/copy/", follow=True).text
    own.assignments.all().delete()
    own.delete()
    assign(teacher.worksheets.get(), school_class, school_class.current_students(), timezone.localdate())
    upload(teacher, shoot(filled(pictures, KEYS, "Ada")))
    assert marks("Ada") == [(key, "right") for key in KEYS if key != "friend"]

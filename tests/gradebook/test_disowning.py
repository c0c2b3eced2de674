import io

import pytest
from PIL import Image

from gradebook.accounts.staff import deactivate
from gradebook.feedback.notes import feedback_on
from gradebook.intake import tray
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Page, Work
from tests.classroom import answers_of, give, hand_in, make_teacher, photos, say, signed_in, type_in, upload
from tests.gradebook.test_any_paper import NUMBERED, WORDS, book

RIGHT = ["knee", "rabbit", "friend"]


def settle(browser, page, choice):
    browser.post(f"/pages/{page.pk}/settle/", {"choice": choice})
    mark_waiting_pages()


@pytest.mark.parametrize("in_a_scan", [False, True])
def test_a_page_goes_to_the_tray_of_whoever_disowns_it_and_not_of_who_uploaded_it(assignment, teacher, web, in_a_scan):
    supply, (ada, ben, cy) = make_teacher("supply"), assignment.works.all()
    assignment.school_class.teachers.add(supply)
    sent = photos(ada, RIGHT)[0]
    if in_a_scan:
        first, second = (Image.open(io.BytesIO(each)) for each in (sent, photos(cy, RIGHT)[0]))
        first.save(scan := io.BytesIO(), "PDF", save_all=True, append_images=[second], quality=92)
        sent = scan.getvalue()
    page, *others = upload(supply, sent)
    assignment.school_class.teachers.remove(supply)

    settle(web, page, "disown")
    assert signed_in(supply).get(f"/pages/{page.pk}/picture.jpg").status_code == 404
    deactivate(teacher, supply)
    web.post(f"/pages/{page.pk}/assign/", {"whose": f"#{ben.pk}"})
    mark_waiting_pages()
    assert [answer.read_text for answer in answers_of(ben)] == RIGHT
    assert Page.objects.get(pk=page.pk).upload.received == page.upload.received
    assert list(Page.objects.filter(upload__teacher=supply)) == others


def test_a_misspelling_that_was_let_pass_on_a_disowned_page_is_still_never_taught(assignment, work, web):
    answer = hand_in(work, ["knee", "rabit", "friend"])[1]
    say(answer, "accept-all", "rabit")
    settle(web, answer.page, "disown")
    ben = assignment.works.get(student__name="Ben")
    type_in(ben, ["knee", "rabi", "friend"])
    [feedback] = feedback_on(Work.objects.filter(pk=ben.pk))
    assert [note.word for note in feedback.missed] == ["rabbit"]


def test_a_disowned_page_that_is_tried_again_replaces_nobodys_marks_unasked(school_class, teacher, web):
    ada = give(school_class, "\n".join(WORDS)).works.first()
    upload(teacher, book("Name: Ada", "", *NUMBERED))
    [second] = upload(teacher, book("Name: Ada", "", "1. knee", "2. rabit", *NUMBERED[2:]))
    settle(web, second, "use")
    settle(web, second, "disown")
    upload(teacher, book("Name: Ada", "", "1. nee", *NUMBERED[1:]))
    tray.try_again(second)
    mark_waiting_pages()
    assert [answer.read_text for answer in answers_of(ada)][:2] == ["nee", "rabbit"]

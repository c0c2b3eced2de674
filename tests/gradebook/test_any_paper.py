"""Exercise books, dictations and photocopies go through the same upload as Penmark's own sheets."""

import io
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image

from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Page
from recognition.pages.files import open_page
from recognition.pages.layout import NAME
from recognition.training.books import Stationery, written_page
from recognition.training.pen import Hand
from recognition.training.photos import fill, photograph
from tests.classroom import (
    CLEAR_HAND,
    DAY,
    answers_of,
    give,
    make_class,
    make_teacher,
    photos,
    say,
    sign_in_browser,
    signed_in,
    type_in,
    upload,
)
from tests.gradebook.test_intake import as_pdf, states, without_qr
from tests.gradebook.test_marking import change_key

WORDS = ["knee", "rabbit", "friend", "because", "island", "thumb"]
NUMBERED = [f"{number}. {word}" for number, word in enumerate(WORDS, 1)]


def book(*rows, seed=0):
    rng = np.random.default_rng(seed)
    return photograph(written_page(rows, Hand(CLEAR_HAND), rng), rng, 4)


def outcomes(work):
    return [answer.outcome for answer in answers_of(work)]


def choose(web, page, work):
    web.post(f"/pages/{page.pk}/assign/", {"whose": f"#{work.pk}"})
    mark_waiting_pages()


@pytest.fixture
def year(teacher):
    return make_class(teacher, ["Amara Okafor", "Martha Reed", "Sam Lee", "Sam Patel"])


@pytest.fixture
def works(year):
    give(year, "train\nsleep\ncoat\nnight\nbeach\nsummer", DAY - timedelta(weeks=1))
    return {work.student.name: work for work in give(year, "\n".join(WORDS)).works.all()}


def test_a_book_finds_its_student_and_worksheet_and_a_skipped_answer_shifts_nothing(works, teacher, web):
    [page] = upload(teacher, book("Name: Amara", "", "knee", "rabit", "because", "island", "thumb"))
    assert page.work == works["Amara Okafor"]
    assert outcomes(page.work) == ["right", "wrong", "blank", "right", "right", "right"]
    assert "by the name written on it" in web.get(f"/upload/{page.upload.batch}/").text
    assert signed_in(make_teacher("outsider")).get(f"/pages/{page.pk}/match/").status_code == 404


def test_a_name_that_two_children_share_is_asked_about(works, teacher, web):
    [page] = upload(teacher, book("Name: Sam", "", *NUMBERED))
    assert (page.state, page.work) == ("unplaced", None)
    tray = web.get("/tray/").text
    assert [name for name in works if f"It is {name}" in tray] == ["Sam Lee", "Sam Patel"]
    choose(web, page, works["Sam Patel"])
    assert outcomes(works["Sam Patel"]) == ["right"] * 6


def test_a_first_answer_that_is_also_a_childs_name_does_not_file_the_page(teacher):
    give(make_class(teacher, ["Rose Hill", "Martha Reed"]), "rose\nrabbit\nfriend\nbecause")
    assert states(upload(teacher, book("Rose", "rabbit", "friend", "because"))) == ["unplaced"]


def test_the_same_worksheet_in_two_classes_goes_by_the_name(works, teacher):
    other = make_class(teacher, ["Henry Stone"], "Year 4")
    worksheet = works["Sam Lee"].assignment.worksheet
    signed_in(teacher).post(worksheet.get_absolute_url(), {"classes": other.pk, "date": DAY})
    [page] = upload(teacher, book("Henry Stone", "", *NUMBERED))
    assert page.work.student.school_class == other


def test_a_page_of_another_worksheet_gets_no_confident_marks(works, teacher, web):
    [page] = upload(teacher, book("Name: Amara", "", "1. apple", "2. window", "3. purple", "4. horse", "5. cloud"))
    assert (page.state, page.work) == ("unplaced", None)
    assert "does not clearly match any worksheet" in page.problem
    choose(web, page, works["Amara Okafor"])
    assert outcomes(works["Amara Okafor"]) == ["review"] * 6


def test_a_list_over_two_pages_is_put_together(works, teacher):
    upload(teacher, book("Name: Amara", "", *NUMBERED[:3]))
    [second] = upload(teacher, book("Name: Amara", "", *NUMBERED[3:]))
    assert (second.state, outcomes(works["Amara Okafor"])) == ("marked", ["right"] * 6)


def test_a_dictation_is_marked_word_by_word(year, teacher, web):
    passage = "The little rabbit ran home.\nShe was late for dinner."
    assignment = give(year, passage, kind="dictation")
    [page] = upload(teacher, book("Name: Martha", "", "The litle rabbit ran", "home. She was late", "for dinner."))
    answers = answers_of(assignment.works.get(student__name="Martha Reed"))
    assert [str(answer.question) for answer in answers] == passage.replace(".", "").split()
    assert [answer.read_text for answer in answers if answer.outcome != "right"] == ["litle"]
    assert answers[1].box[2] <= answers[2].box[0] + 0.01
    assert "little: Wrong" in web.get(f"/pages/{page.pk}/match/").text
    assert web.get(f"/worksheets/{assignment.worksheet_id}/answers.pdf").status_code == 200


def test_mending_a_dictations_word_mends_its_passage(year, web):
    assignment = give(year, "“Go hom,” she said.\nGo!", kind="dictation")
    change_key(web, assignment, {2: {"keys": "home"}})
    assignment.worksheet.refresh_from_db()
    assert assignment.worksheet.passage == '"Go home," she said.\nGo!'


def test_a_second_photo_is_never_filed_under_an_older_test_that_the_child_missed(works, year, teacher):
    latest = give(year, "\n".join(WORDS), DAY + timedelta(days=3)).works.get(student__name="Amara Okafor")
    type_in(latest, WORDS)
    assert states(upload(teacher, book("Name: Amara", "", *NUMBERED))) == ["unplaced"]


def test_photocopies_of_an_unnamed_sheet_go_by_the_names_on_them(works, teacher, web):
    assignment = works["Sam Lee"].assignment
    pdf = b"".join(web.get(f"/assignments/{assignment.pk}/unnamed.pdf").streaming_content)
    layout, rng = assignment.worksheet.layouts.get().layout, np.random.default_rng(0)
    found = []
    for name in ("Martha", "Sam Lee", ""):
        written = dict(zip((area.question for area in layout.answers), [name, *WORDS], strict=True))
        inks = {question: Hand(CLEAR_HAND).write(text, rng) for question, text in written.items() if text}
        found += upload(teacher, photograph(fill(open_page(io.BytesIO(pdf)), layout, inks, rng), rng, 3))
    assert layout.answers[0].question == NAME
    assert [page.work for page in found] == [works["Martha Reed"], works["Sam Lee"], None]
    assert "It is Amara Okafor" in web.get("/tray/").text
    choose(web, found[2], works["Amara Okafor"])
    assert [outcomes(works[name]) for name in ("Martha Reed", "Sam Lee", "Amara Okafor")] == [["right"] * 6] * 3


def test_a_sheet_with_a_spoilt_qr_code_is_taken_only_for_the_student_it_was_printed_for(assignment, work, teacher, web):
    [page] = upload(teacher, without_qr(work))
    choose(web, page, assignment.works.get(student__name="Ben"))
    assert states(Page.objects.all()) == ["unplaced"]
    choose(web, page, work)
    assert outcomes(work) == ["right"] * 3


def test_a_two_sided_scan_needs_no_attention_for_its_blank_or_upside_down_sides(assignment, teacher):
    ada, ben, _ = assignment.works.all()

    def jpeg(picture):
        picture.save(data := io.BytesIO(), "JPEG", quality=90)
        return data.getvalue()

    back = jpeg(Image.new("RGB", (1240, 1754), (246, 246, 244)))
    turned = jpeg(Image.open(io.BytesIO(photos(ben, WORDS[:3])[0])).rotate(180))
    ruled = jpeg(Image.fromarray(Stationery().blank()))
    pages = upload(teacher, as_pdf([*photos(ada, WORDS[:3]), back, turned, ruled]), "scan.pdf")
    assert states(pages) == ["marked", "blank", "marked", "blank"]
    assert states(upload(teacher, back)) == ["failed"]


def test_a_match_is_mended_by_dragging(transactional_db, works, teacher, page, live_server):
    [photo] = upload(teacher, book("Name: Amara", "", *WORDS))
    work = works["Amara Okafor"]
    first, *_, last = answers_of(work)
    say(first, "accept")
    say(last, "wrong")
    sign_in_browser(page, live_server, teacher)
    page.goto(f"{live_server.url}/pages/{photo.pk}/match/")
    page.get_by_title("1. knee").drag_to(page.get_by_title("2. rabbit"))
    page.get_by_title("3. friend").drag_to(page.get_by_role("heading", level=1))
    page.get_by_role("button", name="This match is right").click()
    page.get_by_text("The marks now follow your match.").wait_for()
    assert [answer.read_text for answer in answers_of(work)] == ["rabbit", "knee", "", *WORDS[3:]]
    assert outcomes(work) == ["wrong", "wrong", "blank", "right", "right", "wrong"]

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from gradebook.marking import recording
from gradebook.marking.marks import remark
from gradebook.models import Ink
from tests.classroom import answers_of, give, hand_in, make_class, say, sign_in_browser

WRITTEN = {
    "Ada": ["nee", "rabbit", "frend"],
    "Ben": ["nee", "rabbit", "friend"],
    "Cy": ["nee", "rabbit", "friend"],
    "Dee": ["knee", "rabit", "friend"],
}


@pytest.fixture
def doubted(transactional_db, teacher, page, live_server, monkeypatch):
    """Every answer needs a look, and the browser is at the start of the queue."""
    monkeypatch.setattr(recording, "MOST_SPOT_CHECKED", 0)
    assignment = give(make_class(teacher, WRITTEN))
    for work in assignment.works.all():
        hand_in(work, WRITTEN[work.student.name])
    Ink.objects.update(doubtful=True)
    remark(assignment.works.all())
    sign_in_browser(page, live_server, teacher)
    page.goto(f"{live_server.url}/assignments/{assignment.pk}/review/")
    return assignment


def shows(page, key, students):
    expect(page.locator("#keys")).to_have_text(key)
    expect(page.locator("#crops li")).to_have_text(students)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marks(assignment):
    return {work.student.name: [(a.outcome, a.letters) for a in answers_of(work)] for work in assignment.works.all()}


def tab_to(page, name):
    for _ in range(40):
        press(page, "Tab")
        if page.evaluate("document.activeElement.textContent") == name:
            with page.expect_navigation():
                return press(page, "Enter")
    raise AssertionError(f"Tab never reached {name}.")


def test_a_class_is_reviewed_by_keyboard_alone_and_the_heatmap_changes(doubted, page, live_server):
    before = page.context.new_page()
    before.goto(live_server.url + reverse("question-heatmap", args=[doubted.pk]))
    expect(before.get_by_role("row", name="Ada").locator("td:not(.note)")).to_have_text([re.compile(r"\?")] * 3)
    before.close()

    shows(page, "knee", ["Ada", "Ben", "Cy"])
    press(page, "ArrowRight", "ArrowRight", "p")
    expect(page.get_by_role("dialog")).to_contain_text("Ben")
    press(page, "p", "Space")
    shows(page, "knee", ["Ada", "Cy"])
    press(page, "1")
    shows(page, "knee", ["Ben"])
    press(page, "t", "w", "e", "e", "Enter")
    shows(page, "knee", ["Dee"])
    press(page, "w", "u")
    shows(page, "knee", ["Dee"])
    press(page, "r")
    shows(page, "rabbit", ["Ada", "Ben", "Cy"])
    press(page, "r", "a")
    shows(page, "friend", ["Ben", "Cy", "Dee"])
    press(page, "s", "i", "r")
    expect(page.get_by_role("heading", name="All checked")).to_be_visible()
    assert marks(doubted) == {
        "Ada": [("wrong", "nee"), ("right", "rabbit"), ("illegible", None)],
        "Ben": [("wrong", "wee"), ("right", "rabbit"), ("right", "friend")],
        "Cy": [("wrong", "nee"), ("right", "rabbit"), ("right", "friend")],
        "Dee": [("right", "knee"), ("accepted", None), ("right", "friend")],
    }
    expect(page.get_by_role("link", name="See the scores")).to_be_focused()
    with page.expect_navigation():
        press(page, "Enter")
    tab_to(page, "Who missed what")
    signs = [re.compile(sign) for sign in "✗✓✗"]
    expect(page.get_by_role("row", name="Ada").locator("td:not(.note)")).to_have_text(signs)


def test_a_decision_that_could_not_be_saved_comes_back(doubted, page):
    page.route("**/settle/", lambda route: route.abort())
    page.get_by_role("button", name="Right").click()
    expect(page.locator("#problems")).to_contain_text("That was not saved")
    shows(page, "knee", ["Ada", "Ben", "Cy"])
    page.unroute("**/settle/")
    press(page, "e", "Enter")
    shows(page, "knee / nee", ["Dee"])


def test_saving_an_editor_left_open_keeps_a_spelling_accepted_meanwhile(doubted, page, live_server):
    page.goto(f"{live_server.url}/worksheets/{doubted.worksheet_id}/edit/")
    say(answers_of(doubted.works.first())[0], "accept-all", "nee")
    page.get_by_role("group", name="Question 3").get_by_label("Answer").fill("frend")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("The marks now follow this key.").wait_for()
    assert [str(question) for question in doubted.worksheet.questions.all()] == ["knee / nee", "rabbit", "frend"]

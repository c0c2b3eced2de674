import pytest
from django.test import Client
from playwright.sync_api import expect

from gradebook.models import Assignment, Practice
from gradebook.practice.retests import set_retest
from gradebook.practice.starters import starters
from tests.classroom import make_class, make_teacher, signed_in, worksheet_data
from tests.practice.helpers import on, page_texts, plans, practise, sit, words


@pytest.fixture
def marked(school_class):
    sit(school_class, "knee, write, rabbit", Ada="nee, rite, rabbit", Ben="nee, rite, rabit")
    return school_class


@pytest.fixture
def tab(page, live_server, web):
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in web.cookies.items()]
    )
    return page


def test_a_teacher_makes_sheets_swaps_words_and_sets_a_retest(marked, tab, live_server):
    tab.goto(live_server.url + marked.get_absolute_url())
    tab.get_by_role("link", name="Practice sheets").click()
    tab.get_by_role("button", name="A sheet for each student").click()
    ada = tab.locator(".sheet").first
    ada.get_by_role("button", name="Swap write").click()
    expect(ada.get_by_label("Word 2")).not_to_have_value("write")
    ada.get_by_label("Word 3").fill("🦄")
    ada.get_by_label("Word 4").click()
    expect(ada.get_by_role("status")).to_contain_text("Not saved")
    ada.get_by_label("Word 3").fill("island")
    ada.get_by_label("Word 4").click()
    expect(ada.get_by_role("status")).to_have_text("Saved")
    tab.get_by_role("button", name="Set a retest").click()
    expect(tab.get_by_role("link", name="Print the words to read out")).to_be_visible()
    asked = [each.keys[0] for each in Practice.objects.get().retests.get().works.first().questions()]
    assert (asked[0], asked[2], "write" in asked, len(asked)) == ("knee", "island", False, 8)


def test_the_group_to_teach_next_gets_its_sheet_in_one_click(marked, tab, live_server):
    tab.goto(live_server.url + marked.get_absolute_url())
    tab.get_by_role("button", name="Make their practice sheet").first.click()
    expect(tab.locator(".sheet h2")).to_have_text(["Ada, Ben"])
    assert words(plans(Practice.objects.get())["Ben"], "missed") == ["knee", "write"]


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ([""], "needs from 1 to 8"),
        (list("abcdefghi"), "from 1 to 8"),
        (["a" * 99], "longer than"),
        (["12"], "not a word"),
    ],
)
def test_a_bad_word_is_refused_and_the_sheet_stays(marked, web, typed, problem):
    practice = practise(marked)
    before = plans(practice)
    assert problem in web.post(f"/practice/{practice.pk}/1/", {"word": typed}, follow=True).text
    assert plans(practice) == before


def test_the_longest_words_and_name_still_fit_one_page(teacher, web):
    practice = practise(make_class(teacher, ["W" * 80], paper="letter"))
    web.post(f"/practice/{practice.pk}/1/", {"word": ["w" * 23 + end for end in "abcdefgh"]})
    [text] = page_texts(web.get(f"/practice/{practice.pk}/sheets.pdf"))
    assert "w" * 23 + "h" in text.replace(" ", "")


def test_a_second_click_sets_no_second_retest_and_its_practice_is_kept(marked, web):
    address = practise(marked).get_absolute_url()
    assert web.post(address, {"date": on(1)}).url == web.post(address, {"date": on(1)}).url
    assert "so they are kept" in web.post(f"{address}delete/", follow=True).text


def test_practice_is_reached_only_by_the_classs_own_teachers(marked, teacher, web):
    practice = practise(marked)
    own, retest = practice.get_absolute_url(), set_retest(practice, teacher, on(1))
    pages = [f"/classes/{marked.pk}/practice/", own, f"{own}sheets.pdf", f"{own}1/sheet.pdf"]
    pages.append(f"/assignments/{retest.pk}/read-out.pdf")
    marked.teachers.add(colleague := make_teacher("colleague"))
    outsider = signed_in(other := make_teacher("outsider"))
    for visitor, status in ((web, 200), (signed_in(colleague), 200), (outsider, 404), (Client(), 302)):
        assert [visitor.get(address).status_code for address in pages] == [status] * len(pages)
    assert {outsider.post(address).status_code for address in [*pages, f"{own}1/", f"{own}delete/"]} == {404}
    theirs = {"mode": "student", "language": "en", "students": marked.students.first().pk}
    outsider.post(f"/classes/{make_class(other).pk}/practice/", theirs)
    assert Practice.objects.count() == 1


def test_a_new_teacher_gets_from_a_starter_list_to_printing_without_typing(teacher, tab, live_server):
    make_class(teacher, variety="american")
    tab.goto(f"{live_server.url}/worksheets/new/")
    tab.get_by_text("Start from a ready-made list").click()
    tab.get_by_role("link", name="Everyday puzzles").click()
    tab.get_by_role("button", name="Make the worksheet").click()
    expect(tab.get_by_role("link", name="Print the sheets")).to_be_visible()
    assert str(Assignment.objects.get().worksheet.questions.last()) == "color"


def test_every_starter_list_makes_a_worksheet_of_just_its_words(teacher, web):
    for starter in starters().values():
        web.post("/worksheets/new/", worksheet_data(**starter.form_data("british"), date=on(0)))
        assert [str(each) for each in teacher.worksheets.first().questions.all()] == starter.words

"""Test, release, sign in, practise, retest and master, all in one browser. The handwriting is synthetic."""

from datetime import timedelta

import pypdfium2
from django.utils import timezone
from playwright.sync_api import expect

from gradebook.intake.tasks import mark_waiting_pages
from tests import classroom
from tests.feedback.students import press, scan


def teacher_signs_in(page, site):
    page.goto(f"{site}/sign-in/")
    page.get_by_label("Username").fill("rivera")
    page.get_by_label("Password").fill("chalk-and-talk")
    press(page, "Sign in")
    press(page, "Year 3")


def upload_latest_test(page, student, misspelt):
    """From the assignment's page, and back to it."""
    expect(page.get_by_role("link", name="Print the sheets")).to_be_visible()
    work = student.works.latest("pk")
    words = [question.keys[0] for question in work.questions()]
    [photo] = classroom.photos(work, [misspelt.get(word, word) for word in words])
    press(page, "Upload photos")
    page.wait_for_url("**/upload/*/")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator("[type=file]").set_input_files({"name": "ada.jpg", "mimeType": "image/jpeg", "buffer": photo})
    mark_waiting_pages()
    page.goto(page.url.partition("/upload/")[0] + work.assignment.get_absolute_url())
    return work


def test_a_missed_word_is_practised_retested_and_mastered(page, live_server, settings, school_class):
    settings.PENMARK_URL = site = live_server.url
    ada, today = school_class.students.get(name="Ada"), timezone.localdate()

    teacher_signs_in(page, site)
    press(page, "Make a worksheet")
    page.get_by_label("Title").fill("Week 1")
    page.get_by_label("Words", exact=True).fill("knee\nrabbit\nfriend")
    press(page, "Make the worksheet")
    upload_latest_test(page, ada, {"knee": "nee"})
    press(page, "Release to students")
    press(page, "Ada")
    knee = page.locator(".answer").first  # Letters are pointed at only once they are sure or confirmed.
    knee.get_by_text("Change").click()
    knee.get_by_label("What is written").fill("nee")
    with page.expect_response(lambda response: response.request.method == "POST"):
        knee.get_by_role("button", name="Save").click()
    page.get_by_label("Your comment to Ada").fill("Watch the quiet k.")
    press(page, "Save the comment")
    expect(page.locator("#comment-saved")).to_have_text("Saved.")

    scan(page, ada)
    press(page, "Week 1")
    expect(page.get_by_text("2 out of 3")).to_be_visible()
    expect(page.get_by_text("Watch the quiet k.")).to_be_visible()
    expect(page.locator("mark")).to_have_text(["k"])
    assert page.get_by_alt_text("What you wrote for number 1").evaluate("i => i.decode().then(() => i.naturalWidth)")
    press(page, "Try it")
    page.wait_for_url("**/try/")
    press(page, "Cover it")
    page.keyboard.type("knee\n")
    press(page, "All done")
    press(page, "Sign out")
    page.wait_for_url("**/me/sign-in/")

    teacher_signs_in(page, site)
    press(page, "Practice sheets")
    press(page, "A sheet for each student")
    sheets = page.get_by_role("link", name="Print the practice sheets").evaluate("link => link.href")
    adas_sheet = pypdfium2.PdfDocument(page.request.get(sheets).body())[0].get_textpage().get_text_range()
    assert "knee" in adas_sheet
    practice = page.url
    for days in (1, 3, 10):
        page.goto(practice)
        page.get_by_label("Day of the retest").fill(str(today + timedelta(days)))
        page.get_by_role("button", name="retest").click()
        retest = upload_latest_test(page, ada, {})
        assert retest.answers.get(key="knee").outcome == "right"
        if days < 10:
            press(page, "Release to students")
            expect(page.get_by_role("button", name="Hide it from students")).to_be_visible()

    scan(page, ada)
    expect(page.get_by_role("link", name="Retest")).to_have_count(2)
    expect(page.get_by_text("Words you have mastered")).to_have_count(0)
    teacher_signs_in(page, site)
    page.goto(site + retest.assignment.get_absolute_url())
    press(page, "Release to students")
    expect(page.get_by_role("button", name="Hide it from students")).to_be_visible()
    scan(page, ada)
    expect(page.locator(".mastered li")).to_have_text(["knee"])

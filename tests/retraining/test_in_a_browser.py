from playwright.sync_api import expect

from gradebook.retraining.models import Run
from gradebook.retraining.samples import samples
from gradebook.retraining.tasks import do_waiting_runs
from tests.classroom import give, hand_in, sign_in_browser
from tests.retraining.school import mark_all_right, stock_up


def backwards(word, turn=0):
    """The whole class writes e back to front, like a 3."""
    return word.replace("e", "3")


def test_correct_retrain_compare_promote_and_roll_back(page, live_server, teacher, short_exam):
    school_class = stock_up(teacher, backwards, mark_all_right).school_class
    ada, ben, cy, *_ = give(school_class, "knee").works.all()
    [misread] = hand_in(ada, [backwards("knee")])
    assert misread.outcome != "right"
    sign_in_browser(page, live_server, teacher)

    page.goto(live_server.url + ada.get_absolute_url())
    page.locator(".answer summary").click()
    page.get_by_label("What is written").fill("knee")
    page.get_by_label("What is written").press("Enter")
    expect(page.locator(".answer .mark")).to_contain_text("Right")
    assert samples().last().label == "knee"

    page.goto(f"{live_server.url}/reader/")
    expect(page.get_by_text("It has 251 to learn from, and 100 more")).to_be_visible()
    page.get_by_role("button", name="Train a new reader").click()
    expect(page.get_by_role("heading", name="Waiting to start")).to_be_visible()
    Run.objects.update(steps=30)
    do_waiting_runs()

    page.get_by_role("link", name="Compare it with the reader in use").click()
    expect(page.get_by_text("It reads your students' handwriting better.")).to_be_visible()
    expect(page.get_by_role("heading", name="Now read better")).to_be_visible()
    page.get_by_role("button", name="Promote it").click()
    expect(page.get_by_role("heading", name="In use: Version")).to_be_visible()
    assert hand_in(ben, [backwards("knee")])[0].outcome == "right"

    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("heading", name="In use: the reader that comes with Penmark")).to_be_visible()
    assert hand_in(cy, [backwards("knee")])[0].read_text == misread.read_text

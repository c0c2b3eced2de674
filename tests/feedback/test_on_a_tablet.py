import pytest
from playwright.sync_api import expect

from gradebook.feedback.cards import card_for
from tests.feedback.students import press, sat, scan, with_voices

CLOUD, FRENCH, BRITISH = ("Cloud", "fr-FR", False), ("Amélie", "fr_CA", True), ("Daniel", "en-GB", True)


@pytest.fixture(autouse=True)
def reachable(settings, live_server):
    settings.PENMARK_URL = live_server.url


def test_a_cards_token_is_in_no_address_or_header_and_back_shows_nothing_after_signing_out(page, returned):
    requests = []
    page.on("request", lambda request: requests.append(request))
    scan(page, returned.student)
    press(page, "Spellings")
    press(page, "Sign out")
    expect(page.get_by_label("Type the code on your card")).to_be_visible()
    token = card_for(returned.student).token
    assert not any(token in f"{each.url} {each.headers}" for each in requests)
    while page.url != "about:blank":
        assert (page.url.partition("/me/")[2], "Ada" in page.content()) == ("sign-in/", False)
        page.go_back()


def test_back_does_not_give_away_the_last_childs_code(page, work, live_server):
    code = card_for(work.student).code
    page.goto(f"{live_server.url}/me")
    for typed, shown in ((code[:-1], "Look again."), (code, "Hello, Ada!")):
        page.get_by_label("Type the code on your card").fill(typed)
        press(page, "Go")
        expect(page.get_by_text(shown)).to_be_visible()
        page.wait_for_load_state()
    press(page, "Sign out")
    page.wait_for_url("**/sign-in/")
    while page.url != "about:blank":
        expect(page.get_by_label("Type the code on your card")).to_be_empty()
        page.go_back()


def test_a_tablet_left_alone_clears_its_screen(page, returned):
    page.clock.install()
    scan(page, returned.student)
    page.clock.fast_forward("20:10")
    expect(page.get_by_label("Type the code on your card")).to_be_visible()


def test_a_tab_left_open_does_not_show_the_last_childs_work_to_the_next(page, returned):
    scan(page, returned.student)
    press(page, "Spellings")
    expect(page.get_by_text("1 out of 3")).to_be_visible()
    scan(page.context.new_page(), returned.student.school_class.students.get(name="Ben"))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # A headless tab is never hidden.
    expect(page.get_by_role("heading", name="There is nothing here")).to_be_visible()


def test_look_cover_type_check_with_no_spelling_aids_and_a_voice_on_the_device(page, work):
    sat(work.student, "école", ["ecole"], language="fr")
    with_voices(page, CLOUD, BRITISH, FRENCH)
    scan(page, work.student)
    press(page, "Spellings")
    press(page, "Try it")
    page.wait_for_load_state()
    press(page, "Hear it")
    assert page.evaluate("said") == [["école", "Amélie"]]
    press(page, "Cover it")
    assert "cole" not in page.inner_text("body") + page.title()
    typed = page.get_by_label("Type it")
    aids = ("spellcheck", "autocorrect", "autocomplete", "autocapitalize", "writingsuggestions")
    assert [typed.get_attribute(each) for each in aids] == ["false", "off", "off", "off", "false"]
    page.keyboard.type("ecole\n")
    expect(page.get_by_role("heading", name="Good try")).to_be_focused()
    press(page, "Cover it again")
    press(page, "é")
    page.keyboard.type("cole\n")
    expect(page.get_by_role("heading", name="You did it!")).to_be_visible()


def test_the_listening_game_is_won_by_choosing_the_word_that_was_said(page, work):
    sat(work.student, "bat", ["pat"])
    with_voices(page, BRITISH)
    scan(page, work.student)
    press(page, "Spellings")
    press(page, "Listening game")
    for _ in range(6):
        press(page, "Listen")
        heard = page.evaluate("said.at(-1)[0]")
        choices = page.locator(".choices button").all_inner_texts()
        assert choices[0].replace("b", "p") == choices[1].replace("b", "p")
        page.get_by_role("button", name=choices[choices[0] == heard], exact=True).click()
        expect(page.get_by_role("status")).to_have_text("Listen again.")
        page.get_by_role("button", name=heard, exact=True).click()
    expect(page.get_by_role("heading", name="Good listening!")).to_be_visible()


def test_with_no_voice_on_the_device_nothing_offers_to_speak(page, work, live_server):
    answer = sat(work.student, "bat", ["pat"]).answers.get()
    with_voices(page, ("Cloud", "en-GB", False), FRENCH)
    scan(page, work.student)
    press(page, "Spellings")
    page.wait_for_load_state()
    assert page.locator("article .actions").inner_text().strip() == "Try it"
    page.goto(f"{live_server.url}/me/answers/{answer.pk}/listen/")
    expect(page.get_by_text("Ask a friend to say one word")).to_be_visible()

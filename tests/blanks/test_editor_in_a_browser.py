import pytest
from playwright.sync_api import expect

from gradebook.intake.tasks import mark_waiting_pages
from tests.blanks.conftest import KEYS
from tests.classroom import sign_in_browser


@pytest.fixture
def editor(transactional_db, teacher, own, pictures, page, live_server):
    sign_in_browser(page, live_server, teacher)
    page.goto(live_server.url + own.get_absolute_url())
    page.get_by_role("link", name="Use your own sheet").click()
    page.set_input_files("#files", {"name": "sheet.pdf", "mimeType": "application/pdf", "buffer": pictures.pdf})
    press(page, "Upload")
    expect(page.get_by_text("Looking for the lines")).to_be_visible()
    mark_waiting_pages()
    expect(page.locator(".region")).to_have_count(10)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shown(page):
    """The keys, in the order in which their boxes were proposed."""
    return [text.split(". ")[-1] for text in page.locator(".region").all_inner_texts()[1:]]


def saved(page, worksheet):
    press(page, "Save")
    expect(page.get_by_text("Saved. Upload")).to_be_visible()
    keys = {question.pk: question.keys[0] for question in worksheet.questions.all()}
    return {keys.get(question): box for question, box in worksheet.blanks.get().regions.answers}


def test_boxes_are_moved_and_resized_by_mouse_keyboard_or_taps_alone(editor, own):
    before = [region.box for region in own.blanks.get().regions.answers]
    sheet = editor.locator(".blank img")
    width = sheet.bounding_box()["width"]
    for grip in (".region:has-text('because')", ".region:has-text('because') .corner"):
        editor.locator(grip).hover()
        box = editor.locator(grip).bounding_box()
        editor.mouse.down()
        editor.mouse.move(box["x"] + box["width"] / 2 + 0.02 * width, box["y"] + box["height"] / 2, steps=3)
        editor.mouse.up()
    editor.get_by_role("button", name="2. friend").focus()
    for key in ("ArrowDown", "ArrowDown", "Shift+ArrowLeft"):
        editor.keyboard.press(key)
    editor.keyboard.press("Enter")
    expect(editor.get_by_label("This box is for")).to_be_focused()
    for name in ("3. people", "Move left", "Taller", "4. water", "Tap a new place"):
        press(editor, name)
    sheet.click(position={"x": width / 2, "y": 300})

    after = saved(editor, own)
    moves = [(0.02, 0, 0.04, 0), (0, 0.01, -0.005, 0.01), (-0.005, 0, -0.005, 0.005)]
    for key, box, move in zip(KEYS, before, moves, strict=False):
        assert [new - old for new, old in zip(after[key], box, strict=True)] == pytest.approx(move, abs=0.002)
    assert (after["water"].left + after["water"].right) / 2 == pytest.approx(0.5, abs=0.003)


def test_renumbering_moves_the_other_boxes_along(editor, own):
    press(editor, "Number down")
    assert shown(editor) == [KEYS[n] for n in (0, 3, 6, 1, 4, 7, 2, 5, 8)]
    press(editor, "Number across")
    press(editor, "Add a box")
    expect(editor.locator("#standing")).to_contain_text("1 box is not marked")
    editor.get_by_label("This box is for").select_option("2. friend")
    assert shown(editor) == ["because", *KEYS[2:], "Not marked", "friend"]
    press(editor, "Remove box")
    assert shown(editor) == KEYS
    editor.get_by_role("button", name="5. enough").press("Delete")
    expect(editor.locator("#standing")).to_contain_text("No box yet for 5.")
    assert list(saved(editor, own)) == [key for key in KEYS if key != "enough"]


def test_a_finger_drags_the_chosen_box(editor, own):
    before = own.blanks.get().regions.answers[0].box
    press(editor, "1. because")
    box, touch = editor.locator("[aria-pressed=true]").bounding_box(), editor.context.new_cdp_session(editor)
    for kind, down in (("touchStart", 10), ("touchMove", 30), ("touchMove", 50)):
        points = [{"x": box["x"] + 40, "y": box["y"] + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    moved = 40 / editor.locator(".blank img").bounding_box()["height"]
    assert saved(editor, own)["because"].top == pytest.approx(before.top + moved, abs=0.002)

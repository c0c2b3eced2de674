"""From an empty install to marks, in a browser, with real handwriting."""

from playwright.sync_api import expect

from benchmarks.handwriting import load_words
from benchmarks.live import PASSWORD, penmark, setup_link
from tests.whole.sheets import photographed


def test_a_teacher_goes_from_an_empty_install_to_marks(page, shared, tmp_path):
    ink = {word.text: word.image for word in reversed(load_words("iam-dev"))}
    with penmark("serve", "--port", "0", data=tmp_path) as server:
        page.goto(setup_link(server))
        page.get_by_label("Username").fill("rivera")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Create my account").click()

        page.get_by_label("Class name").fill("Year 3")
        page.get_by_label("Students' names").fill("Ada\nBen\nCy")
        page.get_by_role("button", name="Check the names").click()
        page.get_by_role("button", name="Make the class").click()

        page.get_by_label("Words", exact=True).fill("which\nthey\nbefore")
        page.get_by_role("button", name="Make the worksheet").click()
        sheets = page.get_by_role("link", name="Print the sheets").evaluate("link => link.href")
        written = [["which", "they", "before"], ["which", "the", "before"], ["which", "they", "before"]]
        ada, ben, _ = photographed(page.request.get(sheets).body(), [[ink[word] for word in each] for each in written])

        page.get_by_role("link", name="Upload photos").click()
        files = {"ben.jpg": ben, "notes.txt": b"Trip money", "ada.jpg": ada}
        page.locator("[type=file]").set_input_files(
            [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()]
        )
        expect(page.get_by_role("heading", name="2 pages marked")).to_be_visible(timeout=30_000)
        expect(page.get_by_role("row", name="notes.txt")).to_contain_text("Could not be read")

        page.get_by_role("link", name="See scores").click()
        for student, score in {"Ada": "3 / 3", "Ben": "2 / 3", "Cy": "Not handed in"}.items():
            expect(page.get_by_role("row", name=student)).to_contain_text(score)

        page.get_by_role("link", name="Ben").click()
        second = page.locator(".answer").nth(1)
        assert second.get_by_alt_text("Ben's handwriting").evaluate("i => i.decode().then(() => i.naturalWidth)") > 50
        expect(second.locator(".letters")).to_be_visible()
        second.get_by_text("Change").click()
        second.get_by_label("What is written").fill("the")
        second.get_by_role("button", name="Save").click()
        expect(second.locator(".letters .missing")).to_have_text(["y"])
        second.get_by_text("Change").click()
        second.get_by_role("button", name="Accept anyway").click()
        expect(page.locator("#score")).to_have_text("3 / 3")

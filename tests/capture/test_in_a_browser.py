import io
import shutil

import cv2
import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from gradebook.models import Page
from tests.capture.cameras import frame
from tests.classroom import sign_in_browser

SLOW = {"timeout": 30_000}
GRAIN = cv2.resize(np.random.default_rng(0).uniform(0.7, 1, (120, 8)), (1920, 1080))
DESK = (GRAIN[..., None] * (125, 175, 215)).astype(np.uint8)  # Pale wood.


class FakeCamera:
    """Chromium plays this one-frame film over and over, reading it afresh each time, so the test can change it."""

    HEADER = b"YUV4MPEG2 W1920 H1080 F5:1 Ip A1:1 C420jpeg\nFRAME\n"

    def __init__(self, path):
        self.path = path
        path.touch()
        self.show(DESK)

    def show(self, picture):
        with self.path.open("r+b") as film:
            film.write(self.HEADER + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


@pytest.fixture
def webcam(browser, tmp_path):
    """The camera, and a tab that sees through it."""
    camera = FakeCamera(tmp_path / "camera.y4m")
    fakes = ["ui-for-media-stream", "device-for-media-stream"]
    flags = [*(f"--use-fake-{each}" for each in fakes), f"--use-file-for-fake-video-capture={camera.path}"]
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with browser.browser_type.launch(executable_path=chromium, args=flags) as with_camera:
        tab, errors = with_camera.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error.message))
        yield camera, tab
    assert errors == []


def test_a_webcam_takes_each_steady_page_once(webcam, worker, live_server, teacher, assignment, batch):
    camera, tab = webcam
    ada, ben, _ = assignment.works.all()
    blurred, sharp = (decoded(frame(ada, blur=blur)) for blur in (2.6, 0.5))
    bens = decoded(frame(ben, ["knee", "rabit", "friend"]))  # It lies exactly where Ada's did.
    sign_in_browser(tab, live_server, teacher)
    tab.goto(live_server.url + batch)
    tab.get_by_role("link", name="Use this device's camera").click()
    cue, result = tab.locator("#cue"), tab.get_by_role("status")
    expect(cue).to_have_text("Put a page in view", **SLOW)

    camera.show(blurred)
    expect(result).to_contain_text("Too blurry, take it again", **SLOW)
    camera.show(sharp)  # The camera has found its focus, and nothing else has changed.
    expect(result).to_contain_text("Ada: 3 out of 3", **SLOW)

    for picture in (sharp, bens):
        camera.show(DESK)
        expect(cue).to_have_text("Put a page in view", **SLOW)
        camera.show(picture)
        expect(cue).to_have_text("Next page, please", **SLOW)
    expect(result).to_contain_text("Ben: 2 out of 3", **SLOW)
    assert list(Page.objects.values_list("state", flat=True)) == ["set-aside", "marked", "marked"]

    tab.get_by_label("Take each page when it is steady").uncheck()
    camera.show(DESK)
    expect(cue).to_have_text("Put a page in view", **SLOW)
    camera.show(decoded(frame(ben, seed=1)))
    expect(cue).to_have_text("Ready", **SLOW)
    tab.get_by_role("button", name="Take it now").click()
    expect(result).to_contain_text("Ben: already marked", **SLOW)
    tab.get_by_role("button", name="Use this photo instead").click()
    expect(result).to_contain_text("Ben: 3 out of 3", **SLOW)


def test_a_phone_scans_the_code_and_its_pages_arrive_on_the_computer(
    page, browser, worker, live_server, reachable, teacher, work, batch
):
    sign_in_browser(page, live_server, teacher)
    page.goto(live_server.url + batch)
    page.get_by_role("button", name="Use your phone").click()
    link = zxingcpp.read_barcode(Image.open(io.BytesIO(page.get_by_alt_text("QR code").screenshot()))).text
    site, path = link.split("/phone/")
    assert site == "http://penmark.school.example:8000"

    with browser.new_context(viewport={"width": 390, "height": 780}) as context:
        context.add_init_script("delete Navigator.prototype.mediaDevices")  # As on plain HTTP.
        phone, requests = context.new_page(), []
        phone.on("request", lambda request: requests.append(request.url + request.headers.get("referer", "")))
        phone.goto(f"{live_server.url}/phone/{path}")
        expect(page.get_by_role("heading", name="Your phone is connected")).to_be_visible(**SLOW)
        phone.reload()  # A phone short of memory does this when its camera app closes.

        def take(photo):
            phone.get_by_label("Take a photo").set_input_files({"name": "a", "mimeType": "image/jpeg", "buffer": photo})
            return expect(phone.get_by_role("status"))

        take(frame(work, blur=4)).to_contain_text("Too blurry, take it again", **SLOW)
        context.set_offline(True)
        take(frame(work)).to_contain_text("Not sent")
        context.set_offline(False)
        phone.get_by_role("button", name="Try again").click()
        expect(phone.get_by_role("status")).to_contain_text("Ada: 3 out of 3", **SLOW)
        expect(page.get_by_role("row", name="Photo 2")).to_contain_text("3 / 3", **SLOW)
        assert not [each for each in [phone.url, *requests[1:]] if path[1:] in each]

        page.get_by_role("button", name="Finish and disconnect it").click()
        expect(page.get_by_role("heading", name="1 page marked")).to_be_visible()
        take(frame(work, seed=1)).to_contain_text("time is up")

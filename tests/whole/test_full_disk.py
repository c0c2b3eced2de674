import resource

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.full_disk import CannotMount, small_disk
from benchmarks.live import Teacher, penmark, setup_link
from benchmarks.services import wait_until
from tests.whole.test_processes import mark, pile

FULL = "The disk that Penmark uses is full. What you sent was not saved."


@pytest.fixture
def disk(tmp_path):
    try:
        with small_disk(tmp_path / "small") as mounted:
            yield mounted
    except CannotMount as error:
        pytest.skip(str(error))


def test_a_full_disk_refuses_uploads_plainly_and_loses_nothing(disk, page):
    place = {"data": disk.data, "env": {"TMPDIR": str(disk.temporary)}}
    with penmark("serve", "--port", "0", "--no-worker", **place) as server:
        teacher = Teacher(setup_link(server))
        assignment, photos = pile(teacher, 2)
        batch = mark(teacher, photos[:1])
        stored = disk.stored()
        # Penmark's reserve is reached, then Django's spool has no room, then waitress's.
        for room in (50_000_000, 6_000_000, 1_000_000, 0):
            disk.leave_free(room)
            assert teacher.refusal(batch, bytes(4_000_000)).startswith(f"507 {FULL}")
        assert disk.stored() == stored

        page.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": teacher.site} for c in teacher.session.cookies]
        )
        page.goto(teacher.site + batch)
        page.locator("[type=file]").set_input_files({"name": "ben.jpg", "mimeType": "image/jpeg", "buffer": photos[1]})
        expect(page.locator("#unsent")).to_contain_text(f"ben.jpg: {FULL}")

        def sqlite_is_full():
            fields, headers = {"action": "blank"}, {"X-CSRFToken": teacher.session.cookies["csrftoken"]}
            response = teacher.session.post(f"{teacher.site}/work/2/questions/1/", fields, headers=headers)
            return not response.ok and (response.status_code, response.json()["problem"][: len(FULL)])

        assert wait_until(sqlite_is_full) == (507, FULL)

        disk.leave_free(70_000)  # Enough to claim the page, but not for its picture.
        with penmark("worker", "--only", "marking", **place):
            wait_until(lambda: list((disk.data / "files").glob("pages/*")))
            assert "Marking: 0 of 1" in teacher.get(f"{batch}progress/").text
            assert "The disk is full" in teacher.get("/status/").text
            disk.empty()
            teacher.send(batch, "ben.jpg", photos[1])
            assert "2 pages marked" in teacher.wait_for(batch)
        assert "<b>2</b> / 3" in teacher.get(assignment).text


def test_a_limit_on_file_size_is_told_in_the_same_way(tmp_path):
    with penmark("serve", "--port", "0", "--no-worker", data=tmp_path) as server:
        teacher = Teacher(setup_link(server))
        psutil.Process(server.pid).rlimit(resource.RLIMIT_FSIZE, (8_000_000, 8_000_000))
        batch = teacher.new_batch()
        assert teacher.refusal(batch, bytes(9_000_000)).startswith(f"507 {FULL}")
        assert "<tr>" not in teacher.get(f"{batch}progress/").text
    assert not (tmp_path / "files").exists()

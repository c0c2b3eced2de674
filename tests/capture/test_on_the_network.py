"""Every request here goes to 127.0.0.1. A LAN address is only ever named in a Host header."""

import threading
from datetime import timedelta

import psutil
import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from benchmarks.camera import shoot, webcam_frame
from benchmarks.live import Teacher, penmark, printed, setup_link
from benchmarks.services import wait_until
from penmark.children import supervised
from penmark.lan import lan_address, likeliest
from tests.classroom import make_teacher
from tests.whole.test_processes import pile


@pytest.mark.parametrize(
    ("interfaces", "address"),
    [
        ([("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("wlp3s0", "192.168.1.20")], "192.168.1.20"),
        ([("utun3", "10.8.0.2"), ("bridge100", "192.168.64.1"), ("en0", "10.20.3.4")], "10.20.3.4"),
        ([("vEthernet (WSL)", "172.22.0.1"), ("Ethernet", "169.254.3.3"), ("Wi-Fi", "10.0.0.9")], "10.0.0.9"),
        ([("lo", "127.0.0.1")], None),
    ],
)
def test_the_address_is_the_one_that_a_phone_in_the_room_could_reach(interfaces, address):
    assert likeliest(interfaces) == address


def test_serve_on_the_lan_answers_to_its_address_and_to_localhost_and_marks_a_frame(tmp_path):
    if lan_address() is None:
        pytest.skip("This computer is on no network.")
    with penmark("serve", "--lan", "--port", "0", data=tmp_path, env={"PENMARK_URL": ""}) as server:
        site = printed(server, r"(?<=network it is at )[^,]+")
        link = setup_link(server)
        assert link.startswith("http://127.0.0.1:")
        teacher = Teacher(link)
        assert site == teacher.site.replace("127.0.0.1", lan_address())
        listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
        assert [each.laddr.ip for each in listening] == ["0.0.0.0"]
        for host, status in {site.removeprefix("http://"): 200, "localhost": 200, "elsewhere.example": 400}.items():
            assert teacher.session.get(f"{teacher.site}/phone/", headers={"Host": host}).status_code == status

        batch = teacher.new_batch()
        assert f"<code>{site}</code>" in teacher.get(teacher.post(f"{batch}phone/", {})).text
        [photo] = pile(teacher, 1)[1]
        assert shoot(teacher, batch, webcam_frame(photo, sideways=True))["headline"] == "Child A: 2 out of 3"


def test_every_nudge_reaches_the_supervised_child(tmp_path, monkeypatch):
    heard = tmp_path / "heard"
    heard.touch()
    (tmp_path / "listener.py").write_text(
        "from penmark.children import exit_with_parent\n"
        "nudged = exit_with_parent()\n"
        f"while nudged.wait(): nudged.clear(); print(end='.', file=open({str(heard)!r}, 'a'), flush=True)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with supervised("listener", nudge := threading.Event()):
        for dots in (".", "..", "..."):
            nudge.set()
            wait_until(lambda dots=dots: heard.read_text() == dots)


def sign_in(username, password, address="10.0.0.1"):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": username, "password": password})


def test_guessing_pauses_one_name_at_one_address_for_ten_minutes(teacher):
    make_teacher("okoye")
    assert [sign_in("rivera", "guess").status_code for _ in range(8)] == [200] * 7 + [429]
    paused = sign_in(" rivera ", "chalk-and-talk")
    assert (paused.status_code, "paused for up to 10 minutes" in paused.text) == (429, True)
    assert sign_in("okoye", "chalk-and-talk").status_code == 302
    assert sign_in("rivera", "chalk-and-talk", "10.0.0.2").status_code == 302
    assert sign_in("rivera", "chalk-and-talk").status_code == 429
    assert "guess" not in str(list(AccessAttempt.objects.values()))

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))
    assert sign_in("rivera", "chalk-and-talk").status_code == 302

from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.db import OperationalError, connection
from django.utils import timezone

from benchmarks.services import free_ports
from gradebook.intake.receiving import receive
from gradebook.operating import disk
from gradebook.operating.heartbeat import Heartbeat
from gradebook.operating.models import Worker
from penmark.home import file_storage
from tests.classroom import make_teacher, signed_in, upload


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda: 10**11)


def test_health_tells_a_stranger_one_word(client, db):
    def health(query=""):
        response = client.get(f"/health/{query}")
        assert not response.cookies
        return response.status_code, response.text.strip()

    def database_is_down(*_):
        raise OperationalError("connection to db.school.example failed")

    assert [health(), health("?marking")] == [(200, "ok"), (503, "unavailable")]
    heartbeat = Heartbeat(2)
    heartbeat.beat(False, "")
    assert health("?marking") == (200, "ok")
    heartbeat.beat(False, "The disk that Penmark uses is full.")
    assert [health(), health("?marking")] == [(200, "ok"), (503, "unavailable")]
    with connection.execute_wrapper(database_is_down):
        assert health() == (503, "unavailable")


def test_only_an_admin_sees_the_status(web, client):
    assert [each.get("/status/").status_code for each in (web, signed_in(make_teacher("okafor")), client)] == [
        200,
        403,
        302,
    ]


def test_status_follows_a_worker_through_a_restart_a_death_and_a_stop(web):
    assert "No worker is running" in web.get("/status/").text
    Heartbeat(4).beat(False, "")
    restarted = Heartbeat(4)
    restarted.on_gpu = True
    restarted.beat(True, "")
    page = web.get("/status/").text
    for words in ("All is well", ">Marking<", "a graphics card (GPU), with 4 threads", "restarted 1 time "):
        assert words in page
    Worker.objects.update(seen=timezone.now() - timedelta(minutes=1))
    page = web.get("/status/").text
    assert "No worker is running" in page
    assert "Not answering" in page
    restarted.stop()
    assert "Not answering" not in web.get("/status/").text


def test_status_counts_the_queue_and_failures_without_naming_anyone(web):
    colleague = make_teacher("okafor")
    [failed] = upload(colleague, b"Trip money", "Ada Lovelace.txt")
    for at in range(3):
        receive(colleague, uuid4(), "Ada Lovelace.jpg", ContentFile(bytes([at])))
    response = web.get("/status/")
    assert "<b>3 pages</b> from 1 teacher." in response.text
    assert list(response.context["failures"]) == [{"problem": failed.problem, "pages": 1}]
    assert "Lovelace" not in response.text


def test_status_says_when_redis_or_the_disk_needs_attention(web, settings, monkeypatch):
    Heartbeat(2).beat(False, "")
    settings.REDIS_URL = f"redis://127.0.0.1:{free_ports(1)[0]}/0"
    monkeypatch.setattr(disk, "free_bytes", lambda: 3 * disk.RESERVE_BYTES)
    redis, room = web.get("/status/").context["problems"]
    assert redis.startswith("Redis is not answering")
    assert room.startswith("The disk is nearly full")


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"PENMARK_S3_URL": "homework"}, "must look like"),
        ({"PENMARK_S3_URL": "https://s3.example.org"}, "must look like"),
        ({"PENMARK_S3_URL": "https://s3.example.org/homework", "PENMARK_S3_KEY": "key"}, "PENMARK_S3_SECRET"),
    ],
)
def test_a_bucket_is_never_looked_for_with_half_its_settings(env, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        file_storage(env)

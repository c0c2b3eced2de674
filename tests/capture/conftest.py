import threading
from uuid import uuid4

import pytest
from django.db import connection

from gradebook.capture import shots
from gradebook.intake.tasks import mark_waiting_pages, work_arrived


@pytest.fixture
def batch():
    return f"/upload/{uuid4()}/"


@pytest.fixture
def reachable(settings):
    settings.PENMARK_URL = "http://penmark.school.example:8000"


@pytest.fixture
def no_waiting(monkeypatch):
    """For tests that run the worker's task themselves, after the request."""
    monkeypatch.setattr(shots, "WAIT_SECONDS", 0)


@pytest.fixture
def worker(live_server):
    """Marks in a thread, woken as the real worker is."""
    stopping = threading.Event()

    def run():
        while work_arrived.wait() and not stopping.is_set():
            work_arrived.clear()
            mark_waiting_pages()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    yield
    stopping.set()
    while thread.is_alive():
        work_arrived.set()
        thread.join(0.05)

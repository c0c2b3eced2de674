import os
import signal
import subprocess
import sys
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection

from benchmarks.services import wait_until
from gradebook.intake.pipeline import MAX_ATTEMPTS
from gradebook.intake.receiving import receive
from gradebook.models import Page
from tests.classroom import answers_of, photos
from tests.pages.test_files import GOOD


def test_a_page_that_kills_its_worker_is_set_aside_and_its_neighbours_are_marked(
    transactional_db, assignment, teacher, web
):
    ada, ben, _ = assignment.works.all()
    words = ["knee", "rabbit", "friend"]
    for data in (*photos(ada, words), GOOD["PNG"], *photos(ben, words)):
        receive(teacher, uuid4(), "photo", ContentFile(data))
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "penmark.settings",
        "DATABASE_URL": f"sqlite:///{connection.settings_dict['NAME']}",
        "PENMARK_DATA": str(settings.PENMARK_DATA),
        "PENMARK_THREADS": "3",
    }
    command = [sys.executable, "-m", "tests.limits.crashing"]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        wait_until(lambda: not Page.objects.filter(state=Page.State.WAITING).exists(), 300)
        deaths, _ = worker.communicate()
    assert deaths.split() == [str(-signal.SIGABRT)] * MAX_ATTEMPTS
    assert [page.state for page in Page.objects.order_by("pk")] == ["marked", "failed", "marked"]
    assert [[answer.read_text for answer in answers_of(work)] for work in (ada, ben)] == [words, words]
    assert "Penmark stopped each time it tried this page" in web.get("/tray/").text

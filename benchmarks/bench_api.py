"""The CPU time of the API's lists and heatmaps, for a class with a year of weekly tests in a school of such classes."""

import os
import statistics
import tempfile
import time
from typing import TYPE_CHECKING, NamedTuple

from benchmarks.bench_pages import CLASSES, REPEATS, STUDENTS, WEEKS, weekly_tests
from benchmarks.common import print_table
from penmark.server import prepare

if TYPE_CHECKING:
    from django.test import Client

    from gradebook.models import SchoolClass


class Timing(NamedTuple):
    address: str
    median_ms: float
    kilobytes: int
    queries: int


def run() -> dict[str, object]:
    with tempfile.TemporaryDirectory(prefix="penmark-api-") as folder:
        os.environ.update(PENMARK_DATA=folder, DATABASE_URL="", REDIS_URL="", PENMARK_DEBUG="0", PENMARK_URL="")
        prepare()
        from django.test import Client

        from benchmarks import school
        from gradebook.api.models import Token
        from gradebook.models import Answer, SchoolClass

        school.make_class("teacher", STUDENTS, weekly_tests(WEEKS))
        school.multiply(CLASSES)
        timed = SchoolClass.objects.latest("pk")  # Lists go by id, so the newest class has the most to pass over.
        secret = Token.issue(timed.teachers.get(), "Benchmark")
        client = Client(headers={"Authorization": f"Bearer {secret}", "Host": "localhost"})
        timings = sorted((_time(client, each) for each in addresses(timed)), key=lambda timing: -timing.median_ms)
        answers = Answer.objects.count()
    print_table(["Address", "Median CPU ms", "kB", "Queries"], timings)
    return {"slowest_ms": timings[0].median_ms, "slowest": timings[0].address, "answers": answers}


def addresses(school_class: "SchoolClass") -> list[str]:
    """Each list at its usual and its longest, the usual filters, and the heatmaps of a term and of a year."""
    test, student = school_class.assignments.all()[1].pk, school_class.students.all()[0].pk
    long_lists = ["worksheets", "works", "pages", "answers"]
    return [
        *("me", "classes", "students", "assignments", "corrections", "practices", "models", "runs"),
        *(f"{name}?limit={limit}" for name in long_lists for limit in (100, 1000)),
        *(f"answers?{query}" for query in (f"student={student}", f"assignment={test}&queue=marks", "outcome=review")),
        f"works?assignment={test}",
        "pages?in_tray=true",
        *(f"assignments/{test}/heatmaps/{name}" for name in ("questions", "words")),
        *(
            f"classes/{school_class.pk}/heatmaps/{name}{period}"
            for name in ("patterns", "letters")
            for period in ("", "?since=2000-01-01")
        ),
    ]


def _time(client: "Client", address: str) -> Timing:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    taken = []
    for _ in range(REPEATS):
        began = time.process_time()
        with CaptureQueriesContext(connection) as queries:
            response = client.get(f"/api/v1/{address}")
        taken.append(1000 * (time.process_time() - began))
        if response.status_code != 200:
            raise SystemExit(f"{address} gave {response.status_code}.")
    return Timing(address, round(statistics.median(taken), 1), len(response.content) // 1000, len(queries))

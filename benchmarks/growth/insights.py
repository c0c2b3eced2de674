"""Heatmaps, lists and exports, as a class grows and as its year goes on."""

import io
import json
from functools import partial

from openpyxl import load_workbook

from benchmarks.growth.desk import STUDENTS, Desk, marked_class
from benchmarks.growth.marking import latest_test
from benchmarks.growth.trials import API, PAGES, Trial, case, expect
from gradebook.models import Answer

# The address on the pages, and in the API.
HEATMAPS = {
    "questions": ("assignments/{test}/heatmap/", "assignments/{test}/heatmaps/questions"),
    "words": ("assignments/{test}/letters/", "assignments/{test}/heatmaps/words"),
    "patterns": ("classes/{id}/patterns/?since=2000-01-01", "classes/{id}/heatmaps/patterns?since=2000-01-01"),
    "letters": ("classes/{id}/letters/?since=2000-01-01", "classes/{id}/heatmaps/letters?since=2000-01-01"),
}


def _heatmap(kind: str, growing: str, trial: Trial) -> None:
    school_class = marked_class(trial.size) if growing == "students" else marked_class(weeks=trial.size)
    desk = Desk(trial, school_class)
    address = HEATMAPS[kind][desk.is_api].format(test=latest_test(school_class).pk, id=school_class.pk)
    with trial.timed():
        shown = desk.get(address)
    # Every test has 20 words, and so at least that many cells with a count or a mark in them.
    counts = shown.count(b'"chances"') if desk.is_api else shown.count(b"heat-") + shown.count(b"thin")
    expect(counts >= 20, True)


for kind in HEATMAPS:
    case(STUDENTS, "students", PAGES, API, name=f"{kind}-heatmap")(partial(_heatmap, kind, "students"))
for kind in ("patterns", "letters"):
    case(4, "weeks", PAGES, API, name=f"{kind}-heatmap-over-time")(partial(_heatmap, kind, "weeks"))


@case(STUDENTS, "students", PAGES)
def class_page(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    with trial.timed():
        page = desk.get(f"classes/{school_class.pk}/").decode()
    expect([each for each in school_class.students.all() if each.get_absolute_url() not in page], [])


@case(4, "weeks", API)
def all_answers(trial: Trial) -> None:
    desk, count = Desk(trial, marked_class(weeks=trial.size)), 0
    address: str | None = "answers?limit=1000"
    with trial.timed():
        while address:
            page = json.loads(desk.get(address.rpartition("/")[2]))
            address, count = page["next"], count + len(page["results"])
    expect(count, Answer.objects.count())


@case(STUDENTS, "students", PAGES, API)
def export_test(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    address = f"assignments/{latest_test(school_class).pk}/{'marks' if desk.is_api else 'export/'}?shape=xlsx"
    with trial.timed():
        workbook = desk.get(address)
    rows = load_workbook(io.BytesIO(workbook)).worksheets[0].values
    expect(sum(str(row[0]).startswith("Student ") for row in rows), trial.size)


@case(4, "weeks", PAGES, API)
def export_class(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(weeks=trial.size))
    with trial.timed():
        table = desk.get(f"classes/{school_class.pk}/{'marks' if desk.is_api else 'export/'}?shape=csv")
    expect([week for week in range(1, trial.size + 1) if f"Week {week}".encode() not in table], [])

"""Many teachers each upload a class at once, while others browse and correct."""

import html
import io
import random
import re
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import psutil
import pypdfium2
import requests

from benchmarks.common import print_table
from benchmarks.live import (
    SENT_AT_ONCE,
    Teacher,
    ask,
    colleagues,
    finished,
    penmark,
    printed,
    setup_link,
    student_names,
)
from benchmarks.piles import WORDS, photograph_pile
from benchmarks.services import Redis, postgres, wait_until

TEACHERS, LAPTOP_TEACHERS, STUDENTS = 20, 5, 30
BROWSERS, THINKING_SECONDS = 10, 2
POLL_SECONDS = 0.7  # As the upload page does.
HUGE_PILE = 300
BROWSED = [
    "/",
    "/classes/1/",
    "/assignments/1/",
    "/assignments/1/review/",
    "/work/{student}/",
    "/assignments/1/heatmap/",
    "/assignments/1/letters/",
    "/classes/1/patterns/",
    "/students/{student}/",
    "/assignments/1/questions/3/",
    "/worksheets/",
]


@dataclass
class Class:
    teacher: Teacher
    sheets: bytes
    photos: list[Path]


class Stopwatch:
    def __init__(self) -> None:
        self.ms: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    @contextmanager
    def timing(self, kind: str) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        except requests.RequestException as error:
            self.errors.append(str(error))
        self.ms[kind].append(1000 * (time.perf_counter() - began))

    def percentile(self, kind: str, share: int) -> int:
        return round(statistics.quantiles(self.ms[kind], n=100, method="inclusive")[share - 1])


def run(teachers: int = TEACHERS, students: int = STUDENTS) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        marked, *unmarked = set_up(folder, teachers, students)
        with postgres() as database, Redis() as redis:
            school = {"DATABASE_URL": database, "REDIS_URL": redis.url}
            finished("restore", str(folder / "school.tar"), data=folder / "school", env=school)
            figures = rush(folder / "school", school, marked, unmarked)
        laptop = rush(folder / "laptop", {}, marked, unmarked[:LAPTOP_TEACHERS])
    print_table(["Figure", "PostgreSQL and Redis", "SQLite"], [[name, figures[name], laptop[name]] for name in figures])
    return figures | {f"sqlite_{name}": value for name, value in laptop.items()}


def set_up(folder: Path, teachers: int, students: int) -> list[Class]:
    """The first class is marked already, all but one page, for those who browse."""
    with penmark("serve", "--port", "0", data=folder / "laptop") as server:
        admin, classes = Teacher(setup_link(server)), []
        for at, teacher in enumerate([admin, *colleagues(admin, teachers, folder / "laptop")]):
            sheets = teacher.get(f"{teacher.set_test(student_names(students), WORDS)}sheets.pdf").content
            classes.append(Class(teacher, sheets, photograph_pile(sheets, folder / f"photos-{at}")))
        batch = admin.new_batch()
        for photo in classes[0].photos[:-1]:
            admin.send(batch, photo.name, photo.read_bytes())
        admin.wait_for(batch)
        finished("backup", str(folder / "school.tar"), data=folder / "laptop")
    return classes


def rush(data: Path, env: Mapping[str, str], marked: Class, classes: Sequence[Class]) -> dict[str, float]:
    watch, over = Stopwatch(), threading.Event()
    with ExitStack() as running, ThreadPoolExecutor(len(classes) + BROWSERS) as people:
        server = running.enter_context(
            penmark("serve", "--port", "0", *["--no-worker"] * bool(env), data=data, env=env)
        )
        site = printed(server, r"http://[\d.:]+\d")
        if env:
            running.enter_context(penmark("worker", data=data, env=env))
        for each in [marked, *classes]:
            each.teacher.site = site
        wait_until(lambda: ask("select id from gradebook_worker", data, env))
        before, began = stored_bytes(data, env), time.monotonic()
        browsing = [people.submit(browse, marked, seed, watch, over) for seed in range(BROWSERS)]
        try:
            pages_marked = sum(people.map(lambda each: upload(each, watch), classes))
        finally:
            over.set()
        seconds = time.monotonic() - began
        for browser in browsing:
            browser.result()
        after, web = stored_bytes(data, env), psutil.Process(server.pid).memory_info().rss
        ahead, single_seconds = behind_a_pile(classes[0], marked)
    pages = sum(len(each.photos) for each in classes)
    for error in set(watch.errors):
        print(error)
    return {
        "teachers": len(classes),
        "pages": pages,
        "upload_mb": round(sum(photo.stat().st_size for each in classes for photo in each.photos) / 1e6),
        "seconds": round(seconds, 1),
        "requests": sum(map(len, watch.ms.values())),
        "errors": len(watch.errors) + pages - pages_marked,
        "page_views": len(watch.ms["page"]),
        "median_ms": watch.percentile("page", 50),
        "p95_ms": watch.percentile("page", 95),
        "slowest_ms": round(max(watch.ms["page"])),
        **{f"{kind}_p95_ms": watch.percentile(kind, 95) for kind in ("correction", "picture", "progress", "upload")},
        **{f"{part}_kb_a_page": round((after[part] - before[part]) / pages / 1000) for part in after},
        "web_mb": round(web / 1e6),
        "pile_waiting": ahead,
        "single_page_seconds": round(single_seconds, 2),
    }


def stored_bytes(data: Path, env: Mapping[str, str]) -> dict[str, int]:
    size = "pg_database_size(current_database())" if env else "page_count * 4096 from pragma_page_count"
    files = sum(path.stat().st_size for path in data.glob("files/pages/*/*"))
    return {"files": files, "database": ask(f"select {size}", data, env)[0][0]}


def upload(school_class: Class, watch: Stopwatch) -> int:
    """Sends the photos and watches their progress, as the upload page does. How many were marked."""
    teacher, panel = school_class.teacher, ""
    batch = teacher.new_batch()

    def send(photo: Path) -> None:
        with watch.timing("upload"):
            teacher.send(batch, photo.name, photo.read_bytes())

    with ThreadPoolExecutor(SENT_AT_ONCE) as senders:
        sending, all_sent = [senders.submit(send, photo) for photo in school_class.photos], False
        while (again := re.search(r'hx-get="([^"]+)"', panel)) or not all_sent:
            time.sleep(POLL_SECONDS)
            all_sent = all(each.done() for each in sending)
            with watch.timing("progress"):
                panel = teacher.get(again[1] if again else f"{batch}progress/").text or panel
    return panel.count('class="mark marked"')


def browse(marked: Class, seed: int, watch: Stopwatch, over: threading.Event) -> None:
    """Opens page after page with its handwriting, and corrects an answer on each student's."""
    rng, teacher = random.Random(seed), marked.teacher
    for path in cycle(rng.sample(BROWSED, len(BROWSED))):
        if over.wait(rng.uniform(0, 2 * THINKING_SECONDS)):
            return
        student, page = rng.randrange(1, len(marked.photos)), ""
        with watch.timing("page"):
            page = teacher.get(path.format(student=student)).text
        for picture in set(re.findall(r'<img[^>]* src="(/(?:answers|pages)/[^"]+)"', page)):
            with watch.timing("picture"):
                teacher.get(html.unescape(picture))
        if path.startswith("/work/") and page:
            question, version = rng.choice(re.findall(r'"version": "(\d+)".*?/questions/(\d+)/', page, re.S))[::-1]
            with watch.timing("correction"):
                teacher.correct(student, int(question), int(version), rng.choice(WORDS))


def behind_a_pile(first: Class, second: Class) -> tuple[int, float]:
    """One teacher sends a huge scan, and another a single photo. How many pages were waiting, and how long it took."""
    scan, sheets, pdf = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(first.sheets), io.BytesIO()
    scan.import_pages(sheets, [at % len(sheets) for at in range(HUGE_PILE)])
    scan.save(pdf)
    pile, single = first.teacher.new_batch(), second.teacher.new_batch()
    first.teacher.send(pile, "pile.pdf", pdf.getvalue())
    wait_until(lambda: f"of {HUGE_PILE} pages" in first.teacher.get(f"{pile}progress/").text, every=0.5)
    began = time.monotonic()
    second.teacher.send(single, "late.jpg", second.photos[-1].read_bytes())
    assert "1 page marked" in second.teacher.wait_for(single, every=0.05)
    seconds = time.monotonic() - began
    return first.teacher.get(f"{pile}progress/").text.count('class="mark waiting"'), seconds

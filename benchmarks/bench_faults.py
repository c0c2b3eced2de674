"""Processes are killed while a 200-page batch is uploaded, marked and corrected. Then a disk is filled."""

import random
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
import requests

from benchmarks.common import print_table
from benchmarks.full_disk import CannotMount, small_disk
from benchmarks.live import SENT_AT_ONCE, Teacher, ask, finished, penmark, printed, setup_link, student_names, worker_of
from benchmarks.piles import WORDS, photograph_pile
from benchmarks.services import Redis, free_ports, postgres, wait_until

PAGES, KILLS_A_BATCH = 200, 12
SEED = 2027
CUT_OFF = (requests.ConnectionError, requests.exceptions.ChunkedEncodingError)

# Each time that a page is filed, or a teacher decides, an answer's version goes up by one.
FILED = """
    select student.name, page.state, count(answer.id),
           max(answer.version - (select count(*) from gradebook_change where answer_id = answer.id))
    from gradebook_page page
    join gradebook_work work on work.id = page.work_id
    join gradebook_student student on student.id = work.student_id
    left join gradebook_answer answer on answer.page_id = page.id
    group by page.id, student.name, page.state
"""
UNTOUCHED = (
    "select id, work_id, question_id, version from gradebook_answer where verified_text is null order by id desc"
)


class Site:
    """One installation, with every process started here."""

    def __init__(self, data: Path, env: Mapping[str, str], running: ExitStack) -> None:
        self.data, self.env, self.running, [self.port] = data, env, running, free_ports(1)

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        process = self.running.enter_context(penmark(*arguments, data=self.data, env=self.env))
        printed(process, "Ctrl-C")
        return process

    def serve(self) -> None:
        self.server = self.start("serve", "--port", str(self.port), *(["--no-worker"] if self.env else []))

    def kill_server(self, with_children: bool = False) -> None:
        for process in [self.server, *(psutil.Process(self.server.pid).children() if with_children else [])]:
            process.kill()
        self.server.wait()
        self.serve()

    def ask(self, sql: str) -> list[tuple]:
        return ask(sql, self.data, self.env)

    def pages(self, condition: str) -> int:
        return self.ask(f"select count(*) from gradebook_page where {condition}")[0][0]


def run(pages: int = PAGES, kills: int = KILLS_A_BATCH) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with penmark("serve", "--port", "0", "--no-worker", data=folder / "laptop") as server:
            teacher = Teacher(setup_link(server))
            assignment = teacher.set_test(student_names(pages), WORDS)
            photos = photograph_pile(teacher.get(f"{assignment}sheets.pdf").content, folder / "photos")
            finished("backup", str(folder / "class.tar"), data=folder / "laptop")
        batches = {}
        for label, setting in {"PostgreSQL, Redis, two workers": school, "SQLite, all in one": laptop}.items():
            with setting(folder) as (site, killers):
                batches[label] = batch_under_fire(site, teacher, photos, list(islice(cycle(killers.items()), kills)))
        disk = fill_the_disk(folder, teacher, photos[0])
    names = list(dict.fromkeys(name for figures in batches.values() for name in figures))
    print_table(["Figure", *batches], [[name, *(each.get(name, "") for each in batches.values())] for name in names])
    print_table(["On a full disk", ""], disk.items())
    return {name: sum(each.get(name, 0) for each in batches.values()) for name in names} | disk


Killers = dict[str, Callable[[], None]]


@contextmanager
def school(folder: Path) -> Iterator[tuple[Site, Killers]]:
    with postgres() as database, Redis() as redis, ExitStack() as running:
        site = Site(folder / "school", {"DATABASE_URL": database, "REDIS_URL": redis.url}, running)
        finished("restore", str(folder / "class.tar"), data=site.data, env=site.env)
        site.serve()
        workers = cycle([site.start("worker", "--only", "marking") for _ in range(2)])

        def kill_redis() -> None:
            redis.kill()
            time.sleep(1)
            redis.start()

        yield site, {"worker": lambda: worker_of(next(workers)).kill(), "redis": kill_redis, "web": site.kill_server}


@contextmanager
def laptop(folder: Path) -> Iterator[tuple[Site, Killers]]:
    with ExitStack() as running:
        site = Site(folder / "laptop", {}, running)
        site.serve()
        killers: Killers = {
            "all_in_one": site.kill_server,
            "worker": lambda: worker_of(site.server).kill(),
            "all_in_one_with_its_worker": lambda: site.kill_server(with_children=True),
        }
        yield site, killers


def batch_under_fire(
    site: Site, teacher: Teacher, photos: Sequence[Path], kills: Sequence[tuple[str, Callable[[], None]]]
) -> dict[str, int]:
    """Kills are spread through the batch, each while pages are being read. Sending keeps just ahead of marking."""
    teacher.site, rng, over = f"http://127.0.0.1:{site.port}", random.Random(SEED), threading.Event()
    batch, began, step = teacher.new_batch(), time.monotonic(), len(photos) // (len(kills) + 2)
    killed: Counter[str] = Counter()

    def send(at: int) -> None:
        wait_until(lambda: over.is_set() or at < (killed.total() + 2) * step or killed.total() == len(kills), 300)
        while not over.is_set():
            with suppress(*CUT_OFF):
                teacher.send(batch, photos[at].name, photos[at].read_bytes())
                return
            time.sleep(0.2)

    with ThreadPoolExecutor(SENT_AT_ONCE) as senders, ThreadPoolExecutor(1) as corrector:
        try:
            sent = senders.map(send, range(len(photos)))
            correcting = corrector.submit(correct, site, teacher, over)
            for at, (victim, kill) in enumerate(kills, 1):
                wait_for_marks(site, at * step + 1)  # One more than could be sent before the last kill.
                time.sleep(rng.uniform(0, 0.2))
                wait_until(lambda: site.pages("state = 'waiting'"))
                kill()
                killed[victim] += 1
            list(sent)
            wait_until(lambda: not site.pages("state = 'waiting'"), 300, 0.3)
        finally:
            over.set()
    corrections = correcting.result()
    stored = dict(site.ask("select id, verified_text from gradebook_answer"))
    filed = site.ask(FILED)
    marked = {student for student, state, answers, _ in filed if state == "marked" and answers == len(WORDS)}
    times = Counter(student for student, *_ in filed)
    return {
        "pages": len(photos),
        "kills": killed.total(),
        **{f"kills_of_{victim}": count for victim, count in killed.items()},
        "pages_cut_short": site.pages("attempts > 1"),
        "lost": len(set(student_names(len(photos))) - marked),
        "duplicated": len({student for student, _, _, filings in filed if times[student] > 1 or filings > 1}),
        "corrections": len(corrections),
        "corrections_lost": sum(stored.get(answer) != text for answer, text in corrections.items()),
        "stray_files": stray_files(site),
        "seconds": round(time.monotonic() - began),
    }


def wait_for_marks(site: Site, pages: int) -> None:
    """Any page that is no longer waiting counts, so that one that fails is reported as lost."""
    wait_until(lambda: site.pages("state not in ('waiting', 'repeat')") >= pages, 300, 0.1)


def correct(site: Site, teacher: Teacher, over: threading.Event) -> dict[int, str]:
    """What was typed for each answer, where the server said that it had it."""
    confirmed = {}
    while not over.wait(0.2):
        for answer, work, question, version in site.ask(f"{UNTOUCHED} limit 1"):
            with suppress(*CUT_OFF):
                teacher.correct(work, question, version, text := f"typed{answer}")
                confirmed[answer] = text
    return confirmed


def stray_files(site: Site) -> int:
    """Those that the database knows nothing of, and so would never remove."""
    places = ["file from gradebook_upload", "picture from gradebook_page", "source from gradebook_page"]
    places += ["name from gradebook_draft", "name from gradebook_discarded"]
    stored = {str(path.relative_to(site.data / "files")) for path in (site.data / "files").glob("*/*/*")}
    return len(stored - {name for place in places for [name] in site.ask(f"select {place}")})


def fill_the_disk(folder: Path, teacher: Teacher, photo: Path) -> dict[str, object]:
    """With less and less room, so that Penmark's own reserve, and then the web server's spool, run out."""
    try:
        with small_disk(folder / "small") as disk:
            finished("restore", str(folder / "class.tar"), data=disk.data)
            with penmark("serve", "--port", "0", data=disk.data, env={"TMPDIR": str(disk.temporary)}) as server:
                teacher.site = printed(server, r"http://[\d.:]+\d")
                batch, told = teacher.new_batch(), set()
                for room in (50_000_000, 100_000, 0):
                    disk.leave_free(room)
                    told.add(teacher.refusal(batch, photo.read_bytes()))
                half_stored = len(disk.stored()) + teacher.get(f"{batch}progress/").text.count("<tr>")
                disk.empty()
                teacher.send(batch, photo.name, photo.read_bytes())
                recovered = "1 page marked" in teacher.wait_for(batch)
    except CannotMount as error:
        return {"full_disk_says": f"Not run. {error}"}
    return {"full_disk_says": " / ".join(sorted(told)), "half_stored": half_stored, "marks_again": recovered}

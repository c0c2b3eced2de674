"""A real Penmark in processes of its own, and a teacher who uses it over HTTP."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
import psycopg
import requests

from recognition.pages.layout import Layout

PASSWORD = "chalk-and-talk"
SENT_AT_ONCE = 2  # As the upload page does.


@contextmanager
def penmark(*arguments: str, data: Path, env: Mapping[str, str] = {}) -> Iterator[subprocess.Popen[str]]:
    ours = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    ours |= {"PENMARK_DATA": str(data), "DATABASE_URL": "", "REDIS_URL": "", "PENMARK_S3_URL": "", **env}
    command = [sys.executable, "-m", "penmark", *arguments]
    with subprocess.Popen(command, env=ours, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def finished(*arguments: str, data: Path, env: Mapping[str, str] = {}) -> str:
    """Runs a command to its end. What it printed."""
    with penmark(*arguments, data=data, env=env) as process:
        output, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments, output)
    return output


def ask(sql: str, data: Path, env: Mapping[str, str]) -> list[tuple]:
    """Looks in the database of the Penmark that was started with these."""
    if url := env.get("DATABASE_URL"):
        with psycopg.connect(url) as server:
            return server.execute(sql).fetchall()
    with closing(sqlite3.connect(data / "penmark.sqlite3", timeout=30)) as file:
        return file.execute(sql).fetchall()


def printed(process: subprocess.Popen[str], pattern: str) -> str:
    """Waits for the process to print something that matches."""
    for line in process.stdout or ():
        if found := re.search(pattern, line):
            return found[0]
    raise RuntimeError(f"Penmark stopped before printing {pattern}.")


def setup_link(server: subprocess.Popen[str]) -> str:
    return printed(server, r"http\S+/setup/\S+")


def worker_of(process: subprocess.Popen[str]) -> psutil.Process:
    for _ in range(300):
        for child in psutil.Process(process.pid).children():
            if child.status() != psutil.STATUS_ZOMBIE and "penmark.marker" in child.cmdline():
                return child
        time.sleep(0.1)
    raise TimeoutError("No worker started.")


def student_names(count: int) -> list[str]:
    """In the order in which a class's sheets are printed."""
    return [f"Student {chr(65 + at // 26)}{chr(97 + at % 26)}" for at in range(count)]


def printed_layout(database: sqlite3.Connection) -> Layout:
    [stored] = database.execute("select stored from worksheets_printedlayout").fetchone()
    return Layout.from_dict(json.loads(stored))


class Teacher:
    def __init__(self, link: str, username: str = "teacher") -> None:
        """A set-up link creates the admin account. Any other is to the sign-in page."""
        self.site, slash, path = link.partition("/setup/" if "/setup/" in link else "/sign-in/")
        self.session = requests.Session()
        self.session.trust_env = False
        self.get(slash + path)
        self.post(
            slash + path, {"username": username} | dict.fromkeys(["password", "password1", "password2"], PASSWORD)
        )

    def get(self, path: str) -> requests.Response:
        response = self.session.get(self.site + path, timeout=60)
        response.raise_for_status()
        return response

    def post(self, path: str, fields: Mapping[str, str]) -> str:
        """The path of the page that follows."""
        response = self.session.post(self.site + path, fields, headers=self._csrf(), timeout=60)
        response.raise_for_status()
        return response.url.removeprefix(self.site)

    def set_test(self, names: Sequence[str], words: Sequence[str]) -> str:
        """Makes a class and gives it a worksheet. The path of the assignment's page."""
        return self.give(self.make_class(names), words)

    def make_class(self, names: Sequence[str]) -> str:
        """Its id."""
        rows = {
            f"form-{at}-{key}": value for at, name in enumerate(names) for key, value in (("name", name), ("add", "on"))
        }
        counts = dict.fromkeys(["form-TOTAL_FORMS", "form-INITIAL_FORMS"], str(len(names)))
        details = {"name": "Year 4", "variety": "british", "paper": "a4", "confirmed": ""}
        return re.findall(r"\d+", self.post("/classes/new/", details | counts | rows))[-1]

    def give(self, school_class: str, words: Sequence[str]) -> str:
        worksheet = {"title": "Spellings", "kind": "spelling", "language": "en", "punctuation": "ignored"}
        giving = {"classes": school_class, "date": time.strftime("%Y-%m-%d"), "accents_count": "on"}
        return self.post("/worksheets/new/", worksheet | giving | {"words": "\n".join(words)})

    def new_batch(self) -> str:
        return self.get("/upload/").url.removeprefix(self.site)

    def send(self, batch: str, name: str, data: bytes) -> None:
        headers = self._csrf() | {"Accept": "text/plain"}
        self.session.post(
            self.site + batch, files={"files": (name, data)}, headers=headers, timeout=60
        ).raise_for_status()

    def refusal(self, batch: str, data: bytes) -> str:
        """The status and the words with which a file is turned away."""
        try:
            self.send(batch, "photo.jpg", data)
        except requests.HTTPError as error:
            return f"{error.response.status_code} {error.response.json()['problem']}"
        return "It was taken."

    def correct(self, work: int, question: int, version: int, text: str) -> None:
        fields = {"action": "text", "text": text, "version": str(version)}
        address, headers = f"{self.site}/work/{work}/questions/{question}/", self._csrf() | {"HX-Request": "true"}
        self.session.post(address, fields, headers=headers, timeout=60).raise_for_status()

    def wait_for(self, batch: str, every: float = 0.2, seconds: float = 120) -> str:
        """The progress panel, once no page is waiting."""
        deadline = time.monotonic() + seconds
        while "<progress" in (panel := self.get(f"{batch}progress/").text):
            if time.monotonic() > deadline:
                raise TimeoutError(panel)
            time.sleep(every)
        return panel

    def _csrf(self) -> dict[str, str]:
        return {"X-CSRFToken": self.session.cookies["csrftoken"] or ""}


def colleagues(admin: Teacher, count: int, data: Path) -> list[Teacher]:
    """More teachers, each signed in, with the admin's password."""
    names = [f"teacher{at}" for at in range(count)]
    copies = f"User(username=name, password=hashed) for hashed in [User.objects.get().password] for name in {names}"
    script = f"from django.contrib.auth.models import User; User.objects.bulk_create([{copies}])"
    finished("manage", "shell", "--no-imports", "--command", script, data=data)
    return [Teacher(f"{admin.site}/sign-in/", name) for name in names]


class Timed(NamedTuple):
    seconds: float
    worker_mb: float  # At its peak.
    progress: str


def timed_upload(teacher: Teacher, files: Sequence[tuple[str, bytes]], worker: psutil.Process) -> Timed:
    batch, done, sizes = teacher.new_batch(), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(worker.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    with ThreadPoolExecutor(SENT_AT_ONCE) as senders:
        list(senders.map(lambda file: teacher.send(batch, *file), files))
    progress = teacher.wait_for(batch, seconds=300)
    done.set()
    return Timed(time.perf_counter() - began, max(sizes) / 1e6, progress)

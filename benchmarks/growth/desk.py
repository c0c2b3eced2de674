"""A teacher's data as a case finds it, and their two ways in: the pages and the API."""

import json
import os
import random
import shutil
import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pypdfium2
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import CharField, Value
from django.db.models.functions import Concat
from django.test import Client

from benchmarks import school
from benchmarks.bench_pages import WEEKS, weekly_tests
from benchmarks.growth.trials import API, Trial, apart
from gradebook.api.models import Token
from gradebook.marking.models import Ink
from gradebook.models import Answer, Page, SchoolClass
from recognition.reader.runtime import load_reader
from recognition.training.pen import Hand

STUDENTS, TERM, HALF_A_TERM = 30, 10, 4
MOST_PICTURES = 7000  # They are all links to one file. Later pages are as if their pictures had been removed.
DATA: Path = settings.PENMARK_DATA
KEPT = DATA.parent  # Whatever is made once and used again.
DATABASE = "penmark.sqlite3"


@cache
def tests() -> list[dict[str, list[str]]]:
    return [{word: slips[:3] for word, slips in words.items()} for words in weekly_tests(WEEKS)]


def vocabulary() -> list[str]:
    return [word for words in tests() for word in words]


def sentences(count: int, words: int) -> list[str]:
    rng, short = random.Random(words), [word for word in vocabulary() if len(word) <= 5]
    return [" ".join(rng.choices(short, k=words)).capitalize() + "." for _ in range(count)]


def made_once(name: str, make: Callable[..., None], *arguments: object) -> Path:
    """A folder that `make` has filled."""
    if not (folder := KEPT / "-".join(map(str, (name, *arguments)))).exists():
        apart(make, draft := Path(tempfile.mkdtemp(dir=KEPT)), *arguments)
        draft.rename(folder)
    return folder


def keep(folder: Path) -> None:
    connection.close()
    _copy(DATA, folder)


def _copy(source: Path, target: Path) -> None:
    shutil.copyfile(source / DATABASE, target / DATABASE)
    if (source / "files").exists():
        shutil.copytree(source / "files", target / "files", copy_function=os.link)


def start_from(folder: Path) -> None:
    connection.close()
    shutil.rmtree(DATA / "files", ignore_errors=True)
    for file in DATA.glob(f"{DATABASE}*"):
        file.unlink()
    _copy(folder, DATA)


def _make_school(folder: Path, students: int, weeks: int, classes: int) -> None:
    start_from(KEPT / "empty")
    school.make_class("teacher", students, tests()[:weeks])
    if weeks == HALF_A_TERM:  # Only such a class is marked again.
        _give_ink()
    if classes > 1:
        school.multiply(classes)
    blank = DATA / "files" / Page.objects.earliest("pk").picture.name
    Page.objects.update(picture=Concat(Value("pages/"), "pk", output_field=CharField()))
    Page.objects.filter(pk__gt=MOST_PICTURES).update(picture="")
    for name in Page.objects.exclude(picture="").values_list("picture", flat=True):
        os.link(blank, DATA / "files" / name)
    keep(folder)


def _give_ink() -> None:
    """The model's real reading of each answer in a synthetic hand, so that marking again has its usual work."""
    answers, reader, rng = dict(Answer.objects.values_list("pk", "read_text")), load_reader(), np.random.default_rng(0)
    texts = sorted(set(answers.values()))
    crops = [Hand(at % 20).write(text, rng) if text else np.zeros((0, 0), np.uint8) for at, text in enumerate(texts)]
    read = {text: reading.to_bytes() for text, reading in zip(texts, reader.read(crops), strict=True)}
    Ink.objects.bulk_create(Ink(answer_id=pk, reading=read[text], doubtful=False) for pk, text in answers.items())


def marked_class(students: int = STUDENTS, weeks: int = HALF_A_TERM, classes: int = 1) -> SchoolClass:
    """Replaces all the data with a school of such classes. Gives the first."""
    start_from(made_once("school", _make_school, students, weeks, classes))
    return SchoolClass.objects.earliest("pk")


def new_class() -> SchoolClass:
    """Replaces all the data with one teacher and their empty class."""
    start_from(KEPT / "empty")
    school_class = SchoolClass.objects.create(name="Year 4")
    school_class.teachers.add(User.objects.create_superuser("teacher"))
    return school_class


class Desk:
    """Requests go through Django's whole stack in this process, with no web server in front."""

    def __init__(self, trial: Trial, school_class: SchoolClass) -> None:
        teacher, self.is_api = school_class.teachers.get(), trial.via == API
        self.client = Client(headers={"Host": "localhost"})
        if self.is_api:
            self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {Token.issue(teacher, 'Benchmark')}"
        else:
            self.client.force_login(teacher)

    def get(self, address: str) -> bytes:
        return self._send("get", address)

    def form(self, address: str, fields: Mapping[str, object]) -> bytes:
        return self._send("post", address, data=fields)

    def call(self, method: str, address: str, body: Mapping[str, object] | None = None) -> dict:
        return json.loads(self._send(method, address, data=body or "", content_type="application/json") or "{}")

    def _send(self, method: str, address: str, **details: object) -> bytes:
        response = getattr(self.client, method)(("/api/v1/" if self.is_api else "/") + address, **details)
        if response.status_code >= 400:
            raise AssertionError(f"{address} gave {response.status_code}: {response.getvalue()[:300]!r}")
        return response.getvalue()


def text_of(pdf: bytes) -> str:
    return "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf))

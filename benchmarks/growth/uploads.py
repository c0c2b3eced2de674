"""Photos sent over HTTP to a running `penmark serve`, from the first byte until the last mark."""

import time
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path
from uuid import uuid4

import numpy as np
import pillow_heif
import requests
from django.contrib.auth.models import User
from django.utils import timezone
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from benchmarks import piles
from benchmarks.class_photos import printed_pages
from benchmarks.growth.desk import DATA, KEPT, new_class, sentences, vocabulary
from benchmarks.growth.printing import set_test
from benchmarks.growth.trials import API, PAGES, Trial, apart, case, expect, until_the_case_ends
from benchmarks.live import PASSWORD, SENT_AT_ONCE, Teacher, penmark, printed
from gradebook.api.models import Token
from gradebook.assigning.giving import print_class_sheets
from gradebook.models import Answer, Assignment, Page, SchoolClass
from recognition.training.books import written_page
from recognition.training.pen import Hand
from recognition.training.photos import fill, photograph
from worksheets.paper.content import Paper

WORDS_A_ROW = 7
NAMES = ("Amara Okafor", "Ben Whitfield", "Chloe Martin", "Daniel Reyes")


@cache
def _signed_in() -> Teacher:
    """One server does for all of a case's sizes."""
    user = new_class().teachers.get()
    user.set_password(PASSWORD)
    user.save()
    server = until_the_case_ends.enter_context(penmark("serve", "--port", "0", data=DATA, env={"PENMARK_URL": ""}))
    return Teacher(printed(server, r"http://[\d.:]+") + "/sign-in/")


def _set(students: int, kind: str, lines: Sequence[str]) -> Assignment:
    _signed_in()
    SchoolClass.objects.update(archived=timezone.localdate())
    (school_class := SchoolClass.objects.create(name="Year 4")).teachers.add(User.objects.get())
    return set_test(school_class, students, kind, list(lines))


def _upload(trial: Trial, test: Assignment, files: Sequence[Path]) -> None:
    teacher, batch = _signed_in(), uuid4()
    token = {"Authorization": f"Bearer {Token.issue(User.objects.get(), 'Benchmark')}"}
    api = requests.Session()
    api.trust_env = False

    def send(file: Path) -> None:
        if trial.via == API:
            sent = {"files": (file.name, file.read_bytes())}
            api.post(f"{teacher.site}/api/v1/uploads", {"batch": batch}, files=sent, headers=token).raise_for_status()
        else:
            teacher.send(f"/upload/{batch}/", file.name, file.read_bytes())

    with trial.timed():
        with ThreadPoolExecutor(SENT_AT_ONCE) as senders:
            list(senders.map(send, files))
        while Page.objects.filter(state=Page.State.WAITING).exists():
            time.sleep(0.05)
    answers = Answer.objects.filter(work__assignment=test).exclude(read_text="")
    expect(answers.count() > 0.9 * test.works.count() * test.worksheet.questions.count(), True)


def _photos(make: Callable[[int, Path], list[Path]], test: Assignment) -> list[Path]:
    return apart(make, test.pk, KEPT / f"photos-{uuid4()}")


def _pile(pk: int, folder: Path) -> list[Path]:
    return piles.photograph_pile(print_class_sheets(Assignment.objects.get(pk=pk), Paper.A4), folder)


def _zipped(pk: int, folder: Path) -> list[Path]:
    photos = _pile(pk, folder)
    with zipfile.ZipFile(folder / "photos.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        for photo in photos:
            archive.write(photo, photo.name)
    return [folder / "photos.zip"]


def _scanned(pk: int, folder: Path) -> list[Path]:
    canvas = Canvas(str(folder / "scan.pdf"), A4)
    for photo in _pile(pk, folder):
        canvas.drawImage(str(photo), 0, 0, *A4, preserveAspectRatio=True)
        canvas.showPage()
    canvas.save()
    return [folder / "scan.pdf"]


def _as_heic(pk: int, folder: Path) -> list[Path]:
    """In tiles, as an iPhone saves it, and of about a megabyte."""

    def convert(photo: Path) -> Path:
        heic = photo.with_suffix(".heic")
        pillow_heif.from_pillow(Image.open(photo)).save(
            heic, quality=50, tile_size=512, enc_params={"preset": "ultrafast"}
        )
        return heic

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(convert, _pile(pk, folder)))


def _filled_in(pk: int, folder: Path) -> list[Path]:
    """Each page of each student's sheet, with the key on it in synthetic ink."""
    test, rng = Assignment.objects.get(pk=pk), np.random.default_rng(0)
    pdf = print_class_sheets(test, Paper.A4)
    inks = {each.pk: Hand(1).write(each.keys[0], rng) for each in test.worksheet.questions.all()}
    layouts = [each.layout for each in test.worksheet.layouts.order_by("pk")]
    pages = zip(printed_pages(pdf, 200), product(test.works.all(), layouts), strict=True)
    return _saved(folder, [photograph(fill(blank, layout, inks, rng), rng, 4) for blank, (_, layout) in pages])


def _in_a_book(pk: int, folder: Path) -> list[Path]:
    test, rng = Assignment.objects.get(pk=pk), np.random.default_rng(0)
    words = test.worksheet.passage.split()
    rows = [" ".join(words[at : at + WORDS_A_ROW]) for at in range(0, len(words), WORDS_A_ROW)]
    pages = [written_page([work.student.name, "", *rows], Hand(1), rng) for work in test.works.all()]
    return _saved(folder, [photograph(page, rng, 4) for page in pages])


def _saved(folder: Path, jpegs: list[bytes]) -> list[Path]:
    folder.mkdir()
    for at, jpeg in enumerate(jpegs):
        (folder / f"{at}.jpg").write_bytes(jpeg)
    return sorted(folder.iterdir())


@case(4, "photos", PAGES)
def upload_zip(trial: Trial) -> None:
    _upload(trial, test := _set(trial.size, "spelling", piles.WORDS), _photos(_zipped, test))


@case(4, "pages", API)
def upload_pdf(trial: Trial) -> None:
    _upload(trial, test := _set(trial.size, "spelling", piles.WORDS), _photos(_scanned, test))


@case(1, "photo", API)
def upload_heic(trial: Trial) -> None:
    _upload(trial, test := _set(trial.size, "spelling", piles.WORDS), _photos(_as_heic, test))


@case(10, "questions, for 4 students", PAGES)
def upload_long_sheets(trial: Trial) -> None:
    _upload(trial, test := _set(4, "spelling", vocabulary()[: trial.size]), _photos(_filled_in, test))


@case(3, "words in each of 4 sentences, for 4 students", API)
def upload_sentences(trial: Trial) -> None:
    _upload(trial, test := _set(4, "sentence", sentences(4, trial.size)), _photos(_filled_in, test))


@case(10, "words, in 4 exercise books", PAGES)
def upload_dictation(trial: Trial) -> None:
    test = _set(len(NAMES), "dictation", sentences(1, max(trial.size, WORDS_A_ROW)))  # A word alone is no dictation.
    for student, name in zip(test.school_class.students.all(), NAMES, strict=True):
        student.name = name
        student.save()
    _upload(trial, test, _photos(_in_a_book, test))

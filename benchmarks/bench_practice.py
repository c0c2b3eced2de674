"""From the click to one PDF of 42 personal practice sheets, for a class with a year of tests behind it."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pypdfium2

from benchmarks.bench_pages import STUDENTS, WEEKS, weekly_tests
from benchmarks.common import print_table
from penmark.server import prepare


def _make_class() -> None:
    prepare()
    from benchmarks import school

    school.make_class("teacher", STUDENTS, weekly_tests(WEEKS))


def run() -> dict[str, object]:
    with tempfile.TemporaryDirectory(prefix="penmark-practice-") as folder:
        os.environ.update(PENMARK_DATA=folder, DATABASE_URL="", REDIS_URL="", PENMARK_DEBUG="0")
        # In another process, so that the one being timed has analysed no word and loaded no font beforehand.
        with ProcessPoolExecutor(1, get_context("spawn")) as builder:
            builder.submit(_make_class).result()
        prepare()
        from django.test import Client
        from django.urls import reverse

        from gradebook.models import Answer, SchoolClass

        school_class = SchoolClass.objects.get()
        client = Client(SERVER_NAME="localhost")
        client.force_login(school_class.teachers.get())
        start = reverse("class-practice", args=[school_class.pk])
        client.get(start)

        figures = {}
        for mode in ("student", "group", "class"):  # The first pays for the word bank, the fonts and the templates.
            began, cpu = time.perf_counter(), time.process_time()
            client.post(start, {"mode": mode, "language": "en"}, follow=True)
            previewed = time.perf_counter()
            practice = school_class.practices.latest("pk")
            pdf = client.get(reverse("practice-sheets", args=[practice.pk])).getvalue()
            ended, cpu = time.perf_counter(), time.process_time() - cpu
            figures[mode] = {
                "seconds": round(ended - began, 2),
                "preview_seconds": round(previewed - began, 2),
                "pdf_seconds": round(ended - previewed, 2),
                "cpu_seconds": round(cpu, 2),
                "pages": len(pypdfium2.PdfDocument(pdf)),
                "different_sheets": len({str(sheet.plan["words"]) for sheet in practice.sheets.all()}),
            }
        answers = Answer.objects.count()

    header = ["A sheet for each", "Seconds", "To the preview", "To the PDF", "CPU seconds", "Pages", "Different sheets"]
    print_table(header, [[mode, *row.values()] for mode, row in figures.items()])
    return {**figures["student"], "answers": answers}

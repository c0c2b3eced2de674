"""Teachers correct 700 iam-dev words in `penmark serve`, and the admin trains a reader on them.

Each writer is a student. All their words are photographed and marked, and the ones that nobody corrects are the test.
The weights go with the server's folder.
"""

import io
import json
import os
import random
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks.class_photos import photograph_class
from benchmarks.common import print_table
from benchmarks.handwriting import Word, load_words
from benchmarks.live import Teacher, penmark, setup_link
from recognition.evaluation.figures import summarise
from recognition.evaluation.results import assess
from recognition.pages.gray import open_gray
from recognition.pages.layout import Layout
from recognition.reader.modelfile import export_of
from recognition.reader.runtime import load_reader
from worksheets.limits import MAX_QUESTIONS

CORRECTED, SEED = 700, 2027
TRAINING_SECONDS = int(os.environ.get("PENMARK_BENCH_SECONDS", "150"))

ANSWERS = """
    select answer.question_id, answer.work_id, answer.version, crop.image, writer.held_out
    from gradebook_answer answer
    join gradebook_work work on work.id = answer.work_id
    left join gradebook_crop crop on crop.answer_id = answer.id
    left join gradebook_writer writer on writer.student_id = work.student_id
"""
LATEST_LAYOUTS = """
    select stored from worksheets_printedlayout
    where worksheet_id = (select max(id) from worksheets_worksheet) order by number
"""


def run() -> dict[str, object]:
    words = load_words("iam-dev")
    corrected = set(random.Random(SEED).sample(words, CORRECTED))
    with tempfile.TemporaryDirectory() as name, penmark("serve", "--port", "0", data=(folder := Path(name))) as server:
        teacher = Teacher(setup_link(server))
        with closing(sqlite3.connect(folder / "penmark.sqlite3")) as database:
            written = _hand_in(teacher, database, words)
            for question, work, version, *_ in sorted(database.execute(ANSWERS), key=lambda row: row[0]):
                if written[question] in corrected:
                    teacher.correct(work, question, version, written[question].text)
            seconds = _train(teacher, database)
            others = [
                (written[question], open_gray(io.BytesIO(image)), held_out)
                for question, _, _, image, held_out in database.execute(ANSWERS)
                if image and written[question] not in corrected
            ]
            made = "select weights, export, gate, sample_count, figures from gradebook_version"
            weights, export, gate, trained_on, stored = database.execute(made).fetchone()
        trained = (folder / "files" / weights).rename(folder / "trained.safetensors")
        (folder / "files" / export).rename(export_of(trained))
        readers = load_reader(), load_reader(weights=trained)

    photographed = [(replace(word, image=image), held_out) for word, image, held_out in others]
    sets = {
        "error_ratio": [word for word, _ in photographed],
        "trained_writers_ratio": [word for word, held_out in photographed if not held_out],
        "held_out_writers_ratio": [word for word, held_out in photographed if held_out],
        "clean_crops_ratio": [word for word in words if word not in corrected],
        "unseen_writers_ratio": load_words("iam-more"),
    }
    rates = {name: [summarise(assess(reader, some)).cer for reader in readers] for name, some in sets.items()}
    ratios = {name: round(after / before, 3) for name, (before, after) in rates.items()}
    rows = ([name, len(sets[name]), *(f"{rate:.2%}" for rate in rates[name]), ratios[name]] for name in sets)
    print_table(["Figure", "Words", "CER before", "CER after", "Ratio"], rows)

    tested = json.loads(stored)
    figures = {"seconds": round(seconds), "gate": gate, "trained_on": trained_on, "held_out": tested["samples"]}
    figures["misspellings"] = tested["corrected"]["out_of"]
    figures |= {
        f"{fate}_{when}": tested[fate][when] for fate in ("corrected", "let_through") for when in ("before", "after")
    }
    print_table(["Figure", "Value"], figures.items())
    return ratios | figures


def _hand_in(teacher: Teacher, database: sqlite3.Connection, words: Sequence[Word]) -> dict[int, Word]:
    """Every word, by its question's id. Each writer has a class of their own, as no two wrote the same words."""
    batch, written = teacher.new_batch(), dict[int, Word]()
    for writer in sorted({word.writer for word in words}):
        own = [word for word in words if word.writer == writer]
        school_class = teacher.make_class([writer])
        for start in range(0, len(own), MAX_QUESTIONS):
            some = own[start : start + MAX_QUESTIONS]
            pdf = teacher.get(teacher.give(school_class, [word.key for word in some]) + "sheets.pdf").content
            layouts = [Layout.from_dict(json.loads(stored)) for (stored,) in database.execute(LATEST_LAYOUTS)]
            asked = dict(zip(sorted(area.question for each in layouts for area in each.answers), some, strict=True))
            inks = {question: word.image for question, word in asked.items()}
            for photo in photograph_class(pdf, layouts, [inks], SEED + len(written)):
                teacher.send(batch, "photo.jpg", photo)
            written |= asked
    teacher.wait_for(batch, seconds=600)
    return written


def _train(teacher: Teacher, database: sqlite3.Connection) -> float:
    """The seconds from pressing the button until the gate has given its result."""
    began = time.perf_counter()
    teacher.post("/reader/runs/", {"seconds": str(TRAINING_SECONDS)})
    while True:
        state, problem = database.execute("select state, problem from gradebook_run").fetchone()
        if state == "done":
            return time.perf_counter() - began
        if state == "failed":
            raise RuntimeError(problem)
        time.sleep(0.5)

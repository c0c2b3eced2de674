"""A class's photos, from the first byte sent to `penmark serve` until the last mark shows."""

import random
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.class_photos import photograph_class
from benchmarks.common import print_table
from benchmarks.handwriting import Word, letters, load_words
from benchmarks.live import Teacher, penmark, printed_layout, setup_link, student_names, timed_upload, worker_of
from recognition.reader.rules import Rules
from recognition.reader.runtime import load_reader
from recognition.reader.verdict import read_text

STUDENTS, QUESTIONS = 42, 20
SEED = 2027

READINGS = """
    select upload.name, student.name, question.number, answer.read_text
    from gradebook_answer answer
    join gradebook_page page on page.id = answer.page_id
    join gradebook_upload upload on upload.id = page.upload_id
    join gradebook_work work on work.id = answer.work_id
    join gradebook_student student on student.id = work.student_id
    join worksheets_question question on question.id = answer.question_id
"""


def run() -> dict[str, float]:
    pool = [word for word in load_words("iam-dev") if len(word.text) >= 3 and word.text.isalpha()]
    words = random.Random(SEED).sample(pool, STUDENTS * QUESTIONS)
    pages = {name: words[at::STUDENTS] for at, name in enumerate(student_names(STUDENTS))}
    with tempfile.TemporaryDirectory() as folder, penmark("serve", "--port", "0", data=Path(folder)) as server:
        teacher = Teacher(setup_link(server))
        # Every word is different ink, so few match the one key. Wrong answers are the slower ones to mark.
        assignment = teacher.set_test(list(pages), [word.text for word in words[::STUDENTS]])
        pdf = teacher.get(f"{assignment}sheets.pdf").content
        with closing(sqlite3.connect(Path(folder, "penmark.sqlite3"))) as database:
            layout = printed_layout(database)
            ids = sorted(area.question for area in layout.answers)
            inks = [{id: word.image for id, word in zip(ids, page, strict=True)} for page in pages.values()]
            photos = list(zip(pages, photograph_class(pdf, [layout], inks, SEED), strict=True))
            random.Random(SEED).shuffle(photos)
            upload = timed_upload(teacher, photos, worker_of(server))
            rows = database.execute(READINGS).fetchall()

    clean = [read_text(reading, Rules())[0] for reading in load_reader().read([word.image for word in words])]
    figures = {
        "seconds": round(upload.seconds, 2),
        "worker_mb": round(upload.worker_mb),
        "pages": len(photos),
        "pages_found": len({student for file, student, _, _ in rows if file == student}),
        "upload_mb": round(sum(len(photo) for _, photo in photos) / 1e6),
        "exact": _exact([(text, pages[student][number - 1]) for _, student, number, text in rows], len(words)),
        "clean_exact": _exact(list(zip(clean, words, strict=True)), len(words)),
    }
    print_table(["Figure", "Value"], figures.items())
    return figures


def _exact(readings: Sequence[tuple[str, Word]], total: int) -> float:
    return round(100 * sum(letters(text) == letters(word.text) for text, word in readings) / total, 1)

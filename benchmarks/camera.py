"""A webcam's frames of 20-word sheets, from the first byte sent to `penmark serve` until the score is back."""

import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from benchmarks.bench_photos import sample_pages
from benchmarks.class_photos import printed_pages
from benchmarks.handwriting import letters
from benchmarks.live import Teacher, penmark, printed_layout, setup_link, student_names
from recognition.reader.rules import Rules
from recognition.reader.runtime import load_reader
from recognition.reader.verdict import read_text
from recognition.training.photos import fill, photograph

FRAMES = 20
WIDTH, HEIGHT = 1920, 1080
SEED = 2027

READINGS = """
    select answer.read_text from gradebook_answer answer
    join worksheets_question question on question.id = answer.question_id
    order by answer.page_id, question.number
"""


def webcam_frame(photo: bytes, sideways: bool = False, blur: float = 0.5) -> bytes:
    """A synthetic photo of a page, as the capture page would send it from a 1080p camera. `blur` is in pixels."""
    picture = np.asarray(cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR))
    picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if sideways else picture
    width = picture.shape[1] * HEIGHT // picture.shape[0]
    picture = cv2.GaussianBlur(cv2.resize(picture, (width, HEIGHT), interpolation=cv2.INTER_AREA), (0, 0), blur)
    left = (WIDTH - width) // 2
    frame = cv2.copyMakeBorder(picture, 0, 0, left, WIDTH - width - left, cv2.BORDER_REPLICATE)
    noisy = frame + np.random.default_rng(SEED).normal(0, 2, (HEIGHT, WIDTH, 1))
    return cv2.imencode(".jpg", cv2.convertScaleAbs(noisy.clip(0)), [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


def shoot(teacher: Teacher, batch: str, frame: bytes) -> dict[str, str]:
    """Sends a frame as the capture page does, and asks after it until it has a result."""
    address, headers = f"{teacher.site}{batch}shots/", {"X-CSRFToken": teacher.session.cookies["csrftoken"] or ""}
    answer = teacher.session.post(address, files={"photo": frame}, headers=headers, timeout=60).json()
    while answer["kind"] == "waiting":
        answer = teacher.session.post(address, {"shot": answer["shot"]}, headers=headers, timeout=60).json()
    return answer


def measure() -> dict[str, float]:
    """Every other page lies sideways, which fills more of the frame. The first frame waits for the worker, untimed."""
    pages, rng = sample_pages()[::2][: FRAMES + 1], np.random.default_rng(SEED)
    with tempfile.TemporaryDirectory() as folder, penmark("serve", "--port", "0", data=Path(folder)) as server:
        teacher = Teacher(setup_link(server))
        names = student_names(len(pages))
        # Every page has other words, so few match the one key. Wrong answers are the slower ones to mark.
        assignment = teacher.set_test(names, [word.text for word in pages[0]])
        blanks = printed_pages(teacher.get(f"{assignment}sheets.pdf").content, 200)
        with closing(sqlite3.connect(Path(folder, "penmark.sqlite3"))) as database:
            layout = printed_layout(database)
            ids = sorted(area.question for area in layout.answers)
            frames = []
            for at, (blank, page) in enumerate(zip(blanks, pages, strict=True)):
                filled = fill(blank, layout, {id: word.image for id, word in zip(ids, page, strict=True)}, rng)
                frames.append(webcam_frame(photograph(filled, rng, 4), sideways=at % 2 == 0))
            batch, times = teacher.new_batch(), []
            for name, frame in zip(names, frames, strict=True):
                time.sleep(rng.uniform(0.3, 0.8))  # Turning to the next page, out of step with any polling.
                began = time.perf_counter()
                answer = shoot(teacher, batch, frame)
                times.append(1000 * (time.perf_counter() - began))
                if answer["kind"] != "marked" or not answer["headline"].startswith(name):
                    raise SystemExit(f"The frame of {name} came back as {answer}.")
            read = [text for [text] in database.execute(READINGS)]

    words = [word for page in pages for word in page]
    clean = [read_text(reading, Rules())[0] for reading in load_reader().read([word.image for word in words])]
    exact, clean_exact = (
        100 * np.array([letters(text) == letters(word.text) for text, word in zip(texts, words, strict=True)])
        for texts in (read, clean)
    )
    figures = {
        "frame_ms": np.median(times[1:]),
        "frame_p95_ms": np.percentile(times[1:], 95),
        "frame_exact": exact.mean(),
        "frame_clean_exact": clean_exact.mean(),
    }
    return {name: round(float(figure), 1) for name, figure in figures.items()}

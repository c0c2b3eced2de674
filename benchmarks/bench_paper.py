"""Plain and lined paper: lists of real words in synthetic photos, real scans, names, and speed beside RapidOCR."""

import io
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from benchmarks import camera
from benchmarks.book_pages import QUESTIONS, ListPhoto, list_photo
from benchmarks.common import print_table
from benchmarks.name_pages import file_piles
from benchmarks.real_scans import real_scans, score_page, texts_of
from recognition.books.dictation import words_of
from recognition.books.line import Line
from recognition.books.matching import Question, match, match_passage
from recognition.books.scanning import scan
from recognition.pages.files import open_page
from recognition.pages.locate import PageNotFound
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rules import Rules, comparable
from recognition.reader.runtime import Reader, load_reader, usable_cores
from recognition.reader.verdict import Verdict, judge

SEEDS = range(12000, 12040)
TIMED = 20
PEER = [sys.executable, "-m", "benchmarks.rapid_pages"]


def run() -> dict:
    cv2.setNumThreads(1)
    reader = load_reader(threads=1)
    with ThreadPoolExecutor(usable_cores()) as pool:
        lists = sum(pool.map(lambda seed: _score_list(list_photo(seed), reader), SEEDS), Counter[str]())
        scans = list(pool.map(lambda each: _lines(each[0].read_bytes(), reader), real_scans()))
        words = list_photo(SEEDS[0], megapixels=1).words
        pile = list(pool.map(lambda seed: list_photo(seed, words=words).jpeg, SEEDS[:TIMED]))
    names = file_piles(reader, piles=20, seed=SEEDS[0])
    sections = {
        f"{len(SEEDS)} synthetic 12-megapixel photos of {QUESTIONS} iam-dev words, in %": _list_figures(lists),
        f"{len(scans)} real scans, in %": _scan_figures(scans),
        f"{names['pages']} names in synthetic ink": {
            "names_misfiled": names["misfiled"],
            "names_asked": _percent(names["asked"], names["pages"]),
        },
        f"{TIMED} of the photos, start-up included": _speed(pile, [word.intended for word in words]),
        f"{camera.FRAMES} synthetic 1080p frames of a printed sheet, through `penmark serve`": camera.measure(),
    }
    for title, figures in sections.items():
        print(title)
        print_table(list(figures), [list(figures.values())])
    return {name: figure for figures in sections.values() for name, figure in figures.items()}


def _lines(file: bytes, reader: Reader) -> list[Line]:
    """A page that is refused has no lines, so all of its answers count as misread."""
    try:
        return scan(open_page(io.BytesIO(file)), reader).lines
    except PageNotFound:
        return []


def _score_list(photo: ListPhoto, reader: Reader) -> Counter[str]:
    rules, counts = Rules(), Counter[str]()
    found = match(_lines(photo.jpeg, reader), [Question([word.intended], rules) for word in photo.words])
    cleans = reader.read([word.image for word in photo.words])
    for index, (word, answer, clean) in enumerate(zip(photo.words, found.answers, cleans, strict=True)):
        blank = not answer.reading.sizes and not answer.doubtful
        if index in photo.skipped:
            counts.update(skipped=1, skipped_found=blank)
            continue
        counts.update(written=1, false_blanks=blank)
        written = comparable(word.text, rules)
        deserved = Verdict.RIGHT if written == comparable(word.intended, rules) else Verdict.WRONG
        readings: dict[str, tuple[Reading, bool]] = {"": (answer.reading, answer.doubtful), "clean_": (clean, False)}
        for source, (reading, doubtful) in readings.items():
            judgement = judge(reading, [word.intended], rules)
            review = doubtful or judgement.verdict == Verdict.REVIEW
            counts[source + "exact"] += comparable(judgement.text, rules) == written
            counts[source + "wrong_marks"] += not review and judgement.verdict != deserved
            counts[source + "review"] += review
    return counts


def _list_figures(counts: Counter[str]) -> dict[str, float]:
    names = [source + name for name in ("exact", "wrong_marks", "review") for source in ("", "clean_")]
    figures = {name: _percent(counts[name], counts["written"]) for name in [*names, "false_blanks"]}
    return figures | {"skipped_found": _percent(counts["skipped_found"], counts["skipped"])}


def _scan_figures(scans: list[list[Line]]) -> dict[str, float]:
    files, labels = zip(*real_scans(), strict=True)
    peers = map(json.loads, _timed([*PEER, *map(str, files)])[1])
    figures = {}
    for who, pages in (("", map(texts_of, scans)), ("peer_", peers)):
        counts = sum(map(score_page, pages, labels), Counter[str]())
        figures[who + "lines_found"] = _percent(counts["found"], counts["lines"])
        figures[who + "page_cer"] = _percent(counts["errors"], counts["chars"])
    verdicts = sum(map(_as_dictation, scans, labels), Counter[str]())
    return figures | {f"dictation_{name}": _percent(verdicts[name], verdicts.total()) for name in Verdict}


def _as_dictation(lines: list[Line], labels: Sequence[str]) -> Counter[str]:
    """With the page's own labels as the key, so that every word deserves to be right."""
    rules = Rules(language="fr")
    words = [
        Question([word], rules)
        for word in words_of(" ".join(labels).replace(CROSSED_OUT, " "))
        if comparable(word, rules)
    ]
    answers = match_passage(lines, words).answers
    return Counter(
        Verdict.REVIEW if answer.doubtful else judge(answer.reading, *word).verdict
        for answer, word in zip(answers, words, strict=True)
    )


def _speed(photos: list[bytes], keys: list[str]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        key, files = Path(folder, "key.txt"), [Path(folder, f"{index}.jpg") for index in range(len(photos))]
        key.write_text("\n".join(keys))
        for file, photo in zip(files, photos, strict=True):
            file.write_bytes(photo)
        ours, marked = _timed([sys.executable, "-m", "penmark", "grade", "--json", "--key", str(key), *map(str, files)])
        theirs, _ = _timed([*PEER, *map(str, files)])
    seconds = {"grade_seconds": round(ours, 1), "peer_seconds": round(theirs, 1)}
    return {"graded": len(marked), **seconds, "speedup": round(theirs / ours, 1)}


def _timed(command: list[str]) -> tuple[float, list[str]]:
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return time.perf_counter() - start, output.splitlines()


def _percent(count: int, total: int) -> float:
    return round(100 * count / total, 1)

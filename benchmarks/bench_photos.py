"""What is lost between clean crops of real words and the same words on a photographed sheet, and at what cost."""

import io
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import cv2
import numpy as np

from benchmarks.class_photos import printed_pages
from benchmarks.common import print_table
from benchmarks.handwriting import Word, load_words
from benchmarks.photo_conditions import CONDITIONS, Sheet
from recognition.pages.cutting import Crop, cut_answers
from recognition.pages.files import open_page
from recognition.pages.layout import Layout
from recognition.pages.locate import PageNotFound, Search
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Rules, comparable
from recognition.reader.runtime import Reader, load_reader
from recognition.reader.verdict import Verdict, judge
from worksheets.paper.content import Content, Copy, Item, Paper, Stamp
from worksheets.paper.sheets import plan, render_sheets

PAGES, QUESTIONS = 42, 20
CONTENT = Content("Spellings", "", "en", [Item(n, n + 1, Kind.SPELLING, "", ("word",), 1) for n in range(QUESTIONS)])
TOKENS = [f"BENCHMARKPAGE{page:03}" for page in range(PAGES)]


class Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.laps[stage].append(1000 * (time.process_time() - start))

    def medians(self) -> dict[str, int]:
        return {stage: round(float(np.median(laps))) for stage, laps in self.laps.items()}


def run() -> dict:
    cv2.setNumThreads(1)
    reader, pages = load_reader(threads=1), sample_pages()
    clean = [word for page in pages for word in page]
    crops = [Crop(0, [word.image], (0, 0, 1, 1), doubtful=False) for word in clean]
    results = {"clean crops": score(reader, crops, clean)}
    results |= {name: measure(reader, pages, condition) for name, condition in CONDITIONS.items()}
    columns = list(results["phone photo"])
    print(f"{PAGES} pages of {QUESTIONS} iam-dev words each way, in synthetic photos. Times are median CPU ms a page.")
    print_table(["", *columns], ([name, *(row.get(key, "") for key in columns)] for name, row in results.items()))
    return results


def sample_pages() -> list[list[Word]]:
    """Words of three letters or more, each page mostly in one hand."""
    words = [word for word in load_words("iam-dev") if word.text.isalpha() and len(word.text) >= 3]
    chosen = np.random.default_rng(0).choice(len(words), PAGES * QUESTIONS, replace=False)
    words = sorted((words[index] for index in chosen), key=lambda word: word.writer)
    return [words[start : start + QUESTIONS] for start in range(0, len(words), QUESTIONS)]


def measure(reader: Reader, pages: list[list[Word]], condition: Callable[[Sheet], bytes]) -> dict[str, float]:
    (layout,) = plan(CONTENT, Paper.A4)
    pdf = render_sheets(CONTENT, Paper.A4, [Copy("Sam", "Year 3", [Stamp(token, "K7M-4QX")]) for token in TOKENS])
    rng, watch = np.random.default_rng(1), Stopwatch()
    found, crops, words = 0, [], []
    for blank, token, page in zip(printed_pages(pdf), TOKENS, pages, strict=True):
        file = condition(Sheet(blank, layout, {n: word.image for n, word in enumerate(page)}, rng))
        try:
            read, cut = _scan(file, layout, reader, watch)
        except PageNotFound:
            continue
        found += read == token
        crops += cut
        words += page
    times = {f"{stage}_ms": ms for stage, ms in watch.medians().items()}
    return {"pages_found": found, **score(reader, crops, words), **times, "total_ms": sum(times.values())}


def _scan(file: bytes, layout: Layout, reader: Reader, watch: Stopwatch) -> tuple[str | None, list[Crop]]:
    with watch.timing("open"):
        photo = open_page(io.BytesIO(file))
    with watch.timing("token"):
        search = Search(photo)
        token = search.token()
    with watch.timing("flatten"):
        page = search.flatten(layout)
    with watch.timing("cut"):
        crops = cut_answers(page, reader)
    with watch.timing("jpeg"):
        page.jpeg()
    return token, crops


def score(reader: Reader, crops: Sequence[Crop], words: Sequence[Word]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    rules = Rules()
    for crop, word in zip(crops, words, strict=True):
        judgement = judge(Reading.joined(reader.read(crop.lines)), [word.intended], rules)
        written = comparable(word.text, rules)
        deserved = Verdict.RIGHT if written == comparable(word.intended, rules) else Verdict.WRONG
        review = crop.doubtful or judgement.verdict == Verdict.REVIEW
        counts["exact"] += comparable(judgement.text, rules) == written
        counts["wrong_marks"] += not review and judgement.verdict != deserved
        counts["review"] += review
        counts["doubtful"] += crop.doubtful
    return {f"{name}_pct": round(100 * count / len(words), 1) for name, count in counts.items()}

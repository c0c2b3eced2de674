"""Every page's server time, for a class with a year of weekly tests in a school of such classes."""

import gc
import os
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import Levenshtein

from benchmarks.bench_spelling import pairs_in
from benchmarks.common import SHARED, print_table
from penmark.server import prepare

if TYPE_CHECKING:
    from benchmarks.site_map import Visit

CLASSES, STUDENTS, WEEKS, WORDS = 100, 42, 40, 20
REPEATS = 5
SEED = 2027


class Timing(NamedTuple):
    name: str
    cold_ms: float
    median_ms: float
    queries: int
    is_page: bool
    """As against a PDF or an image."""


def run() -> dict[str, object]:
    with tempfile.TemporaryDirectory(prefix="penmark-pages-") as folder:
        os.environ.update(PENMARK_DATA=folder, DATABASE_URL="", REDIS_URL="", PENMARK_DEBUG="0")
        os.environ["PENMARK_URL"] = "http://penmark.example"  # Sign-in cards need an address to print.
        prepare()
        from benchmarks import school, site_map
        from gradebook.models import Answer

        *tests, spare = weekly_tests(WEEKS + 1)
        timed = school.make_class("teacher", STUDENTS, tests)
        school.multiply(CLASSES)
        # Another class, with other words, loads the code, the templates and the pronouncing dictionary.
        for visit in site_map.visits(school.make_class("colleague", 3, [spare])):
            _get(visit)
        timings = [timing for visit in site_map.visits(timed) if (timing := _time(visit))]
        answers = Answer.objects.count()

    timings.sort(key=lambda timing: -timing.median_ms)
    pages, files = ([each for each in timings if each.is_page == wanted] for wanted in (True, False))
    for kind, rows in (("Page", pages), ("PDF or image", files)):
        print_table([kind, "Cold ms", "Median ms", "Queries"], [row[:4] for row in rows])
    print_table(["Skipped", "Why"], site_map.SKIPPED.items())
    return {
        "slowest_ms": pages[0].median_ms,
        "slowest_page": pages[0].name,
        "slowest_cold_ms": max(each.cold_ms for each in pages),
        "slowest_file_ms": files[0].median_ms,
        "pages": len(pages),
        "answers": answers,
    }


def weekly_tests(weeks: int) -> list[dict[str, list[str]]]:
    """No word comes twice. Each has real misspellings, from the Birkbeck corpus."""
    corpus = SHARED / "misspellings" / "birkbeck.tsv"
    if not corpus.exists():
        raise SystemExit(f"There are no misspellings in {SHARED}; see docs/benchmarks.md.")
    slips: dict[str, list[str]] = defaultdict(list)
    for word, written in pairs_in(corpus):
        if (word + written).isalpha() and (word + written).islower() and 0 < Levenshtein.distance(word, written) <= 3:
            slips[word].append(written)
    words = random.Random(SEED).sample([word for word in slips if len(slips[word]) >= 3], weeks * WORDS)
    return [{word: slips[word] for word in words[week::weeks]} for week in range(weeks)]


def _time(visit: "Visit") -> Timing | None:
    """None for an address that takes only a POST."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    forget_words()
    gc.collect()  # The pages before this one pay for their own garbage.
    connection.close()  # SQLite's cache goes with it.
    cold, kind = _get(visit)
    if kind is None:
        return None
    median = statistics.median(_get(visit)[0] for _ in range(REPEATS))
    with CaptureQueriesContext(connection) as queries:
        _get(visit)
    return Timing(visit.name, round(cold, 1), round(median, 1), len(queries), kind.startswith("text/html"))


def _get(visit: "Visit") -> tuple[float, str | None]:
    """The milliseconds taken, and the type of what came back."""
    began = time.perf_counter()
    response = visit.client.get(visit.address)
    response.getvalue()
    taken = 1000 * (time.perf_counter() - began)
    if response.status_code == 405:
        return taken, None
    if response.status_code != 200:
        raise SystemExit(
            f"{visit.address} gave {response.status_code}. Mend it, or give {visit.name} a reason in SKIPPED."
        )
    return taken, response["Content-Type"]


def forget_words() -> None:
    """Empties what Penmark remembers of words and pictures. Its unbounded caches hold only its own data files."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("gradebook.", "recognition.", "worksheets.")):
            for function in vars(module).values():
                if hasattr(type(function), "cache_info") and function.cache_info().maxsize:
                    function.cache_clear()

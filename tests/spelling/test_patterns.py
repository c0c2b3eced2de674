import re
from pathlib import Path

import pytest

from benchmarks import bench_spelling
from gradebook.spelling.diagnosis import opportunities
from gradebook.spelling.patterns import LANGUAGES, catalogue
from recognition.reader import rules

EVERY_PATTERN = [(language, pattern) for language in LANGUAGES for pattern in catalogue(language).values()]


def test_every_language_that_is_marked_has_patterns():
    assert set(LANGUAGES) == set(rules.LANGUAGES)


def test_a_tip_is_one_short_sentence_and_a_lesson_fits_in_two_minutes():
    for _, pattern in EVERY_PATTERN:
        assert re.fullmatch(r"[^.!?]+[.?]", pattern.tip), pattern.id
        assert len(pattern.tip.split()) <= 20, pattern.id
        assert len(pattern.lesson) in ({3, 4} if pattern.teachable else {0}), pattern.id


def test_nothing_suggests_a_medical_diagnosis():
    assert not re.search("dyslex|dysgraph|disorder|disabilit|diagnos|therap|symptom", str(EVERY_PATTERN), re.IGNORECASE)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_patterns_examples_show_that_pattern(language):
    showing_none = [
        pattern.id
        for pattern in catalogue(language).values()
        if pattern.examples
        and pattern.id != "split-word"
        and not any(pattern.id in opportunities(example, language) for example in pattern.examples)
    ]
    assert showing_none == []


def test_the_manual_lists_every_pattern():
    manual = (Path(__file__).parents[2] / "docs" / "spelling-patterns.md").read_text(encoding="utf-8")
    assert {pattern.id for _, pattern in EVERY_PATTERN} <= set(re.findall(r"`([a-z-]+)`", manual))


def test_four_in_five_of_childrens_real_near_misses_get_a_specific_pattern(shared):
    diagnoses = bench_spelling.near_misses(bench_spelling.pairs_in(shared / "misspellings" / "holbrook.tsv"))
    assert bench_spelling.specific_share(diagnoses) >= 0.8

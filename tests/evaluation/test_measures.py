from dataclasses import replace

import pytest

from recognition.evaluation.figures import Figures, summarise
from recognition.evaluation.findings import Band, Confusion, calibration, examine, trade_offs
from recognition.evaluation.results import assess
from recognition.reader.rules import Rules
from recognition.training.corpus import load_corpus
from tests.evaluation.conftest import inked


@pytest.fixture(scope="module")
def results(reader):
    """The ink is clear, so each error comes from a label that differs from it."""
    samples = [
        inked("garden", sheet="1"),
        inked("frend", intended="friend", sheet="1"),
        inked("because", "becase", "Bo", intended="because", sheet="1"),  # As if it had been put right.
        inked("house", "horse", "Bo", sheet="2"),
        inked("the dog", "The █ dog.", "Bo", sheet="3"),
    ]
    return assess(reader, samples)


def test_the_figures_are_those_worked_out_on_paper(results):
    assert summarise(results) == Figures(
        count=5,
        cer=2 / 28,
        wer=2 / 6,
        exact=3 / 5,
        wrong_marks=2 / 5,
        misspelt_marked_right=1 / 5,
        right_marked_wrong=1 / 5,
        review=0,
        misspellings=2,
        read_as_right=1,
        sheets=4,
        right_sheets=2,
    )


def test_errors_are_traced_to_writers_lengths_letters_and_labels(results):
    found = examine("test", "all", results)

    assert [(writer, each.cer) for writer, each in found.by_writer.items()] == [("Bo", 2 / 17), ("Ann", 0)]
    assert {length: each.count for length, each in found.by_length.items()} == {"5 to 7": 5}
    assert found.confusions == [Confusion("", "u", 1), Confusion("r", "u", 1)]
    assert [each.sample.text for each in found.worst] == ["horse", "becase"]
    assert {each.sample.text for each in found.doubtful_labels} == {"horse", "becase"}


def test_only_what_the_rules_count_is_an_error(reader):
    samples = [inked("garden", "Garden")]

    assert [assess(reader, samples, rules)[0].edits for rules in (Rules(), Rules(case=True))] == [0, 1]


def test_calibration_sets_confidence_beside_the_share_read_right(results):
    claimed = [replace(each, confidence=claim) for each, claim in zip(results, (1, 1, 1, 0.5, 0.5), strict=True)]

    assert calibration(claimed) == [Band(0.4, 0.6, 2, 0.5, 0.5), Band(0.99, 1, 3, 1, 2 / 3)]
    assert examine("", "", claimed).calibration_error == pytest.approx(1 / 5)


def test_more_caution_buys_fewer_wrong_marks_with_more_review(shared, reader):
    results = assess(reader, load_corpus(shared / "handwriting/iam-dev.parquet")[:300])

    curve, figures = trade_offs(results), summarise(results)

    assert [each.review for each in curve] == sorted(each.review for each in curve)
    assert [each.wrong_marks for each in curve] == sorted((each.wrong_marks for each in curve), reverse=True)
    assert curve[0].wrong_marks > curve[-1].wrong_marks
    assert [(each.review, each.wrong_marks) for each in curve if each.caution == 1] == [
        (figures.review, figures.wrong_marks)
    ]

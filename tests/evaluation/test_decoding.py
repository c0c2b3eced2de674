import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.evaluation.results import assess
from recognition.reader.ctc import greedy, likeliest, probability_of
from recognition.reader.ngram import Ngram
from recognition.reader.reading import NOTHING, Reading
from recognition.reader.rules import Kind, Rules
from recognition.reader.verdict import read_text
from recognition.training.corpus import load_corpus
from tests.reader.test_ctc import FRAME, TOKENS


@given(st.lists(FRAME, min_size=1, max_size=5))
def test_greedy_decoding_follows_a_path_that_no_other_beats(frames):
    best = {}
    for path in itertools.product(TOKENS, repeat=len(frames)):
        text = "".join(token for token, _ in itertools.groupby(path) if token != NOTHING)
        best[text] = max(best.get(text, 0), math.prod(map(dict.get, frames, path)))

    (text,) = greedy(frames)

    assert best[text] == max(best.values())


def test_the_beam_finds_the_text_whose_paths_add_up_where_greedy_decoding_does_not():
    frames = [{NOTHING: 0.6, "a": 0.4}] * 2

    assert greedy(frames) == pytest.approx({"": 0.36})
    assert likeliest(frames) == pytest.approx({"a": 0.64, "": 0.36})


@given(st.lists(FRAME, min_size=1, max_size=5))
def test_a_prior_weighs_each_text_once_for_each_of_its_letters(frames):
    model = Ngram("abab aab")

    for text, score in likeliest(frames, width=100, least=0, prior=model.probability).items():
        prior = math.prod(model.probability(text[:at], token) for at, token in enumerate(text))
        assert score == pytest.approx(prior * probability_of(text, frames))


@given(st.text("abc ", max_size=30), st.text("abcd", max_size=5))
def test_the_next_character_has_probabilities_that_add_up_to_one(text, context):
    model = Ngram(text)

    assert sum(model.probability(context, token) for token in {*text, " ", "?"}) == pytest.approx(1)


@pytest.mark.parametrize(("share_of_o", "expected"), [(0.6, "cat"), (0.9999, "cot")])
def test_the_ngram_settles_a_doubtful_letter_and_leaves_a_clear_one(share_of_o, expected):
    frames = np.array([[0, 1, 0, 0, 0], [0, 0, 1 - share_of_o, share_of_o, 0], [0, 0, 0, 0, 1]], np.float32)
    reading = Reading.from_log_probs(np.log(frames + 1e-9), "caot")

    assert read_text(reading, Rules())[0] == "cot"
    assert read_text(reading, Rules(), Ngram("the cat sat on the mat").search)[0] == expected


def test_an_ngram_that_knows_the_answers_changes_texts_but_no_verdict(shared, reader):
    lines = load_corpus(shared / "handwriting/copiste.parquet", "dev")[::12]
    rules, model = Rules(Kind.SENTENCE, "fr"), Ngram("\n".join(line.text for line in lines))

    plain, led = assess(reader, lines, rules), assess(reader, lines, rules, model.search)

    assert sum(each.edits for each in led) < sum(each.edits for each in plain)
    assert [each.verdict for each in led] == [each.verdict for each in plain]


def test_marking_does_not_even_import_the_ngram():
    code = "import sys, recognition.reader.verdict; print('recognition.reader.ngram' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.retraining.labels import doubt_of, labels_for
from recognition.reader.reading import CROSSED_OUT, NOTHING, Reading
from recognition.reader.rules import Kind, Punctuation, Rules, comparable

SENTENCE = Rules(Kind.SENTENCE)


def read_as(text, cost=0):
    chars = "".join(char + NOTHING for char in unicodedata.normalize("NFD", text))
    return Reading(b"\x01" * len(chars), chars, bytes([cost]) * len(chars))


@pytest.mark.parametrize(
    ("key", "read", "rules", "label"),
    [
        ("knee", "Knee.", Rules(), "Knee."),
        ("London", "london", Rules(), "london"),
        ("London", "bondon", Rules(), "london"),
        ("knee", "KNFE", Rules(), "KNEE"),
        ("hello", "heIlo", Rules(), "hello"),
        ("friend", "Frend.", Rules(), "Friend."),
        ("London", "london", Rules(case=True), "London"),
        ("élève", "eleve", Rules(accents=False), "eleve"),
        ("élève", "eleve", Rules(), "élève"),
        ("don't", "dont", Rules(), "dont"),
        ("don't", "dont", Rules(punctuation=Punctuation.IN_WORDS), "don't"),
        ("bed", "deb", Rules(forgive_reversals=True), "deb"),
        ("1,000", "1000", Rules(Kind.NUMBER), "1000"),
        ("3.5", "35", Rules(Kind.NUMBER), "3.5"),
        ("nǐ hǎo", "nǐhǎo", Rules(language="pinyin"), "nǐhǎo"),
        ("girl", "█ giri", Rules(), "█ girl"),
        ("It is hot.", "it is hat", SENTENCE, "it is hot"),
    ],
)
def test_a_right_answers_label_has_the_keys_letters_and_the_inks_looks(key, read, rules, label):
    assert labels_for(key, [read_as(read)], rules, typed=False) == [label]


@pytest.mark.parametrize(
    ("typed", "read", "label"),
    [("freind", "Friend.", "Freind."), ("Knee!", "knee", "Knee!"), ("bog", "dog", "bog"), ("cat", "ca", "cat")],
)
def test_what_a_teacher_types_stands_and_only_what_they_left_unsaid_is_added(typed, read, label):
    assert labels_for(typed, [read_as(read)], Rules(forgive_reversals=True), typed=True) == [label]


def test_a_speck_that_may_be_a_full_stop_is_not_taught_as_one():
    assert labels_for("knee", [read_as("knee.", cost=8)], Rules(), typed=False) == ["knee"]


def test_a_sentence_is_shared_among_its_lines():
    lines = [read_as("The cat sot"), read_as("on the rnat.")]
    assert labels_for("the cat sat on the mat", lines, SENTENCE, typed=True) == ["The cat sat", "on the mat."]


def test_a_word_that_was_read_as_two_lines_gives_no_label():
    assert labels_for("rabbit", [read_as("rab"), read_as("bit")], Rules(), typed=True) == []


texts = st.text("abdABé'., 1█", min_size=1, max_size=10).map(lambda text: " ".join(text.split())).filter(bool)
any_rules = st.builds(
    Rules, st.sampled_from(Kind), case=st.booleans(), accents=st.booleans(), punctuation=st.sampled_from(Punctuation)
)


@given(texts.filter(lambda text: CROSSED_OUT not in text), st.lists(texts, min_size=1, max_size=2), any_rules)
def test_a_label_never_differs_from_what_was_verified_in_anything_that_counts(verified, read, rules):
    for typed in (True, False):
        if labels := labels_for(verified, [read_as(line) for line in read], rules, typed):
            assert len(labels) == len(read)
            assert comparable(" ".join(labels).replace(CROSSED_OUT, ""), rules) == comparable(verified, rules)


def test_a_label_is_doubted_by_how_far_the_ink_is_from_it():
    reading = read_as("freind")
    assert doubt_of("freind", reading) == 0 < doubt_of("freint", reading) < doubt_of("rabbit", reading)

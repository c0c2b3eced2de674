import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.reader.modelfile import model_info
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Punctuation, Rules
from recognition.reader.verdict import Verdict, alternatives, judge, judge_text
from tests.reader.test_rules import ANY_RULES, NUMBER, SENTENCE

ALPHABET = model_info().alphabet
FRENCH = Rules(language="fr")


def seen(*parts):
    """A reading in which each string is certain and each dict is one doubtful character ("" for none)."""
    frames = []
    for part in parts:
        for options in [part] if isinstance(part, dict) else [{c: 1} for c in unicodedata.normalize("NFD", part)]:
            frames += [options, {"": 1}]
    probabilities = np.full((len(frames), 1 + len(ALPHABET)), 1e-9, np.float32)
    for row, frame in zip(probabilities, frames, strict=True):
        for char, probability in frame.items():
            row[1 + ALPHABET.index(char) if char else 0] = probability
    return Reading.from_log_probs(np.log(probabilities), ALPHABET)


ANY_READING = st.lists(
    st.dictionaries(st.sampled_from(["", *"abdAlo01 .,'-/œ\u0301█"]), st.floats(1e-6, 1), min_size=1, max_size=4).map(
        lambda frame: {char: share / sum(frame.values()) for char, share in frame.items()}
    ),
    min_size=1,
    max_size=8,
).map(lambda frames: seen(*frames))


@pytest.mark.parametrize(
    ("a", "verdict", "text"),
    [(0.9, "right", "cat"), (0.3, "right", "cot"), (0.01, "review", "cot"), (0.0001, "wrong", "cot")],
)
def test_the_mark_follows_how_likely_the_key_is(a, verdict, text):
    judgement = judge(seen("c", {"a": a, "o": 1 - a}, "t"), ["cat"], Rules())
    assert (judgement.verdict, judgement.text) == (verdict, text)
    assert judgement.confidence == pytest.approx(max(a, 1 - a), abs=0.02)
    assert judgement.sure == (a in (0.9, 0.0001))


def test_many_faint_doubts_do_not_add_up_to_a_wrong_mark():
    reading = seen({"o": 0.97, "c": 0.03}, {"u": 0.97, "a": 0.03}, {"l": 0.97, "t": 0.03})
    assert judge(reading, ["cat"], Rules()).verdict == Verdict.REVIEW


def test_an_answer_can_be_surely_wrong_while_its_letters_are_unsure():
    judgement = judge(seen("bec", {"o": 0.5, "u": 0.5}, "z"), ["because"], Rules())
    assert (judgement.verdict, judgement.sure) == (Verdict.WRONG, False)


@pytest.mark.parametrize(
    ("written", "key", "rules", "verdict"),
    [
        ("█ friend", "friend", Rules(), "right"),
        ("friend █ freind", "friend", Rules(), "review"),
        ("friendv", "friend", Rules(), "review"),
        ("frend friemd", "friend", Rules(), "review"),
        ("giv", "give", Rules(), "wrong"),
        ("56 v", "56", NUMBER, "review"),
        ("Yes I can v", "Yes I can", SENTENCE, "review"),
        ("█ freind", "friend", Rules(), "wrong"),
        ("█", "friend", Rules(), "review"),
        ("-", "friend", Rules(), "review"),
        ("alot", "a lot", Rules(), "review"),
        ("b0y", "boy", Rules(), "right"),
        ("1st", "1st", Rules(), "right"),
        ("canada", "Canada", Rules(case=True), "review"),
        ("england", "England", Rules(case=True), "wrong"),
        ("deb", "bed", Rules(forgive_reversals=True), "right"),
        ("'dont", "don't", Rules(punctuation=Punctuation.IN_WORDS), "wrong"),
        ("'don't-", "don't", Rules(punctuation=Punctuation.IN_WORDS), "right"),
        ("café", "café", Rules(), "right"),
        ("sucré", "sucre", FRENCH, "wrong"),
        ("sucré", "sucre", Rules(language="fr", accents=False), "right"),
        ("cœur", "coeur", FRENCH, "right"),
        ("està", "está", Rules(language="es"), "wrong"),
        ("nǚ hái", "nǚhái", Rules(language="pinyin"), "right"),
        ("lO", "10", NUMBER, "right"),
        ("5 ml", "5 ml", NUMBER, "right"),
        ("1,000", "1000", NUMBER, "right"),
        ("35", "3.5", NUMBER, "wrong"),
        ("3,5", "3.5", NUMBER, "review"),
        ("112", "1/2", NUMBER, "review"),
        ("Yes, I █ can.", "Yes I can", SENTENCE, "right"),
        ("Yes, I cen.", "Yes I can", SENTENCE, "wrong"),
    ],
)
def test_clear_ink(written, key, rules, verdict):
    assert judge(seen(written), [key], rules).verdict == verdict


def test_a_number_gets_no_benefit_of_the_doubt():
    assert judge(seen({"-": 0.7, "": 0.3}, "5"), ["5"], NUMBER).verdict == Verdict.REVIEW


def test_a_wide_gap_does_not_spoil_a_word():
    assert judge(seen("be", {" ": 0.99, "": 0.01}, "cause"), ["because"], Rules()).verdict == Verdict.RIGHT


def test_punctuation_that_does_not_count_adds_nothing_against_a_sentence():
    reading = seen("Yes, well, I c", {"o": 0.9985, "a": 0.0015}, "n.")
    assert judge(reading, ["Yes, well, I can."], SENTENCE).verdict == Verdict.REVIEW


def test_a_hard_to_read_sentence_is_wrong_only_if_it_is_another_sentence():
    reading = seen("the d", {"o": 0.55, "a": 0.45}, "g ren home")
    assert judge(reading, ["the dog ran home"], SENTENCE).verdict == Verdict.REVIEW
    assert judge(reading, ["my cat is asleep"], SENTENCE).verdict == Verdict.WRONG


def test_doubt_about_partial_credit_goes_to_the_teacher():
    rules = Rules(Kind.VOCABULARY, "fr")
    assert judge(seen("chian"), ["chien"], rules).near_miss
    assert not judge(seen("cheval"), ["chien"], rules).near_miss
    assert judge(seen("chia", {"n": 0.5, "m": 0.5}), ["chien"], rules).verdict == Verdict.REVIEW


def test_the_closest_accepted_answer_is_named_as_it_was_given():
    assert judge(seen("grey"), ["Gray", "Grey"], Rules()).key == "Grey"
    assert judge(seen("greyy"), ["Gray", "Grey"], Rules()).key == "Grey"


def test_other_readings_offer_likely_misspellings_and_never_the_key():
    reading = seen("fr", {"e": 0.6, "i": 0.3, "o": 0.1}, {"e": 0.7, "": 0.3}, "nd")
    assert alternatives(reading, ["friend"], Rules(), count=3) == ["freend", "frend", "frind"]


def test_lines_join_into_one_answer():
    reading = Reading.joined([seen("the cat"), Reading(), seen("sat down")])
    assert judge(reading, ["The cat sat down."], SENTENCE).text == "the cat sat down"
    assert judge(Reading.joined([]), ["cat"], Rules()).verdict == Verdict.BLANK


def test_a_reading_stored_by_the_first_release_still_marks():
    stored = b"\x01\x03\x00\x00\x00\x01\x02\x01\x00\x02\x25\x00no\x00\xc3\x9f"
    judgement = judge(Reading.from_bytes(stored), ["noß"], Rules(language="de"))
    assert (judgement.verdict, judgement.text, round(judgement.confidence, 1)) == (Verdict.RIGHT, "noß", 0.9)


@pytest.mark.parametrize("data", [b"", b"\x02\x00\x00\x00\x00", seen("cat").to_bytes()[:-1]])
def test_a_damaged_or_newer_reading_is_refused(data):
    with pytest.raises(ValueError, match="stored reading"):
        Reading.from_bytes(data)


@given(ANY_READING, st.text("abo1 .-é", max_size=6), st.text(max_size=6), ANY_RULES)
def test_what_is_read_depends_neither_on_the_key_nor_on_being_stored(reading, key, other, rules):
    fresh, stored = judge(reading, [key], rules), judge(Reading.from_bytes(reading.to_bytes()), [other], rules)
    assert Reading.from_bytes(reading.to_bytes()) == reading
    assert (fresh.text, fresh.confidence) == (stored.text, stored.confidence)
    assert 0 <= fresh.confidence <= 1


@given(ANY_READING, ANY_RULES)
def test_an_answer_that_reads_as_its_key_is_never_wrong(reading, rules):
    text = judge(reading, ["x"], rules).text
    assert judge(reading, [text], rules).verdict != Verdict.WRONG


@given(st.text("abdAB", min_size=1, max_size=4), st.text("abdAB", min_size=1, max_size=4), ANY_RULES)
def test_certain_ink_is_marked_as_if_it_were_typed(written, key, rules):
    assert judge(seen(written), [key], rules).verdict == judge_text(written, [key], rules).verdict


def test_marking_again_loads_no_model_and_no_image_library():
    code = "import sys, recognition.reader.verdict; print({'torch', 'onnxruntime', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

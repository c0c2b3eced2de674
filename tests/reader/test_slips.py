import pytest

from recognition.reader.rules import Kind, Rules
from recognition.reader.slips import rare_slips
from recognition.reader.verdict import judge
from tests.reader.test_verdict import seen


@pytest.mark.parametrize(
    ("key", "written", "count"),
    [
        ("open", "opeu", 1),
        ("that", "tbal", 2),
        ("friend", "frend", 0),
        ("said", "sed", 0),
        ("dog", "bog", 0),
        ("jump", "junp", 0),
        ("city", "sity", 0),
        ("élève", "eléve", 0),
        ("Paris", "paris", 0),
        ("2 cats", "3 cats", 0),
    ],
)
def test_only_changes_that_no_sound_or_mirror_explains_are_rare(key, written, count):
    assert rare_slips(key, written, Rules()) == count


@pytest.mark.parametrize(
    ("other", "chance", "rules", "verdict"),
    [
        ("m", 0.02, Rules(), "review"),
        ("u", 0.02, Rules(), "right"),
        ("u", 0.02, Rules(Kind.VOCABULARY), "review"),
        ("u", 0.02, Rules(language="pinyin"), "review"),
        ("m", 1e-4, Rules(), "wrong"),
        ("u", 1e-4, Rules(), "review"),
        ("u", 1e-8, Rules(), "wrong"),
    ],
)
def test_a_rare_slip_needs_clearer_ink_than_a_common_one_and_the_text_is_left_as_read(other, chance, rules, verdict):
    judgement = judge(seen("ope", {"n": chance, other: 1 - chance}), ["open"], rules)
    assert (judgement.verdict, judgement.text) == (verdict, "ope" + other)


def test_a_clear_misspelling_is_wrong_even_if_another_letter_is_misread():
    reading = seen("f", {"v": 0.7, "r": 0.3}, "end")
    assert judge(reading, ["friend"], Rules()).verdict == "wrong"

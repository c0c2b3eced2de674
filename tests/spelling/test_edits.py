import unicodedata

import Levenshtein
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.spelling.edits import MAX_LETTERS, TooLongError, aligned, applied, edits, letters

# Few letters, so that ties and repeats are common. Unicode has no single character for the last.
LETTERS = ["a", "b", "d", "e", "é", "e\u0301", "ǚ", "A", "'", "m\u0300"]
words = st.lists(st.sampled_from(LETTERS), max_size=9).map("".join)
sentences = st.lists(words, max_size=6).map(" ".join)
anything = st.one_of(words, sentences, st.text(max_size=20))


def told(key, written):
    return [(edit.kind, edit.position, edit.expected, edit.written) for edit in edits(key, written)]


@given(anything, anything)
def test_the_edits_always_turn_the_key_into_what_was_written(key, written):
    result, shift = letters(key), 0
    for edit in edits(key, written):
        at = edit.position + shift
        if edit.kind == "insertion":
            result.insert(at, edit.written)
            shift += 1
        elif edit.kind == "deletion":
            assert result.pop(at) == edit.expected
            shift -= 1
        else:
            assert result[at] == edit.expected != edit.written
            result[at] = edit.written
    assert "".join(result) == unicodedata.normalize("NFC", written) == applied(key, edits(key, written))


@given(words, anything)
def test_a_word_is_never_given_more_edits_than_it_needs(key, written):
    assert len(edits(key, written)) == Levenshtein.distance(letters(key), letters(written))


@given(anything, anything)
def test_the_columns_spell_the_key_above_and_the_answer_below(key, written):
    columns = aligned(key, written)
    assert [above for above, _ in columns if above] == letters(key)
    assert "".join(below for _, below in columns) == "".join(letters(written))
    assert ("", "") not in columns


@given(anything)
def test_a_right_answer_has_no_edits_however_its_accents_are_stored(text):
    assert edits(text, unicodedata.normalize("NFD", text)) == []


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_letter_with_its_accents_is_one_letter(form):
    assert letters(unicodedata.normalize(form, "nǚé")) == ["n", "ǚ", "é"]
    assert told(unicodedata.normalize(form, "nǚér"), "nuér") == [("substitution", 1, "ǚ", "u")]


@pytest.mark.parametrize(
    ("key", "written", "expected"),
    [
        ("rabbit", "rabit", [("deletion", 3, "b", "")]),
        ("until", "untill", [("insertion", 5, "", "l")]),
        ("girl", "gril", [("substitution", 1, "i", "r"), ("substitution", 2, "r", "i")]),
        ("rain", "rane", [("deletion", 2, "i", ""), ("insertion", 4, "", "e")]),
        ("phone", "fone", [("substitution", 0, "p", "f"), ("deletion", 1, "h", "")]),
        ("jumped", "jumpt", [("deletion", 4, "e", ""), ("substitution", 5, "d", "t")]),
        ("babies", "babys", [("substitution", 3, "i", "y"), ("deletion", 4, "e", "")]),
        ("mangé", "manger", [("substitution", 4, "é", "e"), ("insertion", 5, "", "r")]),
    ],
)
def test_among_equally_short_alignments_the_teachers_is_taken(key, written, expected):
    assert told(key, written) == expected


def test_a_missing_word_is_taken_out_whole_and_not_borrowed_from_its_neighbours():
    assert "".join(below or "_" for _, below in aligned("she then the hen", "she the hen")) == "she_____ the hen"


def test_a_lost_or_extra_space_is_one_edit():
    assert told("we had a lot", "we had alot") == [("deletion", 8, " ", "")]
    assert told("go into it", "go in to it") == [("insertion", 5, "", " ")]
    assert len(edits("the cat sat down", "thecatsatdown")) == 3


def test_text_past_the_limit_is_refused_and_text_at_it_is_not():
    assert len(edits("e\u0301" * MAX_LETTERS, "é" * (MAX_LETTERS - 1))) == 1
    with pytest.raises(TooLongError, match="at most 500 letters"):
        edits("cat", "a" * (MAX_LETTERS + 1))

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from recognition.books.dictation import match_passage, words_of
from recognition.books.scanning import scan
from tests.books.homework import lines_of, page_of, photo_of, questions, texts

PASSAGE = "The little dog ran into the garden and found a lot of bones under the old tree."
ASKED = questions(words_of(PASSAGE))
WORDS = PASSAGE.lower().rstrip(".").split()


def dictated(*rows):
    return texts(match_passage(lines_of(*rows), ASKED), ASKED)


@given(st.sets(st.integers(1, len(WORDS) - 1), max_size=5))
def test_lines_may_break_anywhere_under_a_heading(breaks):
    text = "".join(("\n" if index in breaks else " ") + word for index, word in enumerate(WORDS)).strip()
    assert dictated("Sam Jones", "Dictation", *text.split("\n"), "Well done") == WORDS


def test_missing_extra_and_misspelt_words_leave_the_others_in_place():
    found = dictated("the litle dog ran very fast into the", "garden and found a lot of bones under the tree")
    assert found == ["the", "litle", *WORDS[2:-2], "", "tree"]


def test_a_split_word_is_one_answer_and_joined_words_go_to_the_teacher():
    found = dictated("the little dog ran in to the gar-", "den and found alot of bones under the old tree")
    assert found == [*WORDS[:4], "in to", "the", "?gar- den", "and", "found", "?a", "?lot", *WORDS[11:]]


def test_a_crossed_out_word_is_passed_over():
    assert dictated("the little █ dog ran into the garden", "and found a lot of bones under the old tree") == WORDS


def test_a_line_that_was_not_found_is_not_a_row_of_blanks():
    assert dictated("the little dog ran into the", "of bones under the old tree")[6:11] == ["?"] * 5


def test_another_passage_is_in_doubt():
    assert match_passage(lines_of("we all went to the seaside", "on a hot day"), ASKED).in_doubt
    assert match_passage([], ASKED).in_doubt


def test_french_punctuation_stays_with_its_word():
    assert words_of("Il dit : « Viens ! » à l'élève.") == ["Il", "dit :", "« Viens ! »", "à", "l'élève."]


def test_each_word_of_a_photographed_dictation_has_its_own_box(reader):
    page = page_of(["The little dog ran into the", "gardin and found a lot of", "bones under the old tree"])
    found = match_passage(scan(photo_of(page), reader).lines, ASKED)
    assert texts(found, ASKED) == [word.replace("garden", "gardin") for word in WORDS]
    boxes = [answer.box for answer in found.answers[:6]]
    assert all(box.right < after.left + 0.01 for box, after in pairwise(boxes))
    assert boxes[1].right - boxes[1].left > boxes[0].right - boxes[0].left > 0.03


def test_a_gap_that_could_hold_a_faint_word_is_no_sure_blank():
    assert dictated("the little dog ran into the garden", "and found a lot of         under the old tree")[12] == "?"

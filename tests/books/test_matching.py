import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.books.line import Line
from recognition.books.matching import Answer, match
from recognition.reader.rules import Kind
from tests.books.homework import WORDS, lines_of, questions, texts

NUMBERED = [f"{number}|{word}" for number, word in enumerate(WORDS, 1)]
LAST_WEEK = ["apple", "garden", "music", "yellow", "cloud", "table", "jump", "drink"]


def matched(*rows, keys=WORDS, kind=Kind.SPELLING):
    asked = questions(keys, kind)
    return texts(match(lines_of(*rows), asked), asked)


@given(st.sets(st.integers(0, 7), max_size=2), st.booleans(), st.booleans(), st.booleans())
def test_a_skipped_answer_never_shifts_the_rest(skipped, numbered, leaves_a_row, heading):
    rows = ["Name: Sam", "Spelling test"] * heading
    for index, row in enumerate(NUMBERED if numbered else WORDS):
        rows += [row] if index not in skipped else [f"{index + 1}|" * numbered] * leaves_a_row
    assert matched(*rows) == ["" if index in skipped else word for index, word in enumerate(WORDS)]


@pytest.mark.parametrize("place", range(8))
def test_an_answer_wholly_unlike_its_key_is_matched_by_its_place(place):
    written = [*WORDS[:place], "zzqx", *WORDS[place + 1 :]]
    assert matched("Monday 3rd May", *written) == written


def test_an_empty_row_shows_which_of_two_questions_was_skipped():
    assert matched("because", "friend", "", "zzqx", *WORDS[4:])[2:4] == ["", "zzqx"]


def test_with_nothing_to_show_which_was_skipped_the_teacher_is_asked():
    assert sorted(matched("because", "friend", "zzqx", *WORDS[4:])[2:4]) == ["?", "?zzqx"]


def test_crossed_out_and_extra_lines_are_passed_over():
    assert matched(*WORDS[:2], "█", *WORDS[2:5], "I am hungry", *WORDS[5:], "7 out of 8") == WORDS


def test_two_tries_at_a_word_go_to_the_teacher():
    assert matched("because", "freind", *WORDS[1:])[:3] == ["because", "?friend", "rabbit"]


def test_last_weeks_list_and_the_facing_page_are_left_out():
    old = [f"{number}|{word}" for number, word in enumerate(LAST_WEEK, 1)]
    assert matched(*old, "", *NUMBERED[1:]) == ["", *WORDS[1:]]
    assert matched("3|habits", "", *NUMBERED[:2], "3|", *NUMBERED[3:])[2] == ""
    facing = [f"{left}\t{right}" for left, right in zip(old, ["", *NUMBERED[1:]], strict=True)]
    assert matched(*facing) == ["", *WORDS[1:]]


def test_of_two_tests_on_the_same_words_the_later_is_offered_but_not_trusted():
    found = match(lines_of(*NUMBERED, "", *NUMBERED), questions(WORDS))
    assert [answer.lines for answer in found.answers] == [(line,) for line in range(8, 16)]
    assert found.in_doubt


@pytest.mark.parametrize("rows", [WORDS, NUMBERED])
def test_two_columns_may_run_down_or_across(rows):
    assert matched(*map("\t".join, zip(rows[:4], rows[4:], strict=True))) == WORDS
    assert matched(*map("\t".join, zip(rows[::2], rows[1::2], strict=True))) == WORDS


def test_an_answer_added_at_the_end_is_never_a_blank():
    assert matched(*NUMBERED[:2], "3|", *NUMBERED[3:], "3|rabit")[2] == "rabit"
    assert matched(*NUMBERED[:2], "3|", *NUMBERED[3:], "3|zzqx")[2] == "?zzqx"
    assert matched(*WORDS[:2], *WORDS[3:], "rabbit")[2] == "?rabbit"


def test_a_list_that_stops_halfway_may_go_on_overleaf():
    assert matched(*WORDS[:4]) == [*WORDS[:4], "?", "?", "?", "?"]


def test_a_sentence_may_wrap():
    keys = ["The dog ran across the road.", "We went home.", "It was raining all day long."]
    rows = "1|the dog ran across", "the rode", "2|we went home", "3|it was raining", "all day", "long"
    assert matched(*rows, keys=keys, kind=Kind.SENTENCE) == [
        "the dog ran across the rode",
        "we went home",
        "it was raining all day long",
    ]


def test_the_right_worksheet_fits_best_and_the_wrong_one_is_in_doubt():
    lines = lines_of("1|becos", "2|frend", "3|rabit", "4|peepl", "5|skool", "6|butiful", "7|nite", "8|worter")
    right, wrong = match(lines, questions(WORDS)), match(lines, questions(LAST_WEEK))
    assert (right.in_doubt, wrong.in_doubt) == (False, True)
    assert right.fit > 0.3 > 0.1 > wrong.fit
    assert all(answer.doubtful for answer in wrong.answers)


def test_a_skipped_answer_is_shown_where_it_would_be():
    above, skipped, below = match(lines_of("because", "", *WORDS[2:]), questions(WORDS)).answers[:3]
    assert above.box.bottom < skipped.box.top < skipped.box.bottom < below.box.top


def test_an_answer_can_be_moved_to_a_line_that_the_teacher_points_to():
    lines = lines_of(*WORDS)
    assert Answer.on(lines, [3]) == Answer((3,), lines[3].box, lines[3].reading, doubtful=False)


@given(
    st.lists(st.from_regex(r"(\d\|)?[ab1 █]{0,6}(\t[ab]{0,3})?", fullmatch=True), max_size=8),
    st.lists(st.text("ab1 ", min_size=1, max_size=6), max_size=5),
)
def test_any_page_gives_each_question_one_answer_and_no_line_to_two(rows, keys):
    answers = match(lines_of(*rows), questions(keys)).answers
    taken = [line for answer in answers for line in answer.lines]
    assert (len(answers), len(taken)) == (len(keys), len(set(taken)))
    assert all(0 <= edge <= 1 for answer in answers for edge in answer.box)


def test_lines_survive_being_stored():
    lines = lines_of("1|élève", "2|")
    assert [Line.from_dict(json.loads(json.dumps(line.as_dict()))) for line in lines] == lines


def test_the_web_process_can_match_without_image_libraries():
    code = "import sys; from recognition.books import matching, names; print({'cv2', 'onnxruntime'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

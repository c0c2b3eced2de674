import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.bench_blanks import is_at
from benchmarks.own_worksheets import KINDS, draw
from benchmarks.photo_conditions import reprinted
from recognition.blanks.copies import Blank, find_filled
from recognition.blanks.preparing import flatten_blank
from recognition.blanks.printed import Print
from recognition.blanks.proposing import propose
from recognition.blanks.regions import Region, Regions
from recognition.pages.layout import Box
from recognition.pages.locate import PageNotFound
from recognition.reader.reading import Reading
from recognition.reader.rules import Rules
from recognition.reader.verdict import read_text
from recognition.training.books import RED
from recognition.training.photos import Shot
from tests.blanks.sheets import blank_of, filled, shoot
from tests.pages import marking
from tests.pages.homework import PENCIL, doubted, opened, reader, region, texts, write_at

WORDS = ["because", "frend", None, "water", "enough", "laugh", "night", "would", "thumb"]


@pytest.fixture(scope="module")
def clues():
    drawn = draw("clues", 1)
    return drawn, blank_of(drawn)


@pytest.fixture(scope="module")
def empty_copy(clues):
    return opened(shoot(filled(clues[0], [])))


def find(page, *blanks, shot=None):
    return find_filled(opened(shoot(page, shot)), blanks, reader())


@settings(max_examples=8)
@given(kind=st.sampled_from(sorted(KINDS)), template=st.integers(0, 99))
def test_each_answer_and_the_name_get_a_region_in_order(kind, template):
    drawn = draw(kind, template)
    regions = propose(Print.of(flatten_blank(opened(drawn.pdf))), reader())
    proposed = [regions.name, *(each.box for each in regions.answers)]
    truths = [np.divide(area.box, (210, 297) * 2) for area in (drawn.name, *drawn.layout.answers)]
    assert [is_at(*pair) for pair in zip(proposed, truths, strict=True)] == [True] * len(truths)


@pytest.mark.parametrize("kind", ["two columns", "table", "gaps in sentences", "pictures"])
def test_a_copy_is_read_as_written_with_the_print_taken_off(kind):
    drawn = draw(kind, 5)
    copy = find(filled(drawn, WORDS, "Ada"), blank_of(drawn), shot=Shot(turn=180, curl=2))
    assert texts(copy.crops) == [word or "" for word in WORDS] + [""] * (len(copy.crops) - len(WORDS))
    assert doubted(copy.crops) == []
    assert read_text(Reading.joined(reader().read(copy.name)), Rules())[0] == "Ada"


def test_a_shrunken_photocopy_in_faint_pencil_is_read(clues):
    drawn, blank = clues
    copy = find(reprinted(filled(drawn, WORDS, pen=(175, 175, 178)), 0.9), blank)
    assert texts(copy.crops)[:4] == ["because", "frend", "", "water"]


def test_last_weeks_words_on_the_same_lines_are_refused(clues):
    with pytest.raises(PageNotFound, match="what is printed on it is different"):
        find(filled(draw("clues", 1, week=3), WORDS), clues[1])


def test_one_digit_tells_two_weeks_apart_and_is_doubted_when_only_the_other_is_known():
    third, fourth = (draw("numbered lines", 0, week) for week in (3, 4))
    blanks, page = [blank_of(fourth), blank_of(third)], filled(third, WORDS)
    copy = find(page, *blanks)
    assert (copy.blank, doubted(copy.crops)) == (blanks[1], [])
    assert doubted(find(page, blanks[0]).crops) == list(range(10))


def test_blanks_that_cannot_be_told_apart_give_no_sure_marks(clues):
    drawn, blank = clues
    assert doubted(find(filled(drawn, WORDS), blank, blank_of(drawn)).crops) == list(range(12))


def test_ruled_paper_and_an_empty_frame_are_not_copies(clues):
    page = np.full((1782, 1260, 3), 255, np.uint8)
    assert find_filled(page, [clues[1]], reader()) is None
    page[::48] = page[1::48] = 150
    for row, word in enumerate(filter(None, WORDS)):
        write_at(page, word, 30, 40 + 16 * row)
    assert find(page, clues[1]) is None


def test_ringing_the_printed_words_changes_nothing(clues):
    drawn, blank = clues
    page = filled(drawn, WORDS)
    for area in drawn.layout.answers[:5]:
        cv2.ellipse(page, (300, round(6 * area.rules[0].y) - 10), (70, 18), 5, 0, 360, (70, 70, 75), 2)
    assert doubted(find(page, blank).crops) == []


def test_an_answer_under_a_thumb_is_never_taken_for_a_blank(clues):
    drawn, blank = clues
    page, y = filled(drawn, WORDS), drawn.layout.answers[3].rules[0].y
    region(page, 112, y - 8, 210, y + 3)[:] = (200, 140, 110)
    assert 3 in doubted(find(page, blank).crops)


@settings(max_examples=10)
@given(left=st.floats(0, 0.99), top=st.floats(0, 0.99), width=st.floats(0.01, 1), height=st.floats(0.01, 1))
def test_no_region_however_placed_finds_writing_on_an_empty_copy(clues, empty_copy, left, top, width, height):
    box = Box(left, top, min(left + width, 1), min(top + height, 1))
    [crop] = find_filled(empty_copy, [Blank(clues[1].jpeg, Regions((Region(1, box),)))], reader()).crops
    assert crop.lines == [] or crop.doubtful


def test_regions_stored_by_the_first_release_still_open():
    stored = {"version": 1, "name": [0.1, 0.05, 0.5, 0.1], "answers": [{"question": 7, "box": [0.2, 0.3, 0.6, 0.35]}]}
    regions = Regions((Region(7, Box(0.2, 0.3, 0.6, 0.35)),), Box(0.1, 0.05, 0.5, 0.1))
    assert (Regions.from_dict(stored), regions.as_dict()) == (regions, stored)
    with pytest.raises(ValueError, match="newer Penmark"):
        Regions.from_dict(stored | {"version": 2})


@pytest.mark.parametrize(
    ("pen", "ticked", "in_doubt"), [(RED, (0, 1), []), (PENCIL, (0,), [0]), (PENCIL, (0, 3), [0, 1, 3])]
)
def test_ticks_are_taken_out_or_else_asked_about(clues, pen, ticked, in_doubt):
    drawn, blank = clues
    page = filled(drawn, WORDS[:4])
    for rule in (drawn.layout.answers[row].rules[0] for row in ticked):
        marking.draw(page, marking.TICK, rule.right - 9, rule.y - 1, pen)
    assert doubted(find(page, blank).crops) == in_doubt


def test_the_faintest_answer_is_no_sure_blank(clues):
    drawn, blank = clues
    page, rule = filled(drawn, WORDS), drawn.layout.answers[2].rules[0]
    write_at(page, "people", rule.left + 3, rule.y + 1, strength=0.09)
    assert doubted(find(page, blank).crops) == [2]

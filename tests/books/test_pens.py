import cv2
import numpy as np
import pytest

from recognition.training.books import MARGIN, PER_MM, RED, TOP, Copybook, Stationery
from tests.books.homework import HAND, NUMBERED, WORDS, page_of, photo_of, read

PENCIL, BLACK, BLUE, GREEN, PURPLE = (95, 95, 100), (25, 25, 30), (25, 45, 150), (20, 130, 60), (130, 45, 165)
WRITTEN = ["becos", "frend", "", *WORDS[3:]]


def ink(text):
    return HAND.write(text, np.random.default_rng(1))


def marked(child, teacher, numbered=True, ticked=range(8), corrected=(0, 1), paper=None):
    book = Copybook(paper or Stationery(), np.random.default_rng(0), pen=child)
    for row, word in enumerate(WRITTEN):
        text = f"{row + 1}. {word}" if numbered else word
        x = book.write(ink(text), row, MARGIN + 3).right + 4 if text else MARGIN + 4
        if row in corrected:
            book.write(ink(WORDS[row]), row, x, pen=teacher)
        elif row in ticked:
            tick = np.add([(0, -2), (2, 0), (7, -6)], (x, TOP + 10 * row - 1)) * PER_MM
            cv2.polylines(book.page, [tick.astype(np.int32)], False, teacher, 4, cv2.LINE_AA)
    return photo_of(book.page)


@pytest.mark.parametrize(
    ("child", "teacher", "numbered"),
    [(PENCIL, GREEN, True), (BLUE, GREEN, False), (BLACK, PURPLE, False), (BLUE, PURPLE, True), (GREEN, RED, True)],
)
def test_ticks_and_corrections_in_any_marking_pen_are_not_the_childs(reader, child, teacher, numbered):
    assert read(marked(child, teacher, numbered), reader) == WRITTEN


@pytest.mark.parametrize(("child", "teacher"), [(PENCIL, BLUE), (BLUE, BLACK), (GREEN, BLACK)])
def test_marks_in_an_everyday_pen_go_to_the_teacher(reader, child, teacher):
    found = read(marked(child, teacher, ticked=[2], corrected=[0]), reader)
    assert found[0].startswith("?")
    assert found[2].startswith("?")
    assert found[3:] == WORDS[3:]


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("pen", [GREEN, PURPLE])
def test_an_answer_in_another_colour_is_neither_a_blank_nor_trusted(reader, pen, numbered):
    found = read(marked(PENCIL, pen, numbered, ticked=[], corrected=[2]), reader)
    assert found == [*WRITTEN[:2], "?rabbit", *WORDS[3:]]


def test_a_child_who_writes_in_green_is_still_read(reader):
    assert read(photo_of(page_of(NUMBERED, pen=GREEN)), reader) == WORDS


@pytest.mark.parametrize("rules", [(170, 130, 210), (120, 190, 140)])
def test_pencil_on_purple_or_green_rules_is_one_pen(reader, rules):
    assert read(marked(PENCIL, GREEN, paper=Stationery(rules=rules)), reader) == WRITTEN

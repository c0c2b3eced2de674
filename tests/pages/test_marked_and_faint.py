import numpy as np
import pytest

from recognition.training.books import RED
from recognition.training.photos import cover_of, write_on
from tests.pages.homework import HAND, PENCIL, WORDS, crops_of, doubted, sheet, texts, write_at, written
from tests.pages.marking import CROSS, TICK, draw, with_show_through

ANSWERS = ["becos", "", *WORDS[2:4], "", *WORDS[5:10]]
GREEN, BLUE = (20, 130, 60), (25, 45, 150)


def marked(pen, ticked, corrected, child=PENCIL):
    homework = sheet(ANSWERS)
    page, rules = homework.filled(child, size=3), homework.layout.rules
    for row in ticked:
        draw(page, TICK, rules[row].right - 12, rules[row].y, pen)
    for row in corrected:
        x, y = round(6 * (rules[row].right - 32)), round(6 * (rules[row].y - 8))
        write_on(page, cover_of(written(WORDS[row])), x, y, 0.6, 0.0, 1 - np.array(pen) / 255)
    return crops_of(homework, page)[:10]


@pytest.mark.parametrize("pen", [RED, GREEN])
def test_a_marking_colour_is_taken_out_and_never_answers_a_blank(pen):
    crops = marked(pen, ticked=[2, 3, 5, 6], corrected=[0, 1])
    assert doubted(crops) == [1]
    assert texts(crops) == ["becos", "friend", *ANSWERS[2:]]


def test_a_word_in_another_everyday_pen_goes_to_the_teacher():
    assert doubted(marked(BLUE, ticked=[], corrected=[0, 1])) == [0, 1]


def test_a_correction_in_pencil_never_answers_for_a_child_who_writes_in_green():
    corrected = [0, 2, 3, 5, 6, 7]
    assert set(corrected) <= set(doubted(marked(PENCIL, ticked=[], corrected=corrected, child=GREEN)))


def test_on_a_sheet_marked_in_the_childs_colour_any_word_may_be_the_teachers():
    assert doubted(marked(PENCIL, ticked=[2, 3], corrected=[1])) == [0, 1, 2, 3, 5, 6, 7, 8, 9]


def test_a_cross_on_an_empty_line_is_no_wrong_answer():
    homework = sheet(ANSWERS)
    page, rule = homework.filled(PENCIL), homework.layout.rules[1]
    draw(page, CROSS, rule.left + 5, rule.y, PENCIL)
    assert doubted(crops_of(homework, page)) == [1]


def test_the_faintest_answer_goes_to_the_teacher_but_not_all_show_through_does():
    homework = sheet(ANSWERS)
    page, rules = homework.filled(PENCIL), homework.layout.rules
    write_at(page, "friend", rules[1].left + 3, rules[1].y + 1, strength=0.09)
    crops = crops_of(homework, with_show_through(page, HAND, [rule.y - 1 for rule in rules[2:10]]))
    skipped = [crops[4], *crops[12:]]
    assert crops[1].doubtful
    assert sum(not (crop.doubtful or crop.lines) for crop in skipped) > len(skipped) / 2

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.photo_conditions import black_lines, reprinted, rubbed_out, scanned
from recognition.pages.cutting import cut_answers
from recognition.pages.locate import Search
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Rules
from recognition.reader.verdict import Verdict, judge
from recognition.training.pen import cross_out
from recognition.training.photos import Shot
from tests.pages.homework import (
    PENCIL,
    WORDS,
    crops_of,
    doubted,
    opened,
    reader,
    region,
    sheet,
    spelling_test,
    texts,
    write_at,
    written,
)


def without(*questions):
    return ["" if question in questions else word for question, word in enumerate(WORDS)]


@pytest.mark.parametrize(
    ("prepare", "shot"),
    [
        pytest.param(lambda s: s.filled(PENCIL), Shot(turn=180, tilt=0.1, shadow=0.6), id="turned and shadowed"),
        pytest.param(lambda s: s.filled((190, 190, 190)), None, id="faint pencil"),
        pytest.param(lambda s: s.filled((250, 170, 40)), None, id="orange pen"),
        pytest.param(lambda s: s.filled(PENCIL, size=5, stray=1.5), None, id="large and off the line"),
        pytest.param(lambda s: rubbed_out(s).filled(PENCIL), None, id="over a rubbing-out"),
        pytest.param(lambda s: reprinted(s.filled(PENCIL), 0.9), None, id="printed at 90%"),
        pytest.param(lambda s: black_lines(s).filled(PENCIL), None, id="black lines"),
        pytest.param(lambda s: (s.filled(PENCIL) * (1, 0.96, 0.65)).astype(np.uint8), None, id="yellow paper"),
    ],
)
def test_answers_and_blanks_are_read_without_doubt(prepare, shot):
    homework = sheet(without(3, 14))
    crops = crops_of(homework, prepare(homework), shot)
    assert (texts(crops), doubted(crops)) == (without(3, 14), [])


@pytest.mark.parametrize("threshold", [None, 100, 190, 230])
def test_printed_lines_never_reach_the_reader_from_a_scanner(threshold):
    homework = sheet(content=spelling_test(prompt="Qu’y a-t-il ___ gâteau ?"))
    crops = cut_answers(
        Search(opened(scanned(homework.page, homework.rng, threshold))).flatten(homework.layout), reader()
    )
    assert [(crop.lines, crop.doubtful) for crop in crops] == [([], False)] * 20


def test_prompts_stay_out_of_the_answers_on_a_curled_page():
    homework = sheet(without(2)[:9], spelling_test(9, "The jolly ___ jumped quickly over everything. " * 2))
    crops = crops_of(homework, homework.filled(PENCIL, size=3), Shot(curl=4))
    assert (texts(crops), doubted(crops)) == (without(2)[: len(crops)], [])


def test_a_sentence_comes_line_by_line():
    sentence = "the happy rabbit jumped over the garden wall at night"
    homework = sheet([sentence, "the dog ran"], spelling_test(2, kind=Kind.SENTENCE))
    crops = crops_of(homework, homework.filled(PENCIL, size=4))
    assert [len(crop.lines) for crop in crops] == [2, 1]
    assert (texts(crops), doubted(crops)) == ([sentence, "the dog ran"], [])


def test_the_box_shows_the_writing_or_else_the_empty_place():
    homework = sheet(())
    page, (first, second, *_) = homework.page.copy(), homework.layout.answers
    write_at(page, "water", 50, first.rules[0].y)
    ys, xs = np.nonzero((homework.page.astype(int) - page).max(axis=2) > 40)
    shown = [np.multiply(crop.box, (210, 297, 210, 297)) for crop in crops_of(homework, page)]
    assert shown[0] == pytest.approx(
        np.array([xs.min(), ys.min(), xs.max(), ys.max()]) / 6 + (-2.5, -2.5, 2.5, 2.5), abs=0.6
    )
    assert shown[1] == pytest.approx(second.box, abs=0.1)


def test_smudges_and_specks_are_not_answers():
    homework = sheet(WORDS[:10])
    smudges = np.full_like(homework.page, 255)
    for rule in homework.layout.rules:
        write_at(smudges, "rabbit", rule.left + 8, rule.y + 1)
    page = cv2.multiply(homework.filled(PENCIL), cv2.GaussianBlur(smudges, (0, 0), 6), scale=1 / 255)
    for rule in homework.layout.rules:
        region(page, rule.right - 9, rule.y - 6, rule.right - 8.4, rule.y - 5.4)[:] = 40
    crops = crops_of(homework, page)
    assert (texts(crops), doubted(crops)) == (without(*range(10, 20)), [])


def test_a_word_that_was_rubbed_out_is_never_marked_as_the_answer():
    homework = replace(rubbed_out(sheet()), inks=sheet(WORDS[:10]).inks)
    crops = crops_of(homework, homework.filled(PENCIL))
    assert texts(crops[:10]) == WORDS[:10]
    assert all(crop.doubtful or not crop.lines for crop in crops[10:])


@pytest.mark.parametrize("strength", [0.12, 0.2, 0.3])
@pytest.mark.parametrize("blur", [0.1, 0.35])
def test_a_very_faint_answer_is_never_a_sure_blank(strength, blur):
    homework = sheet(without(4))
    page = homework.filled(PENCIL)
    write_at(page, "enough", 30, homework.layout.rules[4].y + 2, strength=strength)
    crop = crops_of(homework, page, Shot(blur=blur))[4]
    assert crop.doubtful or texts([crop]) == ["enough"]


def test_writing_past_the_end_of_its_line_is_read_whole():
    homework = sheet(without(0, 1, 10))
    page, rules = homework.filled(PENCIL), homework.layout.rules
    write_at(page, "because", rules[0].right - 24, rules[0].y + 1)
    write_at(page, "friend", rules[1].left + 5, rules[1].y + 4.5)
    crops = crops_of(homework, page)
    assert (texts(crops), doubted(crops)) == (without(10), [])


def test_answers_that_run_into_each_other_go_to_the_teacher():
    homework = sheet(without(0, 5))
    page, rules = homework.filled(PENCIL), homework.layout.rules
    write_at(page, "because because", rules[0].right - 28, rules[0].y)
    region(page, rules[6].left + 10, rules[5].y - 4, rules[6].left + 10.6, rules[6].y)[:] = 70
    write_at(page, "laugh", rules[5].left + 2, rules[5].y + 2)
    assert doubted(crops_of(homework, page)) == [0, 5, 6, 10]


def test_a_correction_squeezed_in_above_goes_to_the_teacher():
    homework = sheet()
    page, rule = homework.filled(PENCIL, size=3), homework.layout.rules[3]
    write_at(page, "water", rule.left + 4, rule.y - 6, zoom=0.5)
    assert doubted(crops_of(homework, page)) == [3]


def test_an_answer_written_in_the_prompts_gap_is_not_a_sure_blank():
    homework = sheet((), spelling_test(6, "___ sat on the mat."))
    page, area = homework.page.copy(), homework.layout.answers[2]
    write_at(page, "cat", area.box.left, area.box.top - 0.5, zoom=0.45)
    assert doubted(crops_of(homework, page)) == [2]


@pytest.mark.parametrize(
    "colour", [(225, 170, 140), (95, 60, 45), (255, 255, 255)], ids=["thumb", "dark thumb", "glare"]
)
@pytest.mark.parametrize("across", [8, 20])
def test_a_hidden_answer_goes_to_the_teacher(colour, across):
    homework = sheet()
    page, rule = (homework.filled(PENCIL) * 0.85).astype(np.uint8), homework.layout.rules[7]
    cv2.ellipse(page, (round((rule.left + across) * 6), round((rule.y - 2) * 6)), (66, 45), 0, 0, 360, colour, -1)
    assert doubted(crops_of(homework, page)) == [7]


def test_answers_out_of_the_frame_go_to_the_teacher():
    homework = sheet()
    turn = cv2.getRotationMatrix2D((630, 891), 25, 1)
    turn[:, 2] += 330, 250
    photo = cv2.warpAffine(homework.filled(PENCIL), turn, (2000, 1950), borderValue=(90, 90, 90))
    crops = cut_answers(Search(photo).flatten(homework.layout), reader())
    assert 9 in doubted(crops)
    sure = [crop for crop in crops if not crop.doubtful]
    assert len(sure) >= 15
    assert texts(sure) == [WORDS[crop.question] for crop in sure]


def test_the_creases_of_a_folded_page_are_not_writing():
    homework = sheet(without(3, 14))
    page = homework.filled(PENCIL).astype(np.float32)
    region(page, 70, 0, 70.5, 297)[:] *= 0.85
    region(page, 0, homework.layout.rules[4].y - 7, 210, homework.layout.rules[4].y - 6.5)[:] *= 0.85
    crops = crops_of(homework, page.astype(np.uint8))
    assert (texts(crops), doubted(crops)) == (without(3, 14), [])


@pytest.mark.parametrize("seed", range(3))
def test_a_crossed_out_word_is_never_taken_for_the_answer_beside_it(seed):
    homework, rng = sheet(WORDS[:10]), np.random.default_rng(seed)
    for question, ink in homework.inks.items():
        struck = cross_out(written("cat"), rng)
        height = max(len(ink), len(struck))
        parts = [np.pad(part, ((0, height - len(part)), (0, 25)), constant_values=255) for part in (struck, ink)]
        homework.inks[question] = np.hstack(parts)
    crops = crops_of(homework, homework.filled(PENCIL))[:10]
    verdicts = [judge(Reading.joined(reader().read(c.lines)), [WORDS[c.question]], Rules()).verdict for c in crops]
    assert set(verdicts) <= {Verdict.RIGHT, Verdict.REVIEW}
    assert verdicts.count(Verdict.RIGHT) - len(doubted(crops)) >= 6


def test_a_blurred_part_of_the_page_goes_to_the_teacher():
    homework = sheet()
    page = homework.filled(PENCIL)
    part = region(page, 0, homework.layout.rules[3].y + 5, 210, homework.layout.rules[5].y + 5)
    part[:] = cv2.GaussianBlur(part, (0, 0), 3)
    assert doubted(crops_of(homework, page)) == [4, 5, 14, 15]

import numpy as np
import pytest

from recognition.training.books import MARGIN, TOP, Copybook, Ruling, Stationery
from tests.books.homework import HAND, WORDS, page_of, photo_of, read
from tests.pages.marking import CROSS, TICK, draw, with_show_through

BLACK, FAINT = (25, 25, 30), (228, 228, 228)


def written(words, numbered=True, faint=(), ruling=Ruling.LINED):
    """The book, and where each row's writing ends."""
    book, rng, ends = Copybook(Stationery(ruling), np.random.default_rng(0), BLACK), np.random.default_rng(1), []
    for row, word in enumerate(words):
        x = book.write(HAND.write(f"{row + 1}.", rng), row, MARGIN + 3).right + 2 if numbered else MARGIN + 3
        ends.append(book.write(HAND.write(word, rng), row, x, pen=FAINT if row in faint else None).right if word else x)
    return book, ends


def in_doubt(found):
    return [index for index, text in enumerate(found) if text.startswith("?")]


@pytest.mark.parametrize(("numbered", "ruling"), [(True, Ruling.PLAIN), (False, Ruling.LINED), (True, Ruling.SEYES)])
def test_a_word_as_faint_as_show_through_goes_to_the_teacher(reader, numbered, ruling):
    book, _ = written([*WORDS[:4], "", *WORDS[5:]], numbered, (2, 7), ruling)
    found = read(photo_of(book.page), reader)
    assert in_doubt(found) == [2, 7]
    assert found[4] == ""


@pytest.mark.parametrize("numbered", [True, False])
def test_show_through_neither_hides_a_faint_word_nor_puts_every_skip_in_doubt(reader, numbered):
    words = [WORDS[0], "", *WORDS[2:4], "", *WORDS[5:]]
    book, _ = written(words, numbered, faint=[6])
    found = read(photo_of(with_show_through(book.page, HAND, [TOP + 10 * row for row in (1, 4, 9, 10, 11)])), reader)
    assert found[6].startswith("?")
    assert "" in (found[1], found[4])
    assert all(text == word for text, word in zip(found, words, strict=True) if not text.startswith("?"))


@pytest.mark.parametrize(
    ("word", "mark", "gap"), [("", CROSS, 2), ("", TICK, 2), ("rabbi", CROSS, 3), ("rabbit", TICK, 0)]
)
def test_an_answer_with_a_tick_or_cross_in_its_own_colour_goes_to_the_teacher(reader, word, mark, gap):
    book, ends = written([*WORDS[:2], word, *WORDS[3:]])
    draw(book.page, mark, ends[2] + gap, TOP + 20, BLACK)
    assert in_doubt(read(photo_of(book.page), reader)) == [2]


def test_on_a_page_marked_in_the_childs_colour_any_word_may_be_the_teachers(reader):
    book, ends = written(WORDS)
    for row in (0, 5):
        draw(book.page, TICK, ends[row] + 20, TOP + 10 * row, BLACK)
    assert in_doubt(read(photo_of(book.page), reader)) == list(range(8))


def test_an_x_or_a_v_is_no_cross_or_tick(reader):
    words = ["box", "fox", "six", "mix", "wax", "love", "seven", "very"]
    assert read(photo_of(page_of(words)), reader, words) == words


def test_a_column_of_corrections_never_earns_the_marks(reader):
    tries = {1: "frnd", 3: "pepl", 4: "skul", 6: "nite"}
    book, _ = written([tries.get(row, word) for row, word in enumerate(WORDS)], numbered=False)
    for row in tries:
        book.write(HAND.write(WORDS[row], np.random.default_rng(2)), row, MARGIN + 50)
    found = read(photo_of(book.page), reader)
    assert all(found[row] == word or found[row].startswith("?") for row, word in tries.items())
    assert [found[row] for row in (0, 2, 5, 7)] == [WORDS[row] for row in (0, 2, 5, 7)]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.class_photos import printed_pages
from worksheets.paper.content import Paper
from worksheets.paper.drawing import Document
from worksheets.paper.fonts import unprintable
from worksheets.paper.text import Style, fit, typeset

STYLE = Style(12)
NAMES = "Œuvre nǚ m̄ Nguyễn 王堃 學習 さくら 김민준 Дмитрий Ελένη محمد علی\u200cرضا שָׁלוֹם प्रिया শ্রী தமிழ் น้ำ ሰላም ½×÷√"


def left_to_right(text):
    return [run.text for run in typeset(text, STYLE).lines[0]]


@pytest.mark.parametrize("name", NAMES.split())
def test_names_in_any_script_print_across_their_measured_width(name):
    assert unprintable(name) == []
    document, paragraph = Document(Paper.A4, ""), typeset(name, Style(48))
    document.text(paragraph, 20, 20)
    document.end_page()
    inked = (next(printed_pages(document.finish(), 25.4)).min(axis=(0, 2)) < 200).nonzero()[0]
    assert (inked[0], inked[-1]) == pytest.approx((20, 20 + paragraph.width), abs=5)


def test_characters_with_no_font_are_named_and_never_print_as_boxes():
    assert unprintable("a 🦖 and\u200b\ufe0f\ta 🦖 \U00013000") == ["🦖", "\U00013000"]
    assert left_to_right("a 🦖") == ["a ?"]


def test_arabic_letters_join():
    ((run,),) = typeset("ببب", STYLE).lines
    assert len({glyph.id for glyph in run.glyphs}) == 3


def test_right_to_left_words_and_their_numbers_come_in_reading_order():
    assert left_to_right("Say אב גד now") == ["Say ", "גד", " ", "אב", " now"]
    assert left_to_right("אב 3.5 גד?") == ["?", "גד", " ", "3.5", " ", "אב"]


@given(st.text("aW é_ 苹，", max_size=120), st.integers(15, 120))
def test_wrapping_loses_nothing_and_stays_within_the_width(text, width):
    paragraph = typeset(text, STYLE, width)
    assert "".join(run.text for line in paragraph.lines for run in line).replace(" ", "") == text.replace(" ", "")
    assert paragraph.width <= width + 0.01


@given(st.text(max_size=80))
def test_any_text_can_be_made_to_fit(text):
    paragraph = fit(text, STYLE, 90, 10)
    assert paragraph.width <= 90.01
    assert paragraph.height <= 10

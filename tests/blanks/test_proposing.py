"""Worksheets as a word processor lays them out, printed here by the browser."""

import pytest

from recognition.blanks.preparing import flatten_blank
from recognition.blanks.printed import Print
from recognition.blanks.proposing import propose
from tests.pages.homework import opened, reader

BOX = '<span style="display:inline-block;width:20mm;height:11mm;vertical-align:middle;{}"></span>'


@pytest.fixture
def proposed(page):
    def proposed(html):
        page.set_content(f'<body style="font:14pt sans-serif;margin:15mm">{html}')
        return propose(Print.of(flatten_blank(opened(page.pdf(format="A4", print_background=True)))), reader())

    return proposed


def columns(regions, count):
    return [int(count * (each.box.left + each.box.right) / 2) for each in regions.answers]


def test_headings_word_banks_and_scores_are_not_answers(proposed):
    cell = '<td style="border:1px solid;height:11mm;width:90mm">'
    regions = proposed(
        f'<h1><u>Spelling test</u></h1><table style="border-collapse:collapse">{cell}Name:{cell}Class:</table><hr>'
        '<p style="border:2px dashed;padding:8px;background:#eef">Word bank: cat dog house</p>'
        + "<p style='margin:9mm 0'>The ______________ sat down quietly on the ______________ all day.</p>" * 3
        + "<p>Score: _______ / 6</p>"
    )
    assert columns(regions, 2) == [0, 1] * 3
    assert regions.name.right == pytest.approx(0.5, abs=0.02)


def test_an_odd_number_of_questions_in_two_lists_is_read_down_each(proposed):
    lines = "".join(f"<p style='margin:0 0 7mm'>{number}. the ………………………</p>" for number in range(1, 12))
    regions = proposed(f'<p>Name ____________________</p><h2>Words</h2><div style="columns:2">{lines}</div>')
    assert columns(regions, 2) == [0] * 6 + [1] * 5


@pytest.mark.parametrize("look", ["border:1px solid", "background:#ddd"])
def test_sums_numbered_across_the_page_are_read_across(proposed, look):
    sums = "".join(f"<div>{number}) seven more {BOX.format(look)}</div>" for number in range(1, 11))
    regions = proposed(f'<h1>Sums</h1><div style="display:grid;grid-template-columns:1fr 1fr;gap:8mm">{sums}</div>')
    assert (columns(regions, 2), regions.name) == ([0, 1] * 5, None)

"""One page for each student's parents."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from worksheets.paper.blocks import (
    ACCENT,
    BODY,
    Block,
    Correction,
    correction_block,
    draw_blocks,
    heading_block,
    height_of,
    section,
)
from worksheets.paper.content import Paper
from worksheets.paper.drawing import Document
from worksheets.paper.sheets import SMALL
from worksheets.paper.text import fit, typeset

MARGIN = 16.0
ROW = 6.0
AT_HOME = (
    "Five minutes, a few times a week, is plenty. Let your child look at one word and say it. Cover it while they "
    "write it, then let them check it themselves. Praise the letters that are right, and try it again another day."
)


class Result(NamedTuple):
    day: str
    title: str
    score: str
    share: float | None


class Report(NamedTuple):
    name: str
    summary: str
    results: Sequence[Result]
    comment: str
    mastered: str
    corrections: Sequence[Correction]  # The most useful first. Those that fit the page are printed.


def render_reports(reports: Iterable[Report], about: str, paper: Paper) -> bytes:
    document = Document(paper, about)
    for report in reports:
        blocks = _page(report, about, document.width - 2 * MARGIN, document.height - 2 * MARGIN)
        draw_blocks(document, blocks, MARGIN, MARGIN)
        document.end_page()
    return document.finish()


def _page(report: Report, about: str, width: float, height: float) -> list[Block]:
    opening = [
        heading_block(report.name, about, "Report for home", width),
        *section("Recent tests", report.summary, width, 16),
        *(_result_block(each, width) for each in report.results),
        *section("From the teacher", report.comment, width, 32),
        *section("Words mastered", report.mastered, width, 22),
    ]
    closing = section("How you can help", AT_HOME, width)
    heading = section("Words to practise", "The letters to look at are underlined.", width)
    rows: list[Block] = []
    for correction in report.corrections:
        row = correction_block(correction, width, to_rewrite=False)
        if height_of([*opening, *heading, *rows, row, *closing]) <= height:
            rows.append(row)
    return [*opening, *(heading if rows else []), *rows, *closing]


def _result_block(result: Result, width: float) -> Block:
    bar, bar_width = width - 80, 40

    def draw(document: Document, left: float, top: float) -> None:
        document.text(typeset(result.day, SMALL), left, top + 1 + BODY.em - SMALL.em)
        document.text(fit(result.title, BODY, bar - 28, ROW), left + 24, top + 1)
        if result.share is not None:
            document.line(left + bar, left + bar + bar_width, top + 3.6, "#e3e6e8", 2.6)
        if result.share:
            document.line(left + bar, left + bar + bar_width * result.share, top + 3.6, ACCENT, 2.6)
        document.text(fit(result.score, BODY, width - bar - bar_width - 3, ROW), left + bar + bar_width + 3, top + 1)

    return Block(ROW, draw)

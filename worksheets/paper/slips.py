"""Feedback slips to cut apart and hand back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recognition.pages.layout import Box
from worksheets.paper.blocks import (
    BODY,
    Block,
    Correction,
    correction_block,
    draw_blocks,
    heading_block,
    height_of,
    section,
    text_block,
)
from worksheets.paper.content import Paper
from worksheets.paper.drawing import Document
from worksheets.paper.text import typeset

MARGIN = 10.0
PADDING = 5.0


class Slip(NamedTuple):
    name: str
    score: str
    still_to_mark: str
    comment: str
    right: str
    corrections: Sequence[Correction]
    mastered: str


def render_slips(slips: Iterable[Slip], title: str, paper: Paper) -> bytes:
    document = Document(paper, f"Feedback: {title}")
    width, bottom = document.width - 2 * (MARGIN + PADDING), document.height - MARGIN
    top = MARGIN
    for slip in slips:
        heading = heading_block(slip.name, title, slip.score, width)
        for blocks in _pieces(heading, _body(slip, width), bottom - MARGIN - 2 * PADDING):
            height = height_of(blocks) + 2 * PADDING
            if top + height > bottom:
                document.end_page()
                top = MARGIN
            document.cut_round(Box(MARGIN, top, document.width - MARGIN, top + height))
            draw_blocks(document, blocks, MARGIN + PADDING, top + PADDING)
            top += height
    document.end_page()
    return document.finish()


def _body(slip: Slip, width: float) -> list[Block]:
    rows = [correction_block(each, width, to_rewrite=True) for each in slip.corrections]
    return [
        *([text_block(typeset(slip.still_to_mark, BODY, width), above=2)] if slip.still_to_mark else []),
        *section("Your teacher says", slip.comment, width),
        *section("You got these right", slip.right, width),
        *section("To learn", "Look, cover it up, and write it again." if rows else "", width),
        *rows,
        *section("Words you have mastered", slip.mastered, width),
    ]


def _pieces(heading: Block, body: Sequence[Block], room: float) -> Iterator[list[Block]]:
    """A slip stays in one piece unless it is longer than a page. Then each piece has the student's name."""
    piece = [heading]
    for block in body:
        if height_of([*piece, block]) > room:
            yield piece
            piece = [heading]
        piece.append(block)
    yield piece

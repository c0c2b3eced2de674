"""The pieces that slips and reports are stacked from. Each knows its height before it is drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from recognition.pages.layout import Box
from worksheets.paper.drawing import Document
from worksheets.paper.sheets import RULE_COLOUR, SMALL, SOFT
from worksheets.paper.text import Paragraph, Style, fit, typeset

Spelling = Sequence[tuple[str, bool]]
"""A right spelling in pieces, each with whether it is picked out as tricky."""

ACCENT = "#1d5c63"
HIGHLIGHT = "#ffe48a"
BODY = Style(11)
SUBHEADING = Style(12, bold=True, colour=ACCENT)
NAME = Style(17, bold=True)
WORD = Style(17, bold=True)
SENTENCE = Style(13, bold=True)
LONGEST_WORD = 20
NUMBER_WIDTH, INK_WIDTH, INK_HEIGHT, RULE_WIDTH = 9.0, 46.0, 12.0, 40.0


class Correction(NamedTuple):
    label: str
    prompt: str
    handwriting: bytes | None
    spelling: Spelling
    tip: str


class Block(NamedTuple):
    height: float
    draw: Callable[[Document, float, float], None]  # Given its left and top.


def draw_blocks(document: Document, blocks: Sequence[Block], left: float, top: float) -> None:
    for block in blocks:
        block.draw(document, left, top)
        top += block.height


def height_of(blocks: Sequence[Block]) -> float:
    return sum(block.height for block in blocks)


def text_block(text: Paragraph, above: float = 0) -> Block:
    return Block(above + text.height, lambda document, left, top: document.text(text, left, top + above))


def section(title: str, text: str, width: float, most: float = 60) -> list[Block]:
    """Nothing, where there is no text."""
    heading, body = typeset(title, SUBHEADING), fit(text, BODY, width, most)

    def draw(document: Document, left: float, top: float) -> None:
        document.text(heading, left, top + 2.5)
        document.text(body, left, top + 2.5 + heading.height)

    return [Block(2.5 + heading.height + body.height, draw)] if text else []


def heading_block(name: str, about: str, aside: str, width: float) -> Block:
    right = typeset(aside, Style(14, bold=True, colour=ACCENT))
    title, below = fit(name, NAME, width - right.width - 5, 9), fit(about, SMALL, width, 9)
    height = NAME.leading + 1 + below.height + 2

    def draw(document: Document, left: float, top: float) -> None:
        document.text(title, left, top)
        document.text(right, left + width - right.width, top + NAME.em - right.style.em)
        document.text(below, left, top + NAME.leading + 1)
        document.line(left, left + width, top + height - 0.5, SOFT, 0.35)

    return Block(height, draw)


def correction_block(correction: Correction, width: float, to_rewrite: bool) -> Block:
    """A word stands beside its handwriting, with a line to write it again on. A sentence goes underneath."""
    text = "".join(piece for piece, _ in correction.spelling)
    beside = len(text) <= LONGEST_WORD
    ink_width = INK_WIDTH if beside else width - NUMBER_WIDTH
    ink_height = max(INK_HEIGHT, len(text) / 3)  # A child writes about 30 letters to a line, given 10 mm here.
    indent = NUMBER_WIDTH + (INK_WIDTH + 4 if beside and correction.handwriting else 0)
    drop = 0 if beside or not correction.handwriting else ink_height + 1
    rule = beside and to_rewrite
    room = width - indent - (RULE_WIDTH + 3 if rule else 0)
    spelling = typeset(text, WORD if beside else SENTENCE, room)
    prompt, tip = typeset(correction.prompt, SMALL, room), typeset(correction.tip, Style(10), room)

    def draw(document: Document, left: float, top: float) -> None:
        top += 2
        document.text(typeset(correction.label, Style(11, colour=SOFT)), left, top + 2)
        if correction.handwriting:
            start = left + NUMBER_WIDTH
            document.picture(correction.handwriting, Box(start, top, start + ink_width, top + ink_height))
        if rule:
            document.line(left + width - RULE_WIDTH, left + width, top + INK_HEIGHT - 2, RULE_COLOUR)
        document.text(prompt, left + indent, top + drop)
        top += drop + prompt.height
        _pick_out(document, spelling, correction.spelling, left + indent, top)
        document.text(spelling, left + indent, top)
        document.text(tip, left + indent, top + spelling.height + 0.5)

    return Block(2.5 + max(INK_HEIGHT, drop + prompt.height + spelling.height + tip.height), draw)


def _pick_out(document: Document, paragraph: Paragraph, spelling: Spelling, left: float, top: float) -> None:
    """A highlighter's stripe, and an underline that survives a black-and-white printer."""
    style, text = paragraph.style, "".join(piece for piece, _ in spelling)
    picked = [tricky for piece, tricky in spelling for _ in piece]
    at = 0
    for row, runs in enumerate(paragraph.lines):
        line = "".join(run.text for run in runs)
        at = text.find(line, at)
        baseline = top + style.em + row * style.leading
        for place in range(len(line) if at >= 0 else 0):
            if picked[at + place]:
                start, end = (left + _advance(line[:count], style) for count in (place, place + 1))
                document.line(start, end, baseline - 0.3 * style.em, HIGHLIGHT, 1.1 * style.em)
                document.line(start, end, baseline + 0.28 * style.em, style.colour, 0.5)
        at += len(line)


def _advance(text: str, style: Style) -> float:
    """Typesetting drops a space at the end, so the text is measured with a stop after it."""
    return typeset(f"{text}.", style).width - typeset(".", style).width

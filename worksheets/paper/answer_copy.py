"""The teacher's copy to read aloud from: every question with its answers."""

from collections.abc import Sequence

from worksheets.paper.arranging import prompt_text
from worksheets.paper.content import Content, Item, Paper
from worksheets.paper.drawing import Document
from worksheets.paper.sheets import INSTRUCTIONS, SMALL, SOFT, TITLE
from worksheets.paper.text import Paragraph, Style, fit, typeset

MARGIN = 18.0
NUMBER_WIDTH = 12.0
POINTS_WIDTH = 20.0
PADDING = 2.2
ANSWER = Style(13, bold=True)
PROMPT = Style(11)


def render_answer_copy(content: Content, paper: Paper) -> bytes:
    return render_lists(f"{content.title} (answers)", "Teacher’s copy, with answers", [content], paper)


def render_lists(title: str, label: str, contents: Sequence[Content], paper: Paper) -> bytes:
    """Each list starts a page of its own, under the label."""
    document = Document(paper, title)
    for content in contents:
        _draw_list(document, content, label)
    return document.finish()


def _draw_list(document: Document, content: Content, label: str) -> None:
    page = 1
    top = _draw_heading(document, content, label, page)
    for item in content.items:
        texts = _texts(item, document.width - 2 * MARGIN - NUMBER_WIDTH - POINTS_WIDTH)
        if top + sum(text.height for text in texts) + 2 * PADDING > document.height - MARGIN:
            document.end_page()
            page += 1
            top = _draw_heading(document, content, label, page)
        top = _draw_row(document, item, texts, top)
    document.end_page()


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _texts(item: Item, width: float) -> list[Paragraph]:
    others = " / ".join(item.answers[1:])
    return [
        typeset(item.answers[0], ANSWER, width),
        fit(others and f"Also accepted: {others}", SMALL, width, 100),
        typeset(prompt_text(item), PROMPT, width),
    ]


def _draw_heading(document: Document, content: Content, label: str, page: int) -> float:
    width = document.width - 2 * MARGIN
    points = sum(item.points for item in content.items)
    summary = f"{_counted(len(content.items), 'question')} · {_counted(points, 'point')} · page {page}"
    top = MARGIN - 3
    for text in (
        typeset(f"{label} · {summary}", SMALL, width),
        fit(content.title, TITLE, width, 18),
        typeset(content.instructions if page == 1 else "", INSTRUCTIONS, width),
    ):
        document.text(text, MARGIN, top)
        top += text.height + 1
    document.line(MARGIN, MARGIN + width, top + 1, SOFT, 0.35)
    return top + 1


def _draw_row(document: Document, item: Item, texts: list[Paragraph], top: float) -> float:
    top += PADDING
    right = document.width - MARGIN
    number = typeset(f"{item.number}.", Style(ANSWER.points, colour=SOFT))
    document.text(number, MARGIN + NUMBER_WIDTH - 3 - number.width, top)
    points = typeset(_counted(item.points, "point"), SMALL)
    document.text(points, right - points.width, top + ANSWER.em - SMALL.em)
    for text in texts:
        document.text(text, MARGIN + NUMBER_WIDTH, top)
        top += text.height
    document.line(MARGIN, right, top + PADDING, "#cfd3d8")
    return top + PADDING

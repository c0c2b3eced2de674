"""Decides which question goes where on which page."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from recognition.pages.layout import Area, Box, Rule
from recognition.reader.rules import Kind
from worksheets.paper.content import Item
from worksheets.paper.text import Paragraph, Style, typeset

NUMBER = Style(12, bold=True)
PROMPT = Style(11.5)
NUMBER_WIDTH = 12.0
GUTTER = 8.0
ABOVE_LINE = 12.0
ABOVE_LINE_UNDER_PROMPT = 9.5
BELOW_LINE = 4.5
LINE_PITCH = 13.0
MOST_STRETCH = 7.0
# Letters that a child's hand, at about 5 mm each, fits on a line right across the page and on one in a column.
WIDE_LETTERS = 32
NARROW_LETTERS = 16


@dataclass(frozen=True)
class Question:
    """An item set to a width, before it has a place."""

    item: Item
    prompt: Paragraph
    lines: int
    width: float

    @property
    def first_line(self) -> float:
        return self.prompt.height + ABOVE_LINE_UNDER_PROMPT if self.prompt.lines else ABOVE_LINE

    @property
    def height(self) -> float:
        return self.first_line + (self.lines - 1) * LINE_PITCH + BELOW_LINE


@dataclass(frozen=True)
class Placed:
    number: int
    area: Area
    texts: list[tuple[Paragraph, float, float]]


Row = list[Question]


def prompt_text(item: Item) -> str:
    """Every gap is made one length, which then says nothing about the word."""
    return re.sub("_{3,}", "_" * 7, item.prompt)


def arrange(items: Sequence[Item], first: Box, later: Box) -> list[list[Placed]]:
    """The questions of each page, given the room on the first and on later ones. Columns are used to save paper."""
    width = first.right - first.left
    pages = min((_paginate(_set(items, width, columns), first, later) for columns in (False, True)), key=len)
    return [_place(rows, later if index else first) for index, rows in enumerate(pages)]


def _set(items: Sequence[Item], width: float, columns: bool) -> list[Question]:
    """All sentences get the same room, and so do all other answers, so that no line hints at its own key."""
    longest = {
        sentences: max(
            (len(key) for item in items if (item.kind == Kind.SENTENCE) == sentences for key in item.answers), default=1
        )
        for sentences in (False, True)
    }
    narrow = (width - GUTTER) / 2
    word_prompts = (prompt_text(item) for item in items if item.kind != Kind.SENTENCE)
    columns = (
        columns
        and longest[False] <= NARROW_LETTERS
        and all(len(typeset(prompt, PROMPT, narrow - NUMBER_WIDTH).lines) <= 3 for prompt in word_prompts)
    )
    questions = []
    for item in items:
        sentence = item.kind == Kind.SENTENCE
        own_width = narrow if columns and not sentence else width
        lines = max(math.ceil(longest[sentence] / WIDE_LETTERS), 2 if sentence else 1)
        prompt = typeset(prompt_text(item), PROMPT, own_width - NUMBER_WIDTH)
        questions.append(Question(item, prompt, lines, own_width))
    return questions


def _paginate(questions: list[Question], first: Box, later: Box) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    room = first.bottom - first.top
    for width, group in groupby(questions, key=lambda question: question.width):
        waiting = list(group)
        columns = 1 if width == first.right - first.left else 2
        while waiting:
            count = max(n for n in range(len(waiting) + 1) if _height(_rows(waiting[:n], columns)) <= room)
            if count == 0 and not pages[-1]:
                raise ValueError(f"Question {waiting[0].item.number} is too long to fit on a page.")
            pages[-1] += _rows(waiting[:count], columns)
            room -= _height(_rows(waiting[:count], columns))
            if waiting := waiting[count:]:
                pages.append([])
                room = later.bottom - later.top
    return pages


def _rows(questions: list[Question], columns: int) -> list[Row]:
    """Numbers run down the first column, then down the second."""
    split = math.ceil(len(questions) / columns)
    return [[each for each in pair if each] for pair in zip_longest(questions[:split], questions[split:])]


def _height(rows: list[Row]) -> float:
    return sum(max(question.height for question in row) for row in rows)


def _place(rows: list[Row], room: Box) -> list[Placed]:
    stretch = min((room.bottom - room.top - _height(rows)) / max(len(rows), 1), MOST_STRETCH)
    placed, top = [], room.top
    for row in rows:
        y = top + stretch + max(question.first_line for question in row)
        for column, question in enumerate(row):
            left = room.left + column * (question.width + GUTTER)
            placed.append(_question_at(question, left, y, stretch))
        top += _height([row]) + stretch
    return sorted(placed, key=lambda each: each.number)


def _question_at(question: Question, left: float, y: float, stretch: float) -> Placed:
    """`y` is that of the first line. Spare room goes first under a prompt, where large writing needs it."""
    start, end = round(left + NUMBER_WIDTH, 2), round(left + question.width, 2)
    rules = tuple(Rule(start, end, round(y + line * LINE_PITCH, 2)) for line in range(question.lines))
    number = typeset(str(question.item.number), NUMBER)
    if question.prompt.lines:
        top = y - ABOVE_LINE_UNDER_PROMPT - min(stretch, MOST_STRETCH / 2)
        prompt_top = top - question.prompt.height
        number_top = prompt_top + PROMPT.em - NUMBER.em
        texts = [(number, start - 5 - number.width, number_top), (question.prompt, start - 2, prompt_top)]
    else:
        top = y - ABOVE_LINE - stretch
        texts = [(number, start - 5 - number.width, y - NUMBER.em)]
    box = Box(start, round(top, 2), end, round(rules[-1].y + BELOW_LINE, 2))
    return Placed(question.item.number, Area(question.item.id, box, rules), texts)

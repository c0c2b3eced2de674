"""Pages in synthetic ink, and lines made straight from text."""

import io

import numpy as np

from recognition.books.line import Line
from recognition.books.matching import Question, match
from recognition.books.order import in_reading_order
from recognition.books.scanning import scan
from recognition.pages.files import open_page
from recognition.pages.layout import Box
from recognition.reader.reading import NOTHING, Reading
from recognition.reader.rules import Kind, Rules
from recognition.reader.verdict import judge
from recognition.training.books import written_page
from recognition.training.pen import Hand
from recognition.training.photos import Shot, photograph

WORDS = ["because", "friend", "rabbit", "people", "school", "beautiful", "night", "water"]
NUMBERED = [f"{number}. {word}" for number, word in enumerate(WORDS, 1)]
HAND = Hand(5)


def page_of(rows, paper=None, pen=None):
    return written_page(rows, HAND, np.random.default_rng(0), paper, pen)


def jpeg_of(page, **shot):
    return photograph(page, np.random.default_rng(0), 2.5, Shot(**shot))


def photo_of(page, **shot):
    return open_page(io.BytesIO(jpeg_of(page, **shot)))


def questions(keys, kind=Kind.SPELLING):
    return [Question([key], Rules(kind)) for key in keys]


def texts(found, asked):
    """What each answer says, with a ? before one that is in doubt."""
    return [
        "?" * answer.doubtful + judge(answer.reading, *question).text.lower()
        for answer, question in zip(found.answers, asked, strict=True)
    ]


def read(photo, reader, keys=WORDS, kind=Kind.SPELLING):
    asked = questions(keys, kind)
    return texts(match(scan(photo, reader).lines, asked), asked)


def lines_of(*rows):
    """As if read perfectly. "3|word" has a number, and a tab starts a second column."""
    lines = []
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells.split("\t")):
            if cell:
                number, _, text = cell.rpartition("|")
                chars = "".join(char + NOTHING for char in text)
                left, top = 0.05 + 0.5 * column, 0.1 + 0.03 * row
                places = tuple(left + 0.005 * frame for frame in range(len(chars)))
                blots = tuple(
                    Box(x, top, x + 0.005, top + 0.02) for x, char in zip(places[::2], text, strict=True) if char != " "
                )
                reading = Reading(b"\1" * len(chars), chars, bytes(len(chars)))
                box = Box(left, top, left + 0.01 * max(len(text), 2), top + 0.02)
                lines.append(Line(box, reading, int(number) if number else None, places=places, blots=blots))
    return in_reading_order(lines)

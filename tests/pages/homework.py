"""Printed sheets, filled in by a synthetic hand, and the real pipeline to read them back."""

import io
from functools import cache

import cv2
import numpy as np

from benchmarks.class_photos import printed_pages
from benchmarks.photo_conditions import Sheet
from recognition.pages.cutting import cut_answers
from recognition.pages.files import open_page
from recognition.pages.locate import Search
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Rules
from recognition.reader.runtime import load_reader
from recognition.reader.verdict import read_text
from recognition.training.pen import Hand
from worksheets.paper.content import Content, Copy, Item, Paper, Stamp
from worksheets.paper.sheets import plan, render_sheets

TOKEN, OTHER_TOKEN = "K7M4QX2A9BCDEF3H", "ZZ88YY77XX66WW55"
LEFT_COLUMN = ["because", "friend", "people", "water", "enough", "laugh", "night", "would", "thumb", "happy"]
WORDS = [*LEFT_COLUMN, "garden", "rabbit", "yellow", "bright", "house", "jumped", "paper", "number", "mother", "dragon"]
PENCIL = (80, 80, 85)
HAND = Hand(6)

reader = cache(load_reader)


def spelling_test(count=20, prompt="", kind=Kind.SPELLING):
    return Content("Week 4", "", "en", [Item(n, n + 1, kind, prompt, (WORDS[n % 20],), 1) for n in range(count)])


def written(text):
    return HAND.write(text, np.random.default_rng(0))


def sheet(answers=WORDS, content=None, token=TOKEN, paper=Paper.A4):
    """The blank first page, with the ink that is to go on it. An answer of None is left out."""
    content = content or spelling_test()
    layouts = plan(content, paper)
    pdf = render_sheets(content, paper, [Copy("Sam", "Year 3", [Stamp(token, "K7M-4QX")] * len(layouts))])
    inks = {question: written(text) for question, text in enumerate(answers) if text}
    return Sheet(next(printed_pages(pdf, dpi=152.4)), layouts[0], inks, np.random.default_rng(5))


def opened(file):
    return open_page(io.BytesIO(file))


def photo_of(homework, page, shot=None):
    return opened(homework.shoot(page, shot, megapixels=3))


def crops_of(homework, page, shot=None):
    return cut_answers(Search(photo_of(homework, page, shot)).flatten(homework.layout), reader())


def texts(crops):
    return [read_text(Reading.joined(reader().read(crop.lines)), Rules())[0].lower() for crop in crops]


def doubted(crops):
    return [crop.question for crop in crops if crop.doubtful]


def region(page, left, top, right, bottom):
    """A part of a page image, given in millimetres."""
    return page[round(top * 6) : round(bottom * 6), round(left * 6) : round(right * 6)]


def write_at(page, text, left, bottom, zoom=0.7, strength=0.8):
    ink = cv2.resize(written(text), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    x, y = round(left * 6), round(bottom * 6)
    patch = page[y - ink.shape[0] : y, x : x + ink.shape[1]]
    patch[:] = patch * (1 - strength * (1 - ink[..., None] / 255))

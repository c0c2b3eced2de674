"""Worksheets such as teachers make, drawn at random, with the places where their answers and name truly go."""

import io
from dataclasses import dataclass

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from benchmarks.class_photos import printed_pages
from recognition.pages.layout import Area, Box, Layout, Rule

WIDTH, HEIGHT = 210, 297
FONTS = (("Helvetica", "Helvetica-Bold"), ("Times-Roman", "Times-Bold"), ("Courier", "Courier-Bold"))
TOPICS = ("Spelling", "Word work", "Vocabulary", "Homework", "Our topic words")
VOCABULARY = (
    "a small animal that lives under the ground when we go to school there is always some green water in every "
    "garden my brother likes playing with his old wooden train before dinner it was very cold outside last night"
)


@dataclass(frozen=True)
class Drawn:
    pdf: bytes
    layout: Layout  # Its questions count from 0.
    name: Area

    def page(self, dpi: float = 200) -> np.ndarray:
        return next(printed_pages(self.pdf, dpi))


class Drawing:
    """`template` settles the look and where the lines go, and `wording` the words."""

    def __init__(self, template: int, wording: int) -> None:
        self.rng, self.words = np.random.default_rng(template), np.random.default_rng([template, wording])
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, (WIDTH * mm, HEIGHT * mm), invariant=True)
        self.font, self.bold = FONTS[self.rng.integers(len(FONTS))]
        self.size = int(self.rng.integers(11, 15))
        self.style = self.rng.choice(["solid", "grey", "underscores", "dots", "dashes"])
        self.areas: list[Area] = []

    def text(self, x: float, y: float, text: str, size: int = 0) -> float:
        """Returns where it ends."""
        font = (self.bold, size) if size else (self.font, self.size)
        self.canvas.setFont(*font)
        self.canvas.drawString(x * mm, (HEIGHT - y) * mm, text)
        return x + self.canvas.stringWidth(text, *font) / mm

    def phrase(self, room: float) -> str:
        """As many words as fit in so many millimetres."""
        words = [str(word) for word in self.words.choice(VOCABULARY.split(), 20)]
        while self.canvas.stringWidth(" ".join(words), self.font, self.size) > room * mm:
            words.pop()
        return " ".join(words) or "it"

    def line(self, left: float, right: float, y: float) -> Rule:
        if mark := {"underscores": "_", "dots": "."}.get(self.style):
            count = int((right - left) * mm / self.canvas.stringWidth(mark, self.font, self.size))
            return Rule(left, self.text(left, y - (0.5 if mark == "_" else 0), mark * count), y)
        self.canvas.saveState()
        self.canvas.setStrokeGray(0.6 if self.style == "grey" else 0)
        self.canvas.setLineWidth(0.7)
        self.canvas.setDash([3, 2] if self.style == "dashes" else [])
        self.canvas.line(left * mm, (HEIGHT - y) * mm, right * mm, (HEIGHT - y) * mm)
        self.canvas.restoreState()
        return Rule(left, right, y)

    def box(self, box: Box, radius: float = 0) -> Rule:
        """Returns the level at which a child would write in it."""
        left, top, right, bottom = box
        self.canvas.roundRect(left * mm, (HEIGHT - bottom) * mm, (right - left) * mm, (bottom - top) * mm, radius * mm)
        return Rule(left, right, bottom - 0.3 * (bottom - top))

    def answer(self, *rules: Rule) -> None:
        self.areas.append(_area(len(self.areas), rules))

    def heading(self, week: int) -> Area:
        if self.rng.random() < 0.3:
            self.box(Box(8, 8, WIDTH - 8, HEIGHT - 8), 3)
        name = self.line(self.text(18, 24, str(self.rng.choice(["Name:", "Name", "Nom :"]))) + 2, 110, 24.5)
        if self.rng.random() < 0.7:
            self.line(self.text(125, 24, "Date:") + 2, 190, 24.5)
        self.text(18, 39, f"{self.rng.choice(TOPICS)}: week {week}", int(self.rng.integers(16, 23)))
        self.text(18, 49, "Write each answer neatly. Check it when you have finished.")
        if self.rng.random() < 0.5:
            self.text(18, 284, "Hillside Primary School")
        return _area(-1, (name,))


def _area(question: int, rules: tuple[Rule, ...]) -> Area:
    return Area(question, Box(rules[0].left, rules[0].y - 8, rules[0].right, rules[-1].y + 1.5), rules)


def _dictation(page: Drawing) -> None:
    pitch, right = page.rng.uniform(13, 19), page.rng.uniform(100, 150)
    for row in range(10):
        page.text(20, 68 + row * pitch, f"{row + 1}.")
        page.answer(page.line(31, right, 68.5 + row * pitch))


def _clues(page: Drawing) -> None:
    pitch = page.rng.uniform(13, 17)
    for row in range(12):
        page.text(18, 68 + row * pitch, f"{row + 1}. {page.phrase(78)}")
        page.answer(page.line(115, 190, 68.5 + row * pitch))


def _columns(page: Drawing) -> None:
    pitch = page.rng.uniform(14, 21)
    for number in range(20):
        x, y = 18 + number // 10 * 92, 68 + number % 10 * pitch
        page.text(x, y, f"{number + 1}.")
        page.answer(page.line(x + 10, x + 80, y + 0.5))


def _boxes(page: Drawing) -> None:
    tall, radius = page.rng.uniform(12, 16), page.rng.choice([0, 2.5])
    for row in range(10):
        top = 60 + row * (tall + 5)
        page.text(18, top + 0.6 * tall, f"{row + 1}. {page.phrase(78)}")
        page.answer(page.box(Box(115, top, 190, top + tall), radius))


def _table(page: Drawing) -> None:
    tall = page.rng.uniform(12, 16)
    for row in range(13):
        top = 58 + row * tall
        page.box(Box(18, top, 105, top + tall))
        rule = page.box(Box(105, top, 190, top + tall))
        page.text(21, top + 0.6 * tall, page.phrase(75) if row else "Meaning")
        if row:
            page.answer(rule)
        else:
            page.text(108, top + 0.6 * tall, "Word")


def _gaps(page: Drawing) -> None:
    pitch = page.rng.uniform(13, 18)
    for row in range(11):
        y, gap = 68 + row * pitch, page.rng.uniform(50, 105)
        before = f"{row + 1}. {page.phrase(gap - 28)}"
        page.text(gap - 1.5 - page.canvas.stringWidth(before, page.font, page.size) / mm, y, before)
        page.answer(page.line(gap, gap + 52, y + 0.5))
        page.text(gap + 53.5, y, page.phrase(138 - gap) + ".")


def _pictures(page: Drawing) -> None:
    for number in range(9):
        x, y = 16 + number % 3 * 61, 105 + number // 3 * 66
        page.canvas.saveState()
        for _ in range(7):
            page.canvas.setFillColorRGB(*page.words.random(3))
            across, up, radius = page.words.uniform((18, 26, 3), (38, 36, 11))
            page.canvas.circle((x + across) * mm, (HEIGHT - y + up) * mm, radius * mm, fill=1)
        page.canvas.restoreState()
        page.answer(page.line(x, x + 54, y))


def _two_lines(page: Drawing) -> None:
    pitch = page.rng.uniform(10, 12.5)
    for row in range(5):
        y = 64 + row * (3 * pitch + 3)
        page.text(18, y, f"{row + 1}. {page.phrase(150)}?")
        page.answer(page.line(24, 190, y + pitch), page.line(24, 190, y + 2 * pitch))


KINDS = {
    "numbered lines": _dictation,
    "clues": _clues,
    "two columns": _columns,
    "boxes": _boxes,
    "table": _table,
    "gaps in sentences": _gaps,
    "pictures": _pictures,
    "two lines each": _two_lines,
}


def draw(kind: str, template: int, week: int = 4) -> Drawn:
    """Another week has the same lines and other words. On a sheet of numbered lines, one digit is all that differs."""
    page = Drawing(template, week)
    name = page.heading(week)
    KINDS[kind](page)
    page.canvas.save()
    return Drawn(page.file.getvalue(), Layout(WIDTH, HEIGHT, (), (), tuple(page.areas)), name)

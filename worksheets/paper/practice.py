"""Practice sheets: one page for each child. They are for learning from, and are never scanned."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from recognition.pages.layout import Box
from worksheets.paper.content import Paper
from worksheets.paper.drawing import Document
from worksheets.paper.practice_content import WORDS_A_COLUMN, PracticePage, Word, Wording, wording
from worksheets.paper.sheets import RULE_COLOUR, SMALL, SOFT
from worksheets.paper.text import Paragraph, Style, fit, typeset

MARGIN = 14.0
ACCENT = "#1d5c63"
PALE = "#e9f3f3"
NAME = Style(22, bold=True, colour=ACCENT)
TITLE = Style(13, colour=SOFT)
HEADING = Style(12.5, bold=True)
BADGE = Style(11, bold=True, colour="#ffffff")
BODY = Style(12)
WORD = Style(16)
ROW = 9.6
HEADING_HEIGHT = 8.0
GUTTER = 5.0
GAP_WIDTH = 1.15  # In ems: room for a child's letter.
MOST_GAPPED = 6
MOST_SPACING = 9.0

# A heading, the height under it, and what draws there from a given top.
Section = tuple[str, float, Callable[[float], None]]


def render_practice(title: str, language: str, pages: Sequence[PracticePage], paper: Paper) -> bytes:
    document = Document(paper, title)
    for page in pages:
        _Page(document, page, wording(language)).draw()
        document.end_page()
    return document.finish()


class _Page:
    def __init__(self, document: Document, page: PracticePage, words: Wording) -> None:
        self.document, self.page, self.wording = document, page, words
        self.left, self.right = MARGIN, document.width - MARGIN

    def draw(self) -> None:
        top, bottom = self._header(), self.document.height - MARGIN - 2
        sections = self._sections(bottom - top)
        spacing = min((bottom - top - _height(sections)) / len(sections), MOST_SPACING)
        for number, (heading, height, draw) in enumerate(sections, 1):
            top += spacing
            badge = Box(self.left, top, self.left + 6.4, top + 6.4)
            self.document.rounded_box(badge, None, ACCENT, 3.2)
            self._centred(typeset(str(number), BADGE), badge)
            self.document.text(typeset(heading, HEADING), self.left + 9, top + 0.2)
            draw(top + HEADING_HEIGHT)
            top += HEADING_HEIGHT + height
        self.document.text(fit(self.page.footer, SMALL, self.right - self.left, 5), self.left, bottom + 1.5)

    def _header(self) -> float:
        title = typeset(self.wording.title, TITLE)
        name = fit(self.page.name, NAME, self.right - self.left - title.width - GUTTER, 11)
        self.document.text(name, self.left, MARGIN - 3)
        self.document.text(title, self.right - title.width, MARGIN - 3 + NAME.em - TITLE.em)
        top = MARGIN + 8.5
        if not self.page.tip:
            self.document.line(self.left, self.right, top, ACCENT, 0.5)
            return top + 1
        banner = Box(self.left, top, self.right, top + 8.5)
        self.document.rounded_box(banner, None, PALE, 2.5)
        self._centred(fit(self.page.tip, BODY, self.right - self.left - 8, 6), banner)
        return banner.bottom

    def _sections(self, room: float) -> list[Section]:
        """Whatever has something in it. Writing sentences takes up any room that is left."""
        page, words = self.page, self.wording
        sections: list[Section] = [(words.cover, 3.5 + ROW * len(page.words), self._cover)]
        if gapped := [word for word in page.words if word.tricky][:MOST_GAPPED]:
            sections.append((words.gaps, 10.5 * math.ceil(len(gapped) / 3), lambda top: self._gaps(gapped, top)))
        if page.sort.words:
            sections.append((words.sort, 17 + ROW * WORDS_A_COLUMN, self._sort))
        if page.choices:
            sections.append((words.choices, 8.0 * len(page.choices), self._choices))
        elif page.pairs:
            sections.append((words.pairs, 10.5 + ROW, self._pairs))
        lines = min(int((room - _height(sections) - HEADING_HEIGHT - 5 * (len(sections) + 1)) / (ROW + 1)), 6)
        if lines > 1:
            sections.append((words.sentence, (ROW + 1) * lines, lambda top: self._lines(lines, top)))
        return sections

    def _cover(self, top: float) -> None:
        look, first, second = self._columns(3, self.right - 15)
        for step, left in zip(self.wording.steps, (look[0] + 3, first[0], second[0], self.right - 11.5), strict=True):
            self.document.text(typeset(step, SMALL), left, top - 1.2)
        top += 3.5
        self.document.rounded_box(Box(look[0], top, look[1], top + ROW * len(self.page.words)), ACCENT, radius=2.5)
        for row, word in enumerate(self.page.words, 1):
            baseline = top + row * ROW - 2.8
            self._word(word, look[0] + 3, look[1] - 2, baseline, gaps=False)
            for left, right in (first, second):
                self.document.line(left, right, baseline + 1.5, RULE_COLOUR)
            self.document.rounded_box(Box(self.right - 10, baseline - 4.5, self.right - 4, baseline + 1.5), SOFT)

    def _gaps(self, words: Sequence[Word], top: float) -> None:
        columns = self._columns(3)
        for index, word in enumerate(words):
            left, right = columns[index % 3]
            self._word(word, left + 3, right, top + 6.5 + 10.5 * (index // 3), gaps=True)

    def _word(self, word: Word, left: float, right: float, baseline: float, gaps: bool) -> None:
        """The tricky letters are bold and underlined, which survives a photocopier, or else each is an empty box."""
        runs = groupby(enumerate(word.text), key=lambda each: (each[1] == " ", each[0] in word.tricky))
        pieces = [("".join(letter for _, letter in run), tricky and not space) for (space, tricky), run in runs]
        ems = [_ems(text, tricky, gaps) for text, tricky in pieces]
        style = replace(WORD, points=WORD.points * min(1, (right - left) / (sum(ems) * WORD.em)))
        for (text, tricky), width in zip(pieces, (each * style.em for each in ems), strict=True):
            if tricky and gaps:
                side = width / len(text)
                for start in (left + side * at for at in range(len(text))):
                    self.document.rounded_box(Box(start + 0.4, baseline - 5.8, start + side - 0.4, baseline + 2), SOFT)
            else:
                own = replace(style, bold=True, colour=ACCENT) if tricky else style
                self.document.text(typeset(text, own), left, baseline - style.em)
                if tricky:
                    self.document.line(left, left + width, baseline + 1.7, ACCENT, 0.45)
            left += width

    def _sort(self, top: float) -> None:
        sort = self.page.sort
        strip = fit("  ·  ".join(sort.words), Style(14), self.right - self.left, 7)
        self._centred(strip, Box(self.left, top - 0.5, self.right, top + 6.5))
        for label, (left, right) in zip(sort.labels, self._columns(len(sort.labels)), strict=True):
            head = Box(left, top + 8.5, right, top + 16)
            self.document.rounded_box(head, None, PALE, 2.5)
            self._centred(typeset(label, Style(14, bold=True, colour=ACCENT)), head)
            for row in range(1, WORDS_A_COLUMN + 1):
                self.document.line(left + 2, right - 2, head.bottom + row * ROW, RULE_COLOUR)

    def _pairs(self, top: float) -> None:
        for pair, (left, right) in zip(self.page.pairs, self._columns(3), strict=False):
            self.document.rounded_box(Box(left, top, right, top + 10.5 + ROW), ACCENT, radius=2.5)
            half = (right - left) / 2
            for text, start in zip(pair, (left, left + half), strict=True):
                self._centred(fit(text, Style(15), half - 3, 7), Box(start, top + 1, start + half, top + 8))
                self.document.line(start + 2.5, start + half - 2.5, top + 7.5 + ROW, RULE_COLOUR)

    def _choices(self, top: float) -> None:
        for row, choice in enumerate(self.page.choices):
            options = typeset(" / ".join(choice.options), Style(13, bold=True, colour=ACCENT))
            room = self.right - self.left - options.width - 2 * GUTTER
            sentence = fit(choice.sentence.replace("___", "_" * 14), Style(13), room, 6.5)
            self.document.text(sentence, self.left + 3, top + 1.5 + 8 * row)
            self.document.text(options, self.right - options.width, top + 1.5 + 8 * row)

    def _lines(self, count: int, top: float) -> None:
        for row in range(1, count + 1):
            self.document.line(self.left, self.right, top + row * (ROW + 1) - 1, RULE_COLOUR)

    def _columns(self, count: int, right: float | None = None) -> list[tuple[float, float]]:
        pitch = ((right or self.right) - self.left + GUTTER) / count
        return [(self.left + at * pitch, self.left + (at + 1) * pitch - GUTTER) for at in range(count)]

    def _centred(self, text: Paragraph, box: Box) -> None:
        self.document.text(text, (box.left + box.right - text.width) / 2, (box.top + box.bottom - text.height) / 2)


def _height(sections: Sequence[Section]) -> float:
    return sum(HEADING_HEIGHT + height for _, height, _ in sections)


def _ems(text: str, tricky: bool, gaps: bool) -> float:
    if text.isspace():
        return 0.4
    if tricky and gaps:
        return GAP_WIDTH * len(text)
    return typeset(text, replace(WORD, bold=tricky)).width / WORD.em

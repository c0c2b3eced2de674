"""Sets text in lines: a font for each character, shaping, wrapping and right-to-left order. Lengths are in mm."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from recognition.pages.layout import Box
from worksheets.paper.fonts import BOLD, EAST_ASIAN, REGULAR, Font, font_for, printable_form

MM_PER_POINT = 25.4 / 72
# A line may break after a space, or on either side of a Chinese or Japanese character but not before its punctuation.
WORDS = re.compile(r"[\u2e80-\u9fff][，。、！？：；）」”]* ?|[^ \u2e80-\u9fff]+ ?| ")


@dataclass(frozen=True)
class Style:
    points: float
    bold: bool = False
    colour: str = "#1c2128"

    @property
    def em(self) -> float:
        return self.points * MM_PER_POINT

    @property
    def leading(self) -> float:
        return 1.3 * self.em


class Glyph(NamedTuple):
    """A glyph and its place in a run, in the font's own units."""

    id: int
    x: int
    y: int


class Run(NamedTuple):
    """Text in one font and direction. It has `glyphs` only where the letters can't simply be set side by side."""

    text: str
    font: Font
    ems: float
    glyphs: tuple[Glyph, ...]

    def reach(self) -> tuple[float, float]:
        """How far its ink goes above the baseline and below it, in ems."""
        shaper, heights = self.font.shaper, [0]
        for glyph in self.glyphs or {Glyph(shaper.get_nominal_glyph(ord(each)), 0, 0) for each in self.text}:
            extents = shaper.get_glyph_extents(glyph.id)
            heights += [glyph.y + extents.y_bearing, glyph.y + extents.y_bearing + extents.height]
        return max(heights) / shaper.face.upem, -min(heights) / shaper.face.upem


@dataclass(frozen=True)
class Paragraph:
    lines: tuple[tuple[Run, ...], ...]
    style: Style

    @property
    def height(self) -> float:
        return len(self.lines) * self.style.leading

    @property
    def width(self) -> float:
        return max((_width(line, self.style) for line in self.lines), default=0)

    def placed(self, left: float, top: float) -> Iterator[tuple[Run, float, float]]:
        """Each run, with the start of its baseline."""
        for row, line in enumerate(self.lines):
            x = left + self.width - _width(line, self.style) if self._right_to_left else left
            for run in line:
                yield run, x, top + self.style.em + row * self.style.leading
                x += run.ems * self.style.em

    def inked(self, left: float, top: float) -> Iterator[Box]:
        """Boxes round the print. The room above a gap's line is left out, since a child may write there."""
        em = self.style.em
        for run, x, baseline in self.placed(left, top):
            rise, fall = run.reach()
            yield Box(x, baseline - rise * em, x + run.ems * em, baseline + fall * em)

    @property
    def _right_to_left(self) -> bool:
        return len(self.lines) > 1 and all(_is_right_to_left(line[-1].text) for line in self.lines)


def typeset(text: str, style: Style, width: float = float("inf")) -> Paragraph:
    text = printable_form(text)
    backwards = _is_right_to_left(text)
    return Paragraph(tuple(_runs(line, style.bold, backwards) for line in _wrap(text, style, width)), style)


def fit(text: str, style: Style, width: float, height: float) -> Paragraph:
    """As `typeset`, in type as much smaller as it takes to stay within the height."""
    while (paragraph := typeset(text, style, width)).height > height:
        style = replace(style, points=style.points * 0.93)
    return paragraph


def _width(runs: tuple[Run, ...], style: Style) -> float:
    return sum(run.ems for run in runs) * style.em


def _wrap(text: str, style: Style, width: float) -> Iterator[str]:
    def measure(piece: str) -> float:
        return _width(_runs(piece, style.bold, False), style)

    line, used = "", 0.0
    for word in WORDS.findall(text):
        for piece in _letters(word) if measure(word.rstrip()) > width else [word]:
            if line and used + measure(piece.rstrip()) > width:
                yield line.rstrip()
                line, used = "", 0.0
            if line or piece.strip():
                line, used = line + piece, used + measure(piece)
    if line:
        yield line.rstrip()


def _letters(text: str) -> list[str]:
    """Each character with the marks and joiners that belong to it."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _is_right_to_left(text: str) -> bool:
    return next((kind != "L" for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), False)


def _levels(letters: list[str], backwards: bool) -> list[int]:
    """Unicode's bidirectional levels, without explicit embeddings: an odd level runs right to left."""
    classes = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": ",", "ES": ","}
    edge = "R" if backwards else "L"
    kinds = edge + "".join(classes.get(unicodedata.bidirectional(letter[0]), " ") for letter in letters) + edge
    kinds = re.sub("(?<=D),(?=D)", "D", kinds).replace(",", " ")
    kinds = re.sub("L[^R]*[LD]", lambda stretch: "L" * len(stretch[0]), kinds)
    kinds = re.sub("(?<=[RD]) +(?=[RD])", lambda gap: "R" * len(gap[0]), kinds)
    return [{"L": 2 * backwards, "R": 1, "D": 2, " ": int(backwards)}[kind] for kind in kinds[1:-1]]


@lru_cache(maxsize=4096)
def _runs(text: str, bold: bool, backwards: bool) -> tuple[Run, ...]:
    """One line's runs, from left to right."""
    letters = ["".join(c for c in letter if font_for(c)) or "?" for letter in _letters(text)]
    fonts = [font_for(letter[0], bold) or REGULAR for letter in letters]
    runs = []
    for (font, level, _), group in groupby(
        zip(fonts, _levels(letters, backwards), letters, strict=True), key=lambda each: (*each[:2], each[2] == "_")
    ):
        runs.append((level, _shape("".join(letter for *_, letter in group), font, level == 1)))
    for lowest in (2, 1):
        stretches = [(flip, list(group)) for flip, group in groupby(runs, key=lambda run: run[0] >= lowest)]
        runs = [run for flip, stretch in stretches for run in (stretch[::-1] if flip else stretch)]
    return tuple(run for _, run in runs)


def _shape(text: str, font: Font, backwards: bool) -> Run:
    shaper = font.shaper
    if font in (REGULAR, BOLD, EAST_ASIAN) and not backwards and len(_letters(text)) == len(text):
        advance = sum(shaper.get_glyph_h_advance(shaper.get_nominal_glyph(ord(character))) for character in text)
        return Run(text, font, advance / shaper.face.upem, ())
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if backwards else "ltr"
    hb.shape(shaper, buffer)
    glyphs, x = [], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if info.codepoint:
            glyphs.append(Glyph(info.codepoint, x + position.x_offset, position.y_offset))
            x += position.x_advance
    return Run(text, font, x / shaper.face.upem, tuple(glyphs))

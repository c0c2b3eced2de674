"""The worksheet that students write on, and the layout by which it is scanned."""

from collections.abc import Sequence
from dataclasses import replace

from recognition.pages.layout import DOT_RADIUS, NAME, QR_PREFIX, Area, Box, Layout, Rule, marker_set
from worksheets.paper.arranging import Placed, arrange
from worksheets.paper.content import Content, Copy, Item, Paper, Stamp
from worksheets.paper.drawing import Document
from worksheets.paper.text import Paragraph, Style, fit, typeset

EDGE = 12.0  # Clear of what printers leave blank.
MARKER = 10.5
QR_SIDE = 20.0
HEADING_LEFT = EDGE + MARKER + 6
HEADING_BOTTOM = 40.0

SOFT = "#4f5863"
RULE_COLOUR = "#909090"
TITLE = Style(19, bold=True)
STUDENT = Style(15, bold=True)
INSTRUCTIONS = Style(11)
SMALL = Style(9.5, colour=SOFT)
CODE = Style(11, bold=True, colour="#000000")

WORDS = {
    "en": ("Name", "Page {} of {}"),
    "fr": ("Nom", "Page {} sur {}"),
    "es": ("Nombre", "Página {} de {}"),
    "de": ("Name", "Seite {} von {}"),
}
# In the original ArUco dictionary, each row of a marker spells two bits of its id. 1 is white.
ARUCO_ROWS = ("10000", "10111", "01001", "01110")


def plan(content: Content, paper: Paper, unnamed: bool = False) -> list[Layout]:
    """An unnamed sheet has one more area on each page, for the name."""
    width, height = paper.size
    name = [_name_area(content, paper)] if unnamed else []
    layouts = []
    for index, page in enumerate(_pages(content, paper)):
        heading = Box(0, 0, width, _room(content, paper, index).top - 1)
        printed = [
            *(_around(name[0].box, heading) if name else [heading]),
            Box(0, height - EDGE - MARKER - 0.5, width, height),
            *(box for placed in page for text, left, top in placed.texts for box in text.inked(left, top)),
        ]
        rounded = tuple(Box(*(round(edge, 2) for edge in box)) for box in printed)
        layouts.append(Layout(width, height, _markers(paper), rounded, (*name, *(placed.area for placed in page))))
    return layouts


def _name_area(content: Content, paper: Paper) -> Area:
    left = round(HEADING_LEFT + typeset(_words(content)[0], SMALL).width + 5, 2)
    rule = Rule(left, _qr_box(paper).left - 8, HEADING_BOTTOM - 5)
    return Area(NAME, Box(rule.left - 3, EDGE + MARKER + 1.5, rule.right + 3, HEADING_BOTTOM - 0.8), (rule,))


def _around(hole: Box, whole: Box) -> list[Box]:
    return [
        whole._replace(bottom=hole.top),
        whole._replace(top=hole.bottom),
        whole._replace(right=hole.left),
        whole._replace(left=hole.right),
    ]


def render_sheets(content: Content, paper: Paper, copies: Sequence[Copy]) -> bytes:
    document = Document(paper, content.title)
    templates: dict[tuple[Item, ...], list[str]] = {}
    for copy in copies:
        items = tuple(copy.items or content.items)
        if items not in templates:
            templates[items] = _store_pages(document, replace(content, items=items), paper, f"set{len(templates)}")
        pages = templates[items]
        if len(copy.stamps) != len(pages):
            raise ValueError(f"A copy of {len(pages)} pages needs as many stamps, not {len(copy.stamps)}.")
        for page, stamp in zip(pages, copy.stamps, strict=True):
            document.use(page)
            _draw_student(document, content, paper, copy)
            _draw_stamp(document, paper, stamp)
            document.end_page()
    return document.finish()


def _store_pages(document: Document, content: Content, paper: Paper, prefix: str) -> list[str]:
    """Draws what all copies of these questions share, and gives each page's name as a template."""
    pages = _pages(content, paper)
    names = [f"{prefix}page{index}" for index in range(len(pages))]
    for index, page in enumerate(pages):
        with document.template(names[index]):
            _draw_heading(document, content, paper, index, len(pages))
            _draw_questions(document, page)
    return names


def _pages(content: Content, paper: Paper) -> list[list[Placed]]:
    return arrange(content.items, _room(content, paper, 0), _room(content, paper, 1))


def _room(content: Content, paper: Paper, index: int) -> Box:
    """The part of a page that is left for questions."""
    width, height = paper.size
    top = HEADING_BOTTOM + 3.5 + (0 if index else _instructions(content, paper).height)
    return Box(EDGE, top, width - EDGE - 4, height - EDGE - MARKER - 3)


def _instructions(content: Content, paper: Paper) -> Paragraph:
    return typeset(content.instructions, INSTRUCTIONS, paper.size[0] - 2 * EDGE)


def _markers(paper: Paper) -> tuple[Box, ...]:
    width, height = paper.size
    starts = Box(EDGE, EDGE, round(width - EDGE - MARKER, 2), round(height - EDGE - MARKER, 2))
    return tuple(Box(x, y, x + MARKER, y + MARKER) for x, y in starts.corners)


def _qr_box(paper: Paper) -> Box:
    right = paper.size[0] - HEADING_LEFT - 1
    return Box(right - QR_SIDE, EDGE, right, EDGE + QR_SIDE)


def _words(content: Content) -> tuple[str, str]:
    return WORDS.get(content.language, WORDS["en"])


def _draw_heading(document: Document, content: Content, paper: Paper, index: int, count: int) -> None:
    title = fit(content.title, TITLE, _qr_box(paper).left - 6 - HEADING_LEFT, 13)
    document.text(title, HEADING_LEFT, EDGE + (MARKER - title.height) / 2 - 0.3)
    document.line(EDGE, document.width - EDGE, HEADING_BOTTOM, SOFT, 0.35)
    if index == 0:
        document.text(_instructions(content, paper), EDGE, HEADING_BOTTOM + 1.5)
    folio = typeset(_words(content)[1].format(index + 1, count), SMALL)
    document.text(folio, document.width - HEADING_LEFT - folio.width, document.height - EDGE - folio.height)


def _draw_questions(document: Document, page: list[Placed]) -> None:
    for placed in page:
        for text, left, top in placed.texts:
            document.text(text, left, top)
        _draw_rules(document, placed.area)


def _draw_rules(document: Document, area: Area) -> None:
    for rule in area.rules:
        document.line(*rule, RULE_COLOUR)
        for x, y in rule.dots:
            document.dot(x, y, DOT_RADIUS)


def _draw_student(document: Document, content: Content, paper: Paper, copy: Copy) -> None:
    baseline = HEADING_BOTTOM - 6
    label = typeset(_words(content)[0], SMALL)
    document.text(label, HEADING_LEFT, baseline - SMALL.em)
    left, right = HEADING_LEFT + label.width + 3, _qr_box(paper).left - 6
    name = fit(copy.name, STUDENT, right - left, 11)
    if name.lines:
        document.text(name, left, baseline - name.style.em - (name.height - name.style.leading) / 2)
    else:
        _draw_rules(document, _name_area(content, paper))
    class_name = fit(copy.class_name, SMALL, right - HEADING_LEFT, 9)
    document.text(class_name, HEADING_LEFT, document.height - EDGE - class_name.height)


def _draw_stamp(document: Document, paper: Paper, stamp: Stamp) -> None:
    box = _qr_box(paper)
    document.qr_code(QR_PREFIX + stamp.token, box)
    code = typeset(stamp.code, CODE)
    document.text(code, (box.left + box.right - code.width) / 2, box.bottom + 2)
    for corner, place in enumerate(_markers(paper)):
        marker = 4 * marker_set(stamp.token) + corner
        rows = ["0" * 7, *(f"0{ARUCO_ROWS[marker >> shift & 3]}0" for shift in (8, 6, 4, 2, 0)), "0" * 7]
        document.squares([[bit == "0" for bit in row] for row in rows], place)

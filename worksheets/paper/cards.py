"""Students' sign-in cards, eight to a page."""

from collections.abc import Sequence
from typing import NamedTuple

from recognition.pages.layout import Box
from worksheets.paper.content import Paper
from worksheets.paper.drawing import Document
from worksheets.paper.sheets import SMALL
from worksheets.paper.text import Style, fit, typeset

WIDTH, HEIGHT = 92.0, 62.0
COLUMNS, ROWS = 2, 4
PADDING = 5.0
QR_SIDE = 30.0
NAME = Style(17, bold=True)
CODE = Style(20, bold=True, colour="#000000")
ADDRESS = Style(11, bold=True)


class CardFace(NamedTuple):
    name: str
    code: str
    link: str


def render_cards(faces: Sequence[CardFace], class_name: str, address: str, paper: Paper) -> bytes:
    document = Document(paper, f"{class_name}: sign-in cards")
    for first in range(0, len(faces), COLUMNS * ROWS):
        for place, face in enumerate(faces[first : first + COLUMNS * ROWS]):
            left = (document.width - COLUMNS * WIDTH) / 2 + place % COLUMNS * WIDTH
            top = (document.height - ROWS * HEIGHT) / 2 + place // COLUMNS * HEIGHT
            document.cut_round(Box(left, top, left + WIDTH, top + HEIGHT))
            _draw_card(document, face, class_name, address, left + PADDING, top + PADDING)
        document.end_page()
    return document.finish()


def _draw_card(document: Document, face: CardFace, class_name: str, address: str, left: float, top: float) -> None:
    width = WIDTH - 2 * PADDING
    document.text(fit(face.name, NAME, width, 9), left, top - 1.5)
    document.text(fit(class_name, SMALL, width, 4.5), left, top + 7)
    top += 15
    document.qr_code(face.link, Box(left, top, left + QR_SIDE, top + QR_SIDE))
    document.text(fit(address, ADDRESS, width, ADDRESS.leading), left, top + QR_SIDE + 3.5)
    left, width = left + QR_SIDE + 5, width - QR_SIDE - 5
    document.text(typeset("Scan the square, or type this code at the address below.", SMALL, width), left, top - 1)
    document.text(fit(face.code, CODE, width, CODE.leading), left, top + 11)
    document.text(typeset("Keep it just for you.", SMALL, width), left, top + QR_SIDE - 4)

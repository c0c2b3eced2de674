"""A student's real printed sheets, filled in with synthetic handwriting and photographed."""

import io
from collections.abc import Mapping

import numpy as np

from gradebook.assigning.giving import print_sheets
from gradebook.models import Work
from recognition.pages.files import open_page
from recognition.training.pen import Hand, cross_out
from recognition.training.photos import fill, photograph
from worksheets.paper.content import Paper
from worksheets.paper.sheets import plan


def photos_of(work: Work, written: Mapping[int, str], hand: int, seed: int = 0) -> list[bytes]:
    """One JPEG for each page. `written` has the text for each question's id; the others are left blank.

    "girl|gril" is one try written over another, and "~girl" is crossed out.
    """
    rng = np.random.default_rng([hand, seed])
    pen, paper = Hand(hand), Paper(work.assignment.school_class.paper)
    pdf = io.BytesIO(print_sheets(work.assignment, [work], paper))
    layouts = plan(work.assignment.worksheet.content(work.questions()), paper)
    inks = {question: _ink(pen, text, rng) for question, text in written.items() if text}
    return [photograph(fill(open_page(pdf, at), layout, inks, rng), rng, 3) for at, layout in enumerate(layouts)]


def _ink(pen: Hand, text: str, rng: np.random.Generator) -> np.ndarray:
    tries = [pen.write(each, rng) for each in text.removeprefix("~").split("|")]
    ink = np.full(np.max([each.shape for each in tries], axis=0), 255, np.uint8)
    for each in tries:
        under = ink[-each.shape[0] :, : each.shape[1]]
        np.minimum(under, each, out=under)
    return cross_out(ink, rng) if text.startswith("~") else ink

"""A student's real printed sheets, filled in with synthetic handwriting and photographed."""

import io
from collections.abc import Mapping

import numpy as np

from gradebook.assigning.giving import print_sheets
from gradebook.models import Work
from recognition.pages.files import open_page
from recognition.training.pen import Hand
from recognition.training.photos import fill, photograph
from worksheets.paper.content import Paper
from worksheets.paper.sheets import plan


def photos_of(work: Work, written: Mapping[int, str], hand: int, seed: int = 0) -> list[bytes]:
    """One JPEG for each page. `written` has the text for each question's id; the others are left blank."""
    rng = np.random.default_rng([hand, seed])
    pen, paper = Hand(hand), Paper(work.assignment.school_class.paper)
    pdf = io.BytesIO(print_sheets(work.assignment, [work], paper))
    layouts = plan(work.assignment.worksheet.content(work.questions()), paper)
    inks = {question: pen.write(text, rng) for question, text in written.items() if text}
    return [photograph(fill(open_page(pdf, at), layout, inks, rng), rng, 3) for at, layout in enumerate(layouts)]

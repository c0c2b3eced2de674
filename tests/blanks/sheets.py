"""A teacher's own worksheets, set up and filled in by a synthetic hand."""

import io
from dataclasses import replace

import numpy as np
import pypdfium2

from recognition.blanks.copies import Blank
from recognition.blanks.preparing import as_stored, flatten_blank
from recognition.blanks.printed import Print
from recognition.blanks.proposing import propose
from recognition.blanks.regions import Region
from recognition.training.photos import fill, photograph
from tests.pages.homework import PENCIL, opened, reader, written


def blank_of(drawn):
    """With the proposed regions, whose questions count from 0."""
    picture = flatten_blank(opened(drawn.pdf))
    proposal = propose(Print.of(picture), reader())
    return Blank(
        as_stored(picture), replace(proposal, answers=tuple(Region(n, r.box) for n, r in enumerate(proposal.answers)))
    )


def filled(drawn, answers, name=None, pen=PENCIL):
    """The page at 6 pixels a millimetre. An answer of None is left out."""
    inks = {question: written(text) for question, text in (*enumerate(answers), (drawn.name.question, name)) if text}
    layout = replace(drawn.layout, answers=(drawn.name, *drawn.layout.answers))
    return fill(drawn.page(152.4), layout, inks, np.random.default_rng(2), pen, size=3.4)


def shoot(page, shot=None):
    return photograph(page, np.random.default_rng(3), 3, shot)


def bound(*pdfs):
    """As the pages of one PDF."""
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for pdf in pdfs:
        document.import_pages(pypdfium2.PdfDocument(pdf))
    document.save(file)
    return file.getvalue()

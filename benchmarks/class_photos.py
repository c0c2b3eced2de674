"""A class's printed sheets, filled in and photographed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import product

import numpy as np
import pypdfium2

from recognition.pages.layout import Layout
from recognition.training.photos import fill, photograph


def printed_pages(pdf: bytes, dpi: float = 300) -> Iterator[np.ndarray]:
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        for page in document:
            yield page.render(scale=dpi / 72, rev_byteorder=True).to_numpy()[..., :3].copy()


def photograph_class(
    pdf: bytes, layouts: Sequence[Layout], inks_by_student: Sequence[Mapping[int, np.ndarray]], seed: int
) -> list[bytes]:
    """A 12-megapixel JPEG of each page, in the PDF's order. Each student's inks are keyed by question."""
    rng = np.random.default_rng(seed)
    pages = zip(printed_pages(pdf), product(inks_by_student, layouts), strict=True)
    return [photograph(fill(blank, layout, inks, rng), rng) for blank, (inks, layout) in pages]

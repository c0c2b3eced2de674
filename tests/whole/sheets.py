import numpy as np

from benchmarks.class_photos import printed_pages
from recognition.reader.rules import Kind
from recognition.training.photos import fill, photograph
from worksheets.paper.content import Content, Item, Paper
from worksheets.paper.sheets import plan


def photographed(pdf, inks_by_student):
    """A photo of each one-page sheet in the PDF, with that student's inks on its lines."""
    items = [Item(at, at + 1, Kind.SPELLING, "", ("word",), 1) for at in range(len(inks_by_student[0]))]
    [layout] = plan(Content("Spellings", "", "en", items), Paper.A4)
    rng = np.random.default_rng(0)
    return [
        photograph(fill(blank, layout, dict(enumerate(inks)), rng), rng, 3)
        for blank, inks in zip(printed_pages(pdf, 200), inks_by_student, strict=True)
    ]

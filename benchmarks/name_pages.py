"""Piles of pages with a name at the top, in synthetic ink, and whom each is filed under."""

from collections import Counter

import numpy as np

from recognition.books.line import Line
from recognition.books.names import rank, share_out
from recognition.pages.layout import Box
from recognition.reader.runtime import Reader
from recognition.training.pen import Hand

FIRST_NAMES = (
    "Ada Adam Aisha Alex Ali Amelia Amelie Ana Anna Ava Ben Chloé Dan Dana Daniel Ella Ellie Emma Eva Finn Grace Hana "
    "Isla Jack Jake Jan Jon Kai Lea Leo Liam Lily Luca Lucas Mia Max Maya Mohammed Noah Nora Olivia Omar Rose Sam "
    "Samuel Sara Sofia Sophie Theo Tim Tom Will Yusuf Zoe"
)
SURNAMES = "Ali Brown Chen Davies Evans García Jones Khan Kim King Lee Martin Nguyen Okafor Patel Singh Smith Wood"
CLASS_SIZE, STRANGERS = 28, 2


def file_piles(reader: Reader, piles: int, seed: int) -> Counter[str]:
    """Each pile lacks two of its class, and has two pages from another class instead, whose first names differ."""
    rng, counts = np.random.default_rng(seed), Counter[str]()
    for _ in range(piles):
        firsts = rng.permutation(FIRST_NAMES.split()).tolist()[: CLASS_SIZE + STRANGERS]
        firsts[:2] = firsts[2:4]  # Two pairs share a first name.
        names = [f"{first} {rng.choice(SURNAMES.split())}" for first in firsts]
        writers = [index for index in range(len(names)) if index not in (4, 5)]
        pages = [rank(_top_of_page(names[index], reader, rng), names[:CLASS_SIZE]) for index in writers]
        for writer, owner in zip(writers, share_out(pages), strict=True):
            counts.update(pages=1, asked=owner is None, misfiled=owner not in (None, writer))
    return counts


def _top_of_page(name: str, reader: Reader, rng: np.random.Generator) -> list[Line]:
    first, last = name.split()
    written = (
        rng.choice(["", "Name: "]) + rng.choice([name, first, f"{first} {last[0]}"]) + rng.choice(["", " 12/3/27"])
    )
    hand = Hand(int(rng.integers(10**6)))
    readings = reader.read([hand.write(text, rng) for text in (written, "Spelling test", "because")])
    return [Line(Box(0, row / 9, 1, (row + 1) / 9), reading) for row, reading in enumerate(readings)]

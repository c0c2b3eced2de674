"""Hundreds of 12-megapixel photos, made quickly: synthetic ink on real printed sheets, seen square on."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.class_photos import printed_pages
from recognition.reader.rules import Kind
from recognition.training.pen import Hand
from recognition.training.photos import DESKS, fill
from worksheets.paper.content import Content, Item, Paper
from worksheets.paper.sheets import plan

SPELLINGS = """
    knee/nee rabbit/rabit friend/freind because/becuase which/wich people/peple school/scool laugh/laff island/iland
    half/harf thumb/thum bridge/brige watch/wach caught/cort enough/enuf heard/herd minute/minit often/offen
    busy/bizzy answer/anser
"""
WORDS, MISSPELT = zip(*(pair.split("/") for pair in SPELLINGS.split()), strict=True)
HANDS = 5
HEIGHT, WIDTH, MARGIN = 4000, 3000, 250


def photograph_pile(pdf: bytes, folder: Path) -> list[Path]:
    """A JPEG of each sheet of a test of WORDS, in the PDF's order."""
    folder.mkdir()
    sheets: Iterator[tuple[int, np.ndarray]] = enumerate(printed_pages(pdf))

    def photograph(at: int, sheet: np.ndarray) -> Path:
        photo = _written_on_a_desk(at % HANDS, sheet.shape).copy()
        paper = _paper_in(photo, sheet.shape)
        paper[:] = cv2.multiply(paper, sheet, scale=1 / 255)
        cv2.imwrite(str(path := folder / f"{at}.jpg"), photo, [cv2.IMWRITE_JPEG_QUALITY, 90])
        return path

    paths: list[Path] = []
    with ThreadPoolExecutor(2) as pool:
        while some := [pool.submit(photograph, *each) for each in islice(sheets, 10)]:
            paths += [each.result() for each in some]
    return paths


@cache
def _written_on_a_desk(hand: int, shape: tuple[int, ...]) -> np.ndarray:
    """All of a photo but the print. A fifth of the words are misspelt."""
    rng = np.random.default_rng(hand)
    items = [Item(at, at + 1, Kind.SPELLING, "", (word,), 1) for at, word in enumerate(WORDS)]
    [layout] = plan(Content("Spellings", "", "en", items), Paper.A4)
    written = [MISSPELT[at] if at % HANDS == hand else word for at, word in enumerate(WORDS)]
    inks = {at: Hand(hand).write(word, rng) for at, word in enumerate(written)}
    photo = np.full((HEIGHT, WIDTH, 3), DESKS[0], np.uint8)
    _paper_in(photo, shape)[:] = fill(np.full(shape, 255, np.uint8), layout, inks, rng)
    light = np.linspace(0.92, 0.75, HEIGHT, dtype=np.float32)[:, None, None]
    noise = 3.5 * rng.standard_normal((HEIGHT, WIDTH, 1), np.float32)
    return cv2.convertScaleAbs(photo * light + noise)


def _paper_in(photo: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return photo[MARGIN : MARGIN + shape[0], MARGIN : MARGIN + shape[1]]

"""Reads the start of each row on its own, in case it is a question's number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from recognition.books.crops import Crop
from recognition.pages.legibility import letters_in
from recognition.reader.runtime import Reader

WIDEST = 3.6  # Letter heights, like the other distances here.
LEAST_GAP = 0.12
_NUMBER = re.compile(r"[(Q#]?(\d\d?|100)[.):,;/'-]*")
_DIGITS = str.maketrans("lIi|/!oODZzSsbGgqBAT", "11111100022556699847")
_BRACKETS = tuple("1lIiJj7")  # What a closing bracket may be read as.


@dataclass(frozen=True)
class Head:
    end: int | None  # The column where the rest starts, or None if this is all of the row.
    gap: float
    text: str = ""

    @cached_property
    def numbers(self) -> list[int]:
        """All that it could be, likeliest first."""
        texts = [self.text, self.text[:-1]] if self.text.endswith(_BRACKETS) else [self.text]
        found = (_NUMBER.fullmatch(text) or _NUMBER.fullmatch(text.translate(_DIGITS)) for text in texts)
        return [int(each[1]) for each in found if each and int(each[1])]

    @cached_property
    def in_digits(self) -> bool:
        return bool(self.numbers) and any(map(str.isdigit, self.text))

    @property
    def is_stopped(self) -> bool:
        return len(self.text) <= 4 and self.text.endswith((".", ")", ":", ",", "-"))


def heads_of(crops: Sequence[Crop], size: float, reader: Reader) -> list[list[Head]]:
    """For each crop, what is read before each of its first wide gaps."""
    cuts = [_cuts(crop, size) for crop in crops]
    rings = sum(
        any(_inside_ring(_gray(crop, head)) is not None for head in own) for crop, own in zip(crops, cuts, strict=True)
    )
    circled = rings >= max(3, 0.3 * len(crops))  # Alone, a round letter could pass for a ring.

    def read(crop: Crop, head: Head) -> Head:
        gray = _gray(crop, head)
        inside = _inside_ring(gray) if circled else None
        [reading] = reader.read([gray if inside is None else inside])
        text = "".join(letter.char for letter in letters_in(reading)).replace(" ", "")
        return replace(head, text=text if inside is None else text + ")")

    heads = [[read(crop, head) for head in own[:1]] for crop, own in zip(crops, cuts, strict=True)]
    # The narrower gaps are worth reading only on a page with numbers, and where the widest left some doubt.
    if sum(head.in_digits for own in heads for head in own) > 0.12 * len(crops):
        for crop, own, found in zip(crops, cuts, heads, strict=True):
            if not any(head.in_digits and head.is_stopped for head in found):
                found += [read(crop, head) for head in own[1:]]
    return heads


def _cuts(crop: Crop, size: float) -> list[Head]:
    """Widest gap first."""
    reach = crop.box.left + WIDEST * size
    heads = [
        Head(int(after.left + blot.right) // 2, (after.left - blot.right) / size)
        for blot, after in pairwise(crop.before(int(reach + 6 * size)).blots(LEAST_GAP * size))
        # A full stop belongs with the number before it, but a minus sign stands well off.
        if blot.right <= reach and (after.bottom - after.top > 0.3 * size or after.left - blot.right > 0.7 * size)
    ]
    heads.sort(key=lambda head: -head.gap)
    widest = heads[0].gap if heads else 0
    whole = [Head(None, 0.6)] if crop.box.right <= reach and widest < 0.9 else []
    return sorted(whole + [head for head in heads[:2] if head.gap > 0.55 * widest], key=lambda head: -head.gap)


def _gray(crop: Crop, head: Head) -> np.ndarray:
    return (crop.before(head.end) if head.end else crop).for_reader


def _inside_ring(gray: np.ndarray) -> np.ndarray | None:
    """What is written in a circle, if that is all there is."""
    ink = (gray < 190).view(np.uint8)
    left, top, width, height = cv2.boundingRect(ink)
    if not 0.7 * height < width < 1.7 * height:
        return None
    window = np.s_[top : top + height, left : left + width]
    down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    radius, inked = np.hypot(down, across), ink[window] > 0
    inner, outer = radius < 0.76, radius > 1.08
    rim = inked & ~inner & ~outer
    sectors = np.unique((np.arctan2(down[rim], across[rim]) * 8 / np.pi + 8).astype(int) % 16)
    is_ring = len(sectors) >= 15 and inked[outer].sum() < 0.1 * rim.sum() < inked[inner].sum()
    return np.where(inner, gray[window], 255).astype(np.uint8) if is_ring else None

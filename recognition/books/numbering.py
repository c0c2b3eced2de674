"""Parts question numbers from answers. A digit is only a question's number where those around it count up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from recognition.books.crops import Crop
from recognition.books.line import Line, level
from recognition.reader.runtime import Reader

WIDEST = 3.4  # Letter heights, like the other distances here.
LEAST_GAP = 0.12
IN_STEP = 1.6
FARTHEST = 12  # From a number in the margin to its answer.
NEIGHBOURS = 4
_NUMBER = re.compile(r"[(Q#]?(\d\d?|100)[.):,;/'-]*")
_DIGITS = str.maketrans("lIi|/!oODZzSsbGgqBAT", "11111100022556699847")
_STUCK_TO_A_WORD = re.compile(r"(?:\(?(\d\d?))?[.):, ]*(?=[^\W\d]{2})")
_BRACKETS = "1lIiJj7"  # What a closing bracket may be read as.


@dataclass(frozen=True)
class Head:
    """The start of a crop, which may be a number."""

    end: int | None  # The column where the rest starts, or None if this is all of it.
    gap: float
    text: str

    @cached_property
    def numbers(self) -> list[int]:
        """All that it could be, likeliest first."""
        texts = [self.text, self.text[:-1]] if self.text.endswith(tuple(_BRACKETS)) else [self.text]
        found = (_NUMBER.fullmatch(text) or _NUMBER.fullmatch(text.translate(_DIGITS)) for text in texts)
        return [int(each[1]) for each in found if each and int(each[1])]

    @cached_property
    def in_digits(self) -> bool:
        return bool(self.numbers) and any(map(str.isdigit, self.text))

    @property
    def is_stopped(self) -> bool:
        return len(self.text) <= 4 and self.text.endswith((".", ")", ":", ",", "-"))


@dataclass(frozen=True)
class Item:
    label: Crop | None
    number: int | None
    answer: Crop | None
    in_a_list: bool  # The lines around it have numbers.


@dataclass(frozen=True)
class _Guess:
    head: Head
    number: int | None
    support: int  # How many neighbours carry the numbers that this one leads us to expect.

    @property
    def merit(self) -> float:
        head = self.head
        looks = bool(head.numbers) + head.in_digits + head.is_stopped
        return 0.6 * min(self.support, 3) + 0.6 * looks + 3 * min(head.gap, 1.2) - 2 * (len(head.text) > 4)


def items_in(crops: Sequence[Crop], size: float, reader: Reader) -> list[Item]:
    heads = _heads(crops, size, reader)
    stacks = [_stack(index, crops, size) for index in range(len(crops))]
    guesses = [_guess(own, [(rank, heads[at]) for rank, at in stack]) for own, stack in zip(heads, stacks, strict=True)]
    beside = [_beside(crop, crops, size) for crop in crops]
    # Numbers with nothing after them, such as a times table, are answers themselves.
    leads = [
        bool(guess and (guess.head.end or after is not None)) for guess, after in zip(guesses, beside, strict=True)
    ]

    items = []
    for index, (crop, guess) in enumerate(zip(crops, guesses, strict=True)):
        near = [index, *(at for _, at in stacks[index])]
        counting = [at for at in near if (each := guesses[at]) and each.support + each.head.is_stopped >= 2]
        in_a_list = len(counting) >= max(2, 0.35 * len(near)) and any(leads[at] for at in counting)
        if guess and _is_label(guess, in_a_list, crop, size):
            end = guess.head.end
            label, answer = (crop.before(end), crop.after(end)) if end else (crop, None)
            items.append(Item(label, guess.number, answer, in_a_list))
        else:
            items.append(Item(None, None, crop, in_a_list))
    return _joined(items, beside)


def without_label(line: Line, item: Item) -> Line:
    """Takes off whatever of its number a line in a list was read with, since no gap showed where to cut."""
    found = _STUCK_TO_A_WORD.match("".join(letter.char for letter in line.letters))
    if found and found[0] and not (item.label and found[1]):
        start = (line.letters[found.end() - 1].frame + line.letters[found.end()].frame) // 2 + 1
        reading, number = line.reading.part(start, len(line.places)), int(found[1]) if found[1] else line.number
        line = replace(line, reading=reading, places=line.places[start:], number=number)
    # Where the number is nowhere to be seen, it may have been read as letters.
    return replace(line, doubtful=True) if not (item.label or line.number) and " " not in line.text[4:] else line


def _guess(heads: list[Head], neighbours: list[tuple[int, list[Head]]]) -> _Guess | None:
    def support(number: int, head: Head) -> int:
        return max(
            sum(
                any(number + step * rank in other.numbers and (head.in_digits or other.in_digits) for other in others)
                for rank, others in neighbours
            )
            for step in (1, 2)  # Two columns may be numbered across.
        )

    guesses = [_Guess(head, None, 0) for head in heads if not head.in_digits]
    guesses += [_Guess(head, number, support(number, head)) for head in heads for number in head.numbers]
    return max(guesses, key=lambda guess: guess.merit, default=None)


def _is_label(guess: _Guess, in_a_list: bool, crop: Crop, size: float) -> bool:
    head = guess.head
    if not in_a_list:
        a_word_follows = head.end is not None and head.gap > 0.3 and crop.box.right - head.end > 2.5 * size
        return head.in_digits and head.is_stopped and a_word_follows
    short = len(head.text) <= 4 and not re.search("[a-z]{3}", head.text)
    return bool(guess.support) or head.in_digits or (short and (head.is_stopped or head.gap > 0.5))


def _heads(crops: Sequence[Crop], size: float, reader: Reader) -> list[list[Head]]:
    """For each crop, what is read before each of its first wide gaps."""
    cuts: list[tuple[int, int | None, float]] = []
    for index, crop in enumerate(crops):
        reach = crop.box.left + WIDEST * size
        blots = crop.before(int(reach + 6 * size)).blots(LEAST_GAP * size)
        gaps = [
            ((after.left - blot.right) / size, int(after.left + blot.right) // 2)
            for blot, after in pairwise(blots)
            # A full stop belongs with the number before it, but a minus sign stands well off.
            if blot.right <= reach and (after.bottom - after.top > 0.3 * size or after.left - blot.right > 0.7 * size)
        ]
        widest = max(gaps, default=(0, 0))[0]
        cuts += [(index, end, gap) for gap, end in sorted(gaps, reverse=True)[:2] if gap > 0.55 * widest]
        cuts += [(index, None, 0.6)] if crop.box.right <= reach and widest < 0.9 else []
    grays = [(crops[index].before(end) if end else crops[index]).for_reader for index, end, _ in cuts]
    insides = [_inside_ring(gray) for gray in grays]
    circled = sum(inside is not None for inside in insides) >= max(3, 0.3 * len(crops))
    readings = reader.read(
        [inside if circled and inside is not None else gray for gray, inside in zip(grays, insides, strict=True)]
    )
    heads: list[list[Head]] = [[] for _ in crops]
    for (index, end, gap), reading, inside in zip(cuts, readings, insides, strict=True):
        text = Line(crops[index].box, reading).text.replace(" ", "")
        heads[index].append(Head(end, gap, text + ")" * (circled and inside is not None)))
    return heads


def _inside_ring(gray: np.ndarray) -> np.ndarray | None:
    """What is written in a circle, if that is all there is."""
    ink = (gray < 190).view(np.uint8)
    left, top, width, height = cv2.boundingRect(ink)
    if not 0.7 * height < width < 1.7 * height:
        return None
    ink, ring = ink[top : top + height, left : left + width], np.zeros((2, height, width), np.uint8)
    for disc, share in zip(ring, (1.04, 0.76), strict=True):
        cv2.ellipse(disc, ((width / 2, height / 2), (share * width, share * height), 0), (1,), cv2.FILLED)
    rim = ink * (ring[0] - ring[1])
    ys, xs = np.nonzero(rim)
    sectors = np.unique((np.arctan2(ys / height - 0.5, xs / width - 0.5) * 8 / np.pi + 8).astype(int) % 16)
    is_ring = len(sectors) >= 15 and (ink > ring[0]).sum() < 0.1 * rim.sum() < (ink * ring[1]).sum()
    return np.where(ring[1], gray[top : top + height, left : left + width], 255).astype(np.uint8) if is_ring else None


def _stack(index: int, crops: Sequence[Crop], size: float) -> list[tuple[int, int]]:
    """The nearest crops that start in step with this one, each with how many places further down it is."""
    box = crops[index].box
    in_step = [
        at
        for at, crop in enumerate(crops)
        if abs(crop.box.left - box.left) < IN_STEP * size + 0.05 * abs(crop.box.top - box.top)
        and (at == index or not level(crop.box, box))
    ]
    in_step.sort(key=lambda at: crops[at].box.top + crops[at].box.bottom)
    own = in_step.index(index)
    return [(place - own, at) for place, at in enumerate(in_step) if 0 < abs(place - own) <= NEIGHBOURS]


def _beside(crop: Crop, crops: Sequence[Crop], size: float) -> int | None:
    """The next crop along the row."""
    box = crop.box
    after = {
        at: other.box.left + 3 * abs(other.box.top + other.box.bottom - box.top - box.bottom)
        for at, other in enumerate(crops)
        if -0.3 * size < other.box.left - box.right < FARTHEST * size
        and other is not crop
        and level(box.grown(0.2 * size), other.box)
    }
    return min(after, key=lambda at: after[at], default=None)


def _joined(items: list[Item], beside: list[int | None]) -> list[Item]:
    """Gives each number that stands alone, as in a margin, the writing next along its row."""
    joined = dict(enumerate(items))
    for index, (item, after) in enumerate(zip(items, beside, strict=True)):
        if item.answer is None and after is not None and after in joined and items[after].label is None:
            joined[index] = Item(item.label, item.number, joined.pop(after).answer, item.in_a_list)
    return list(joined.values())

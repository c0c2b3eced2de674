"""Parts question numbers from answers. A digit is only a question's number where those around it count up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from recognition.books.crops import Crop
from recognition.books.heads import Head, heads_of
from recognition.books.line import Line, on_one_row
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.reader.runtime import Reader

IN_STEP = 1.6  # Letter heights, like the other distances here.
FARTHEST = 12  # From a number in the margin to its answer.
NEIGHBOURS = 4
_STUCK_TO_A_WORD = re.compile(r"(?:\(?(\d\d?))?[.):, ]*(?=[^\W\d]{2})")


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
    def is_sure(self) -> bool:
        return self.support + self.head.in_digits + self.head.is_stopped >= 2 and self.number is not None

    @property
    def merit(self) -> float:
        head = self.head
        looks = bool(head.numbers) + head.in_digits + head.is_stopped
        return 0.6 * min(self.support, 3) + 0.6 * looks + 3 * min(head.gap, 1.2) - 2 * (len(head.text) > 4)


def items_in(crops: Sequence[Crop], marks: Marks, size: float, reader: Reader) -> list[Item]:
    heads = heads_of(crops, size, reader)
    boxes = [crop.box for crop in crops]
    # The second line of a sentence starts with a word, and takes no place in the count.
    may_count = [any(not re.search("[a-z]{3}", head.text.lower()) for head in own) for own in heads]
    stacks = [_stack(index, boxes, may_count, size) for index in range(len(crops))]
    guesses = [_guess(own, [(rank, heads[at]) for rank, at in stack]) for own, stack in zip(heads, stacks, strict=True)]
    beside = [_beside(crop, crops, size) for crop in crops]
    # Numbers with nothing after them, such as a times table, are answers themselves.
    leads = [
        bool(guess and (after is not None or _has_more(crop, guess.head, size)))
        for crop, guess, after in zip(crops, guesses, beside, strict=True)
    ]

    items = []
    for index, (crop, guess) in enumerate(zip(crops, guesses, strict=True)):
        near = [index, *(at for _, at in stacks[index])]
        counting = [at for at in near if (each := guesses[at]) and each.support + each.head.is_stopped >= 2]
        in_a_list = len(counting) >= max(2, 0.4 * len(near)) and 3 * sum(leads[at] for at in near) >= len(near)
        if guess and _is_label(guess, in_a_list, crop, size):
            end = guess.head.end
            # An answer much paler than its number was left out when the two were cleaned together.
            answer = crop.after(end or int(crop.box.right + 0.2 * size), marks, size)
            items.append(Item(crop.before(end) if end else crop, guess.number, answer, in_a_list))
        else:
            items.append(Item(None, None, crop, in_a_list))
    return _joined(items, crops, beside, [bool(guess and guess.is_sure) for guess in guesses])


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


def _has_more(crop: Crop, head: Head, size: float) -> bool:
    """Whether the head has a stop after it, or more than a further digit."""
    return head.is_stopped or (head.end is not None and (head.gap > 0.4 or crop.box.right - head.end > 1.6 * size))


def _is_label(guess: _Guess, in_a_list: bool, crop: Crop, size: float) -> bool:
    head = guess.head
    if not in_a_list:
        a_word_follows = head.end is not None and head.gap > 0.3 and crop.box.right - head.end > 2.5 * size
        return head.in_digits and head.is_stopped and a_word_follows
    short = len(head.text) <= 4 and not re.search("[a-z]{3}", head.text)
    return bool(guess.support) or head.in_digits or (short and (head.is_stopped or head.gap > 0.5))


def _stack(index: int, boxes: Sequence[Box], may_count: list[bool], size: float) -> list[tuple[int, int]]:
    """The nearest crops that start in step with this one, each with how many places further down it is."""
    box = boxes[index]
    in_step = [
        at
        for at, other in enumerate(boxes)
        if abs(other.left - box.left) < IN_STEP * size + 0.05 * abs(other.top - box.top)
        and (at == index or (may_count[at] and not on_one_row(other, box)))
    ]
    in_step.sort(key=lambda at: boxes[at].middle)
    own = in_step.index(index)
    return [(place - own, at) for place, at in enumerate(in_step) if 0 < abs(place - own) <= NEIGHBOURS]


def _beside(crop: Crop, crops: Sequence[Crop], size: float) -> int | None:
    """The next crop along the row."""
    box = crop.box
    after = {
        at: other.box.left + 6 * abs(other.box.middle - box.middle)
        for at, other in enumerate(crops)
        if -0.3 * size < other.box.left - box.right < FARTHEST * size
        and other is not crop
        and on_one_row(box.grown(0.2 * size), other.box)
    }
    return min(after, key=lambda at: after[at], default=None)


def _joined(items: list[Item], crops: Sequence[Crop], beside: list[int | None], sure: list[bool]) -> list[Item]:
    """Gives each number that stands alone, as in a margin, the writing next along its row."""
    joined = dict(enumerate(items))
    for index in sorted(joined, key=lambda at: crops[at].box.left):
        item, after = items[index], beside[index]
        if item.answer or index not in joined:
            continue
        if after is not None and after in joined and not (items[after].label and sure[after]):
            del joined[after]
            joined[index] = replace(item, answer=crops[after])
        elif not sure[index]:  # A short word can pass for a number, and would leave a blank.
            joined[index] = Item(None, None, item.label, item.in_a_list)
    return list(joined.values())

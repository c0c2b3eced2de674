"""Parts question numbers from answers. A digit is only a question's number where those around it count up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recognition.books.crops import Crop
from recognition.books.line import Line, level
from recognition.reader.runtime import Reader

WIDEST = 3.8  # Letter heights, like the other distances here.
LEAST_GAP = 0.15
IN_STEP = 1.6
_NUMBER = re.compile(r"(?:[(Q#]\s?)?(\d\s?\d?|100)\s?([.):,;/'-]*)")
_DIGITS = str.maketrans("lIi|/!oODZzSsbGgqBAT", "11111100022556699847")


@dataclass(frozen=True)
class Head:
    """The start of a crop, which may be a number."""

    end: int | None  # The column where the rest starts, or None if this is all of it.
    gap: float
    text: str

    @property
    def number(self) -> int | None:
        found = _NUMBER.fullmatch(self.text) or _NUMBER.fullmatch(self.text.translate(_DIGITS))
        return int(found[1].replace(" ", "")) or None if found else None

    @property
    def in_digits(self) -> bool:
        return bool(_NUMBER.fullmatch(self.text))

    @property
    def is_stopped(self) -> bool:
        return self.text.endswith((".", ")", ":", ",", "-"))


@dataclass(frozen=True)
class Item:
    label: Crop | None
    number: int | None
    answer: Crop | None
    doubtful: bool = False


def items_in(crops: Sequence[Crop], size: float, reader: Reader) -> list[Item]:
    heads = _heads(crops, size, reader)
    stacks = [_stack(index, crops, size) for index in range(len(crops))]

    def support(index: int, head: Head) -> int:
        """How many neighbours carry the number that this one leads us to expect."""
        return sum(
            any(
                head.number and other.number and other.number - head.number in (rank, 2 * rank)
                for other in heads[neighbour]
                if head.in_digits or other.in_digits
            )
            for rank, neighbour in stacks[index]
        )

    def merit(index: int, head: Head) -> float:
        looks = (head.number is not None) + head.in_digits + head.is_stopped * (len(head.text) <= 4)
        return min(support(index, head), 2) + 0.6 * looks + 2 * min(head.gap, 1.2) - (len(head.text) > 4)

    best = [max(own, key=lambda head: merit(index, head), default=None) for index, own in enumerate(heads)]
    counting = [bool(head and support(index, head)) for index, head in enumerate(best)]
    items = []
    for index, (crop, head) in enumerate(zip(crops, best, strict=True)):
        around = [counting[index], *(counting[neighbour] for _, neighbour in stacks[index])]
        in_a_list = sum(around) >= max(2, 0.55 * len(around))
        if head and _is_label(head, counting[index], in_a_list, crop, size):
            label, answer = (crop.before(head.end), crop.after(head.end)) if head.end else (crop, None)
            items.append(Item(label, head.number if counting[index] or head.in_digits else None, answer))
        else:
            items.append(Item(None, None, crop, doubtful=in_a_list and crop.box.right - crop.box.left < 12 * size))
    return _joined(items, size)


def _is_label(head: Head, counting: bool, in_a_list: bool, crop: Crop, size: float) -> bool:
    if not in_a_list:
        a_word_follows = head.end is not None and head.gap > 0.4 and crop.box.right - head.end > 3 * size
        return head.in_digits and head.is_stopped and a_word_follows
    short = len(head.text.replace(" ", "")) <= 4 and not re.search("[a-z]{3}", head.text)
    return counting or head.in_digits or (short and (head.is_stopped or head.gap > 0.6))


def _heads(crops: Sequence[Crop], size: float, reader: Reader) -> list[list[Head]]:
    """For each crop, what is read before each of its first wide gaps."""
    cuts: list[tuple[int, int | None, float]] = []
    for index, crop in enumerate(crops):
        reach = crop.box.left + WIDEST * size
        blots = (crop.before(int(reach + 6 * size)) if crop.box.right > reach + 6 * size else crop).blots(
            LEAST_GAP * size
        )
        gaps = [
            ((after.left - blot.right) / size, int(after.left))
            for blot, after in pairwise(blots)
            # A full stop belongs with the number before it.
            if blot.right <= reach and after.bottom - after.top > 0.4 * size
        ]
        widest = sorted(gaps, reverse=True)[:2]
        cuts += [(index, end - 1, gap) for gap, end in widest if gap > 0.45 * widest[0][0]]
        cuts += [(index, None, 0.7)] if crop.box.right <= reach else []
    readings = reader.read([(crops[index].before(end) if end else crops[index]).gray for index, end, _ in cuts])
    heads: list[list[Head]] = [[] for _ in crops]
    for (index, end, gap), reading in zip(cuts, readings, strict=True):
        heads[index].append(Head(end, gap, Line(crops[index].box, reading).text))
    return heads


def _stack(index: int, crops: Sequence[Crop], size: float) -> list[tuple[int, int]]:
    """The nearest crops that start in step with this one, each with how many places further down it is."""
    box = crops[index].box
    in_step = [at for at, crop in enumerate(crops) if abs(crop.box.left - box.left) < IN_STEP * size]
    in_step.sort(key=lambda at: crops[at].box.top + crops[at].box.bottom)
    own = in_step.index(index)
    return [(place - own, at) for place, at in enumerate(in_step) if 0 < abs(place - own) <= 3]


def _joined(items: list[Item], size: float) -> list[Item]:
    """Gives each number that stands alone, as in a margin, the writing next along its row."""
    joined = dict(enumerate(items))
    boxes = [crop.box for item in items if (crop := item.label or item.answer)]
    for index, item in enumerate(items):
        if item.answer is None:
            box = boxes[index]
            beside = [
                at for at, other in enumerate(boxes) if 0 <= other.left - box.right < 12 * size and level(box, other)
            ]
            nearest = min(beside, key=lambda at: boxes[at].left + 3 * abs(boxes[at].bottom - box.bottom), default=None)
            if nearest is not None and nearest in joined and items[nearest].label is None:
                joined[index] = Item(item.label, item.number, joined.pop(nearest).answer)
    return list(joined.values())

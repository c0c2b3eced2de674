"""A quick look at a reading: its likeliest letters, and how much it is like writing at all."""

import math
from operator import itemgetter
from typing import NamedTuple

from recognition.reader.reading import NOTHING, Reading

SURE = 0.9


class Letter(NamedTuple):
    char: str
    frame: int
    is_sure: bool = False


def letters_in(reading: Reading) -> list[Letter]:
    """The likeliest character of each frame, without blanks and repeats."""
    letters: list[Letter] = []
    last = NOTHING
    for frame, entries in enumerate(reading.frames()):
        char, probability = max(entries, key=itemgetter(1))
        if char not in (last, NOTHING):
            letters.append(Letter(char, frame, probability > SURE))
        last = char
    return letters


def clarity(reading: Reading) -> float:
    """The letters that were read beyond doubt, less those that were a guess."""
    doubt = sum(math.log(max(probability for _, probability in frame)) for frame in reading.frames())
    # Some letters look much the same upside down, or are what a stray stroke reads as.
    telling = [letter for letter in letters_in(reading) if letter.char.isalnum() and letter.char not in "lI1oO0"]
    return sum(letter.is_sure for letter in telling) + 1.5 * doubt

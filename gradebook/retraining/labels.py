"""From what a person verified to what the ink shows, character for character.

"Right" stores the key, and people type in lower case. Whatever the worksheet does not count was therefore never
verified, and a label takes it from the reading.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from recognition.pages.legibility import letters_in
from recognition.reader.ctc import probability_of
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rules import Rules, comparable, without_accents

NEW_LINE = "\n"


class Seen(NamedTuple):
    """A character that was read, with its accents."""

    char: str = ""
    is_sure: bool = False


def seen_in(reading: Reading) -> list[Seen]:
    seen: list[Seen] = []
    for letter in letters_in(reading):
        if not unicodedata.combining(letter.char):
            seen.append(Seen(letter.char, letter.is_sure))
        elif seen:
            seen[-1] = seen[-1]._replace(char=unicodedata.normalize("NFC", seen[-1].char + letter.char))
    return seen


def text_of(reading: Reading) -> str:
    return _spaced("".join(each.char for each in seen_in(reading)))


def labels_for(verified: str, lines: Sequence[Reading], rules: Rules, typed: bool) -> list[str]:
    """One for each line, or none if it is unclear where the lines part. Unless `typed`, `verified` is a key."""
    rules = replace(rules, forgive_reversals=False) if typed else rules
    seen = [each for line in lines for each in (Seen(NEW_LINE, True), *seen_in(line))][1:]
    columns = _aligned(verified, seen)
    label = [said for said, _ in columns]
    wanted = comparable(verified, rules)
    in_capitals = sum(each.char.isupper() for each in seen) > max(len(verified) / 2, 1)
    for at, (said, read) in enumerate(columns):
        for char in _choices(said, read, typed, in_capitals):
            trial = "".join([*label[:at], char, *label[at + 1 :]])
            if comparable(trial.replace(CROSSED_OUT, ""), rules) == wanted:
                label[at] = char
                break
    labels = [_spaced(line) for line in "".join(label).split(NEW_LINE)]
    return labels if len(labels) == len(lines) and all(labels) else []


def _choices(said: str, read: Seen, typed: bool, in_capitals: bool) -> list[str]:
    """What the ink may have in place of `said`, likeliest first."""
    if said == read.char:
        return []
    if not said:
        return [read.char] if read.is_sure or read.char == CROSSED_OUT else []
    if typed and said != " " and not (said.isalpha() and said == _plain(said)):
        return []  # Nobody types a capital, an accent or a comma without seeing it.
    recased = said.upper() if in_capitals else said.lower() if read.char.islower() else said
    return [read.char, recased]


def _aligned(verified: str, seen: Sequence[Seen]) -> list[tuple[str, Seen]]:
    blocks = Levenshtein.opcodes([*map(_plain, verified)], [_plain(each.char) for each in seen])
    return [
        (said or "", read or Seen())
        for block in blocks
        for said, read in zip_longest(
            verified[block.src_start : block.src_end], seen[block.dest_start : block.dest_end]
        )
    ]


def _plain(char: str) -> str:
    return " " if char == NEW_LINE else without_accents(char).lower()


def _spaced(text: str) -> str:
    return " ".join(text.split())


def doubt_of(label: str, reading: Reading) -> float:
    """How much likelier the reader found its own reading than the label, in nats."""
    frames = [dict(frame) for frame in reading.frames()]
    own, given = (probability_of(unicodedata.normalize("NFD", text), frames) for text in (text_of(reading), label))
    return max(math.log(max(own, 1e-99) / max(given, 1e-99)), 0.0)

"""What is found in one word, and the slips that look the same in every language."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import Levenshtein

from gradebook.spelling.edits import REVERSALS, Edit, Kind, bare
from gradebook.spelling.patterns import rewrites

_DIAERESIS = "\u0308"


class Slip(NamedTuple):
    pattern: str
    positions: tuple[int, ...]


@dataclass(frozen=True)
class Account:
    """How far a misspelling can be explained."""

    slips: list[Slip]
    unexplained: int
    """Changes that fit no pattern."""
    strangeness: float
    """About how many letters would have to change for it to sound like the word."""


def span(start: int, end: int) -> tuple[int, ...]:
    return tuple(range(start, end))


def matches(expression: str | re.Pattern[str], word: str) -> Iterator[tuple[int, ...]]:
    return (span(*match.span()) for match in re.finditer(expression, word))


def mark_patterns(expected: str, written: str, language: str) -> Iterator[str]:
    """What is wrong with the marks on a letter that is otherwise right."""
    differing = set(unicodedata.normalize("NFD", expected)[1:]) ^ set(unicodedata.normalize("NFD", written)[1:])
    if language == "pinyin" and _DIAERESIS in differing:
        differing.remove(_DIAERESIS)
        yield "u-umlaut"
    if differing:
        yield "tone" if language == "pinyin" else "accent"


def slips_of_the_pen(changes: list[Edit], language: str) -> Iterator[Slip]:
    """Swapped neighbours, mirrored letters and wrong marks."""
    replaced = {edit.position: edit for edit in changes if edit.kind == Kind.SUBSTITUTION}
    for position in list(replaced):
        if not (edit := replaced.pop(position, None)):
            continue
        following = replaced.get(position + 1)
        if bare(edit.expected) == bare(edit.written):
            yield from (Slip(id, (position,)) for id in mark_patterns(edit.expected, edit.written, language))
        elif following and (following.written, following.expected) == (edit.expected, edit.written):
            del replaced[position + 1]
            yield Slip("transposition", (position, position + 1))
        elif {edit.expected, edit.written} in REVERSALS:
            yield Slip("reversal", (position,))


def account_by_rewrites(word: str, written: str, changes: list[Edit], language: str) -> Account:
    """For a language whose spelling is regular enough to be written down as rewrites.

    A rewrite explains an error if making it in the key leaves just that many fewer edits to make.
    """
    candidates = []
    for rewrite in rewrites(language):
        for match in rewrite.spot.finditer(word):
            for instead in map(match.expand, rewrite.instead):
                size = Levenshtein.distance(match[0], instead)
                rewritten = word[: match.start()] + instead + word[match.end() :]
                if size and Levenshtein.distance(rewritten, written) == len(changes) - size:
                    candidates.append((size, Slip(rewrite.pattern, span(*match.span()))))
    candidates += [(len(slip.positions), slip) for slip in slips_of_the_pen(changes, language)]
    slips: list[Slip] = []
    taken: set[int] = set()
    left = len(changes)
    for size, slip in sorted(candidates, key=lambda candidate: -candidate[0]):
        if size <= left and taken.isdisjoint(slip.positions):
            slips.append(slip)
            taken.update(slip.positions)
            left -= size
        elif language == "pinyin" and slip.pattern == "tone":  # One vowel can lose both its dots and its tone.
            slips.append(slip)
    return Account(slips, left, left + (len(changes) - left) / 2)


def spots_by_rewrites(word: str, language: str) -> Iterator[Slip]:
    for rewrite in rewrites(language):
        if rewrite.offered:
            yield from (Slip(rewrite.pattern, positions) for positions in matches(rewrite.spot, word))

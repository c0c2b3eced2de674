"""Which letters go wrong: within each word, and what is written in place of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gradebook.insights.evidence import Miss, Script
from gradebook.insights.rates import Rate
from gradebook.spelling.diagnosis import NO_ATTEMPT, diagnose
from gradebook.spelling.edits import REVERSALS, Edit, bare, edits, letters

_NONE = frozenset[int]()


class Comparison(NamedTuple):
    edits: tuple[Edit, ...]
    skipped: frozenset[int]
    """Positions in the key that the child made no attempt at, and that are therefore neither right nor wrong."""
    length: int

    @property
    def wrong(self) -> set[int]:
        """Positions in the key. An extra letter counts against the letter that it follows, or else the first."""
        return {edit.position if edit.expected else max(edit.position - 1, 0) for edit in self.edits} - self.skipped


@dataclass(frozen=True)
class WordLetters:
    key: str
    rates: list[tuple[str, Rate]]
    """One for each letter."""
    misspellings: list[tuple[str, int]]
    """The commonest first."""


@dataclass(frozen=True)
class Confusions:
    counts: Counter[tuple[str, str]]
    """By expected and written letter, with "" for a gap."""
    chances: Counter[str]
    """How often each letter was called for. Every answer is one chance of an extra letter, under ""."""

    def rate(self, expected: str, written: str) -> Rate:
        return Rate(self.counts[expected, written], self.chances[expected])


def compare(miss: Miss, script: Script) -> Comparison:
    return _compare(miss.key, miss.letters, miss.patterns, script.language, script.variety, script.forgive_reversals)


@lru_cache(maxsize=8192)  # About a class's different misspellings in a year.
def _compare(
    key: str, written: str, patterns: tuple[str, ...], language: str, variety: str, forgive_reversals: bool
) -> Comparison:
    length, skipped = len(letters(key)), _NONE
    if " " in key or " " in written:
        diagnosis = diagnose(key, written, language, variety)
        found = diagnosis.letter_edits
        untried = (each for each in diagnosis.findings if each.pattern in NO_ATTEMPT or each.pattern == "word-order")
        skipped = frozenset(position for finding in untried for position in finding.positions)
    elif NO_ATTEMPT.isdisjoint(patterns):
        # A single word's stored patterns give the same edits as `diagnose` would, without sounding it out again.
        found = edits(key, written)
    else:
        found, skipped = [], frozenset(range(length))
    if forgive_reversals:
        found = [edit for edit in found if {bare(edit.expected), bare(edit.written)} not in REVERSALS]
    return Comparison(tuple(found), skipped, length)


def word_letters(written: Iterable[Script]) -> list[WordLetters]:
    """Each word that was answered, the most often misspelt first."""
    answered = Counter[str]()
    errors, skipped = defaultdict[str, Counter[int]](Counter), defaultdict[str, Counter[int]](Counter)
    misspellings = defaultdict[str, Counter[str]](Counter)
    for script in written:
        answered.update(script.all_keys())
        for miss in script.misses:
            comparison = compare(miss, script)
            errors[miss.key].update(comparison.wrong)
            skipped[miss.key].update(comparison.skipped)
            if comparison.edits:
                misspellings[miss.key][miss.letters] += 1
    return [
        WordLetters(
            key,
            [(each, Rate(errors[key][at], answered[key] - skipped[key][at])) for at, each in enumerate(letters(key))],
            misspellings[key].most_common(),
        )
        for key in sorted(answered, key=lambda key: (-misspellings[key].total(), key))
    ]


def confusions(written: Iterable[Script]) -> Confusions:
    """Counts letters, so a word with two d's for two b's adds two."""
    answered, chances = Counter[str](), Counter[str]()
    slips: list[Edit] = []
    for script in written:
        answered.update(script.all_keys())
        for miss in script.misses:
            comparison = compare(miss, script)
            slips += comparison.edits
            if len(comparison.skipped) == comparison.length:
                answered[miss.key] -= 1
            elif comparison.skipped:
                chances.subtract(each for at, each in enumerate(letters(miss.key)) if at in comparison.skipped)
    for key, times in answered.items():
        for letter in ["", *letters(key)]:
            chances[letter] += times
    return Confusions(Counter((edit.expected, edit.written) for edit in slips), chances)

"""Which letters go wrong: within each word, and what is written in place of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gradebook.insights.evidence import Attempt, Script
from gradebook.insights.rates import Rate
from gradebook.spelling.diagnosis import NO_ATTEMPT, diagnose
from gradebook.spelling.edits import Edit, bare, edits, letters

_REVERSED = ({"b", "d"}, {"p", "q"})


class Comparison(NamedTuple):
    edits: list[Edit]
    tried: dict[int, str]
    """The key's letters by position, less those of words that the child made no attempt at."""

    @property
    def wrong_positions(self) -> set[int]:
        """An extra letter counts against the letter that it follows, or else the word's first."""
        return {
            edit.position - 1 if not edit.expected and edit.position - 1 in self.tried else edit.position
            for edit in self.edits
        }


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


def compare(attempt: Attempt, script: Script) -> Comparison:
    tried = dict(enumerate(letters(attempt.key)))
    if attempt.letters == attempt.key:
        return Comparison([], tried)
    if " " in attempt.key or " " in attempt.letters:
        diagnosis = diagnose(attempt.key, attempt.letters, script.language, script.variety)
        found = diagnosis.letter_edits
        for finding in diagnosis.findings:
            if finding.pattern in NO_ATTEMPT or finding.pattern == "word-order":
                for position in finding.positions:
                    tried.pop(position, None)
    elif NO_ATTEMPT.isdisjoint(attempt.patterns):
        # A single word's stored patterns give the same edits as `diagnose` would, without sounding it out again.
        found = edits(attempt.key, attempt.letters)
    else:
        return Comparison([], {})
    if script.forgive_reversals:
        found = [edit for edit in found if {bare(edit.expected), bare(edit.written)} not in _REVERSED]
    return Comparison(found, tried)


def word_letters(written: Iterable[Script]) -> list[WordLetters]:
    """Each word that was answered, the most often misspelt first."""
    errors: dict[str, Counter[int]] = defaultdict(Counter)
    chances: dict[str, Counter[int]] = defaultdict(Counter)
    misspellings: dict[str, Counter[str]] = defaultdict(Counter)
    for script in written:
        for attempt in script.attempts():
            comparison = compare(attempt, script)
            chances[attempt.key].update(comparison.tried.keys())
            if comparison.edits:
                errors[attempt.key].update(comparison.wrong_positions & comparison.tried.keys())
                misspellings[attempt.key][attempt.letters] += 1
    return [
        WordLetters(
            key,
            [(letter, Rate(errors[key][at], chances[key][at])) for at, letter in enumerate(letters(key))],
            misspellings[key].most_common(),
        )
        for key in sorted(chances, key=lambda key: (-misspellings[key].total(), key))
    ]


def confusions(written: Iterable[Script]) -> Confusions:
    """Counts letters, so a word with two d's for two b's adds two."""
    found, right = Confusions(Counter(), Counter()), Counter[str]()
    tried: list[str] = []
    for script in written:
        right.update(script.right.values())
        for miss in script.misses:
            comparison = compare(miss, script)
            if comparison.tried:
                tried += ["", *comparison.tried.values()]
            for edit in comparison.edits:
                found.counts[edit.expected, edit.written] += 1
    found.chances.update(tried)
    for key, times in right.items():
        for letter in ["", *letters(key)]:
            found.chances[letter] += times
    return found

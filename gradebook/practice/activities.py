"""Draws on the word bank for one sheet: fresh words, a sort, contrast pairs and choices between homophones."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import itemgetter
from random import Random
from statistics import median_high
from typing import TypeVar

from gradebook.practice import bank
from gradebook.practice.bank import Family, Pair
from gradebook.practice.plans import PlannedWord, Reason
from gradebook.spelling.diagnosis import opportunities, tricky_letters
from gradebook.spelling.edits import VOWELS, Edit, Kind, bare, edits
from gradebook.spelling.patterns import catalogue
from gradebook.spelling.words import homophones_of
from worksheets.paper.practice_content import MOST_PAIRS, WORDS_A_COLUMN, Choice, Sort

MOST_COLUMNS = 3
HEAD_START = 3

T = TypeVar("T")


def missed_places(changes: Sequence[Edit]) -> tuple[int, ...]:
    """An extra letter has no place of its own, so where that is all, it is the letter that it was put after."""
    missed = {edit.position for edit in changes if edit.kind != Kind.INSERTION}
    return tuple(sorted(missed or {max(edit.position - 1, 0) for edit in changes}))


@dataclass(frozen=True)
class Source:
    """The word bank, as one class uses it."""

    language: str
    variety: str
    tested: Collection[str]
    """In lower case, the words that the class has been set. They are not fresh."""
    random: Random

    def families(self, pattern: str) -> Sequence[Family]:
        return bank.families(self.language, self.variety).get(pattern, ())

    def level_of(self, words: Iterable[str]) -> int:
        """A word that the bank lacks is judged by its length."""
        known = bank.levels(self.language)
        return median_high([known.get(word) or 1 + (len(word) > 5) + (len(word) > 7) for word in words] or [1])

    def pattern_in(self, word: str) -> str:
        """The most telling pattern that the word has, among those that the bank can teach."""
        offered = opportunities(word.lower(), self.language, self.variety) - {"reversal", "transposition"}
        return next((id for id in catalogue(self.language) if id in offered and self.families(id)), "")

    def tricky(self, word: str, pattern: str) -> tuple[int, ...]:
        """Where no error shows the hard part: what sets it apart from a homophone, the pattern's letters, or vowels."""
        alike = sorted(homophones_of(word.lower(), self.language, self.variety)) if pattern == "homophone" else []
        candidates = [missed_places(edits(word.lower(), other)) for other in alike]
        candidates += [tricky_letters(word, each, self.language) for each in (pattern, self.pattern_in(word))]
        vowels = tuple(at for at, letter in enumerate(word) if bare(letter) in VOWELS)[: len(word) // 2]
        return next((spots for spots in candidates if 0 < len(spots) <= (len(word) + 1) // 2), vowels)

    def near(self, pattern: str, words: Sequence[PlannedWord], slips: Sequence[Pair] = ()) -> list[Family]:
        """The pattern's families that have these words' tricky letters, then those with the letters written instead."""
        families = self.families(pattern)
        own = [each for word in words for each in families if set(each.letters_in(word.text)) & set(word.tricky)]
        rivals = [each for _, written in slips for each in families if each.label.removeprefix("-") == written]
        return list(dict.fromkeys(own + rivals))

    def fresh(
        self, pattern: str, level: int, near: Sequence[Family], taken: Iterable[str], reason: Reason
    ) -> Iterator[PlannedWord]:
        """The best first. The families take turns, and the `near` ones have a head start."""
        used = {word.lower() for word in taken}
        ranked = sorted(
            (
                ((*rank, turn + HEAD_START * (family not in near)), word, family)
                for family in self._near_first(pattern, near)
                for turn, (word, rank) in enumerate(self._of(family, level, used).items())
            ),
            key=itemgetter(0),
        )
        for _, word, family in ranked:
            if word.lower() not in used:
                used.add(word.lower())
                yield PlannedWord(word, family.letters_in(word) or self.tricky(word, pattern), reason.value)

    def sort(self, pattern: str, level: int, near: Sequence[Family], taken: Iterable[str]) -> Sort:
        """Each word belongs under exactly one of the labels."""
        used = {word.lower() for word in taken}
        sortable = [family for family in self._near_first(pattern, near) if family.label != bank.UNSORTED]
        for chosen in (sortable[: 2 if len(near) == 2 else MOST_COLUMNS], *combinations(sortable, 2)):
            columns = [
                [word for word in self._of(family, level, used) if sum(bool(f.letters_in(word)) for f in chosen) == 1]
                for family in chosen
            ]
            if len(columns) > 1 and all(len(column) >= WORDS_A_COLUMN for column in columns):
                words = [word for column in columns for word in column[:WORDS_A_COLUMN]]
                return Sort([family.label for family in chosen], self._shuffled(words))
        return Sort()

    def pairs(self, pattern: str, slips: Sequence[Pair]) -> list[Pair]:
        """Those for the very letters that were mixed up, then the pattern's own."""
        own = bank.pattern_pairs(self.language).get(pattern, ())
        exact = [
            pair
            for expected, written in slips
            for pair in self._shuffled(bank.contrast_pairs(expected, written, self.language))
            if (expected and written) or pair in own or pair[::-1] in own
        ]
        return list({frozenset(pair): pair for pair in [*exact, *self._shuffled(own)]}.values())[:MOST_PAIRS]

    def choices(self, words: Sequence[PlannedWord]) -> list[Choice]:
        """A sentence for each homophone among the words, and for the words that sound like it."""
        sentences = bank.sentences(self.language)
        found: dict[str, Choice] = {}
        for word in (each.text.lower() for each in words):
            alike = [
                each for each in (word, *sorted(homophones_of(word, self.language, self.variety))) if each in sentences
            ]
            if word in alike and len(alike) > 1:
                options = sorted(re.findall(r"\[(.+)]", sentences[each])[0] for each in alike[:3])
                found |= {each: Choice(re.sub(r"\[.+]", "___", sentences[each]), options) for each in alike[:2]}
        return self._shuffled(list(found.values())[:MOST_PAIRS])

    def _near_first(self, pattern: str, near: Sequence[Family]) -> list[Family]:
        return list(dict.fromkeys([*near, *self._shuffled(self.families(pattern))]))

    def _of(self, family: Family, level: int, used: Collection[str]) -> dict[str, tuple[bool, int]]:
        """Its words with their ranks, in order: untested before tested, then the nearest to the level."""
        lowest = bank.levels(self.language)
        ranks = {
            word: (word.lower() in self.tested, abs(lowest.get(word, at) - level))
            for at, words in enumerate(family.by_level, 1)
            for word in self._shuffled(words)
            if word.lower() not in used
        }
        return dict(sorted(ranks.items(), key=itemgetter(1)))

    def _shuffled(self, items: Sequence[T]) -> list[T]:
        return self.random.sample(items, len(items))

"""Draws on the word bank for one sheet: fresh words, a sort, contrast pairs and choices between homophones."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import median_high
from typing import TypeVar

from gradebook.practice import bank
from gradebook.practice.bank import Family, Pair
from gradebook.practice.plans import PlannedWord, Reason
from gradebook.spelling.diagnosis import opportunities, tricky_letters
from gradebook.spelling.edits import VOWELS, bare
from gradebook.spelling.patterns import catalogue
from gradebook.spelling.words import homophones_of
from worksheets.paper.practice_content import MOST_PAIRS, WORDS_A_COLUMN, Choice, Sort

MOST_COLUMNS = 3

T = TypeVar("T")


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
        """Where no error shows the hard part: the pattern's letters, or failing that the vowels."""
        for each in (pattern, self.pattern_in(word)):
            spots = tricky_letters(word, each, self.language)
            if 0 < len(spots) <= (len(word) + 1) // 2:
                return spots
        return tuple(at for at, letter in enumerate(word) if bare(letter) in VOWELS)[: len(word) // 2]

    def nearest_first(self, pattern: str, words: Sequence[PlannedWord]) -> list[Family]:
        """The pattern's families, starting with those whose letters are the tricky ones in these words."""

        def nearness(family: Family) -> int:
            return sum(bool(set(family.letters_in(word.text)) & set(word.tricky)) for word in words)

        return sorted(self._shuffled(self.families(pattern)), key=nearness, reverse=True)

    def fresh(self, pattern: str, level: int, beside: Sequence[PlannedWord], reason: Reason) -> list[PlannedWord]:
        """One word that is not among `beside`, or none if the bank has run out."""
        taken = {word.text.lower() for word in beside}
        found = [
            (word, family) for family in self.nearest_first(pattern, beside) for word in self._of(family, level, taken)
        ]
        if not found:
            return []
        word, family = min(found, key=lambda each: each[0].lower() in self.tested)
        return [PlannedWord(word, family.letters_in(word) or self.tricky(word, pattern), reason.value)]

    def sort(self, pattern: str, level: int, beside: Sequence[PlannedWord]) -> Sort:
        """Each word belongs under exactly one of the labels."""
        sortable = [family for family in self.nearest_first(pattern, beside) if family.label != bank.UNSORTED]
        chosen, taken = sortable[:MOST_COLUMNS], {word.text.lower() for word in beside}
        columns = {}
        for family in chosen:
            own = [
                word for word in self._of(family, level, taken) if sum(bool(f.letters_in(word)) for f in chosen) == 1
            ]
            if len(own) >= WORDS_A_COLUMN:
                columns[family.label] = own[:WORDS_A_COLUMN]
        words = self._shuffled([word for column in columns.values() for word in column])
        return Sort(sorted(columns), words) if len(columns) > 1 else Sort()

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
        sentences, found = bank.sentences(self.language), {}
        for word in (each.text.lower() for each in words):
            alike = [
                each for each in (word, *sorted(homophones_of(word, self.language, self.variety))) if each in sentences
            ]
            if word in alike and len(alike) > 1:
                options = sorted(re.findall(r"\[(.+)]", sentences[each])[0] for each in alike[:3])
                found |= {each: Choice(re.sub(r"\[.+]", "___", sentences[each]), options) for each in alike[:2]}
        return self._shuffled(list(found.values())[:MOST_PAIRS])

    def _of(self, family: Family, level: int, taken: Collection[str]) -> list[str]:
        """The nearest to the level first, easier before harder, and fresh before tested."""
        ranks = {
            word: (word.lower() in self.tested, abs(at - level + 0.1), self.random.random())
            for at, words in enumerate(family.by_level, 1)
            for word in words
            if word.lower() not in taken
        }
        return sorted(ranks, key=ranks.__getitem__)

    def _shuffled(self, items: Sequence[T]) -> list[T]:
        return self.random.sample(items, len(items))

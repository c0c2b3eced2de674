"""The word bank: words by pattern, spelling and level, with contrast pairs and sentences for homophones."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from gradebook.spelling.edits import shared_ends
from gradebook.spelling.english.lexicon import respelt

DATA = files(__package__) / "data"
LEVELS = (1, 2, 3)
UNSORTED = "words"

Pair = tuple[str, str]


@dataclass(frozen=True)
class Family:
    """The words that spell a pattern in one way. Its label is those letters: kn, -ed (at the end) or a–e (split)."""

    label: str
    by_level: tuple[tuple[str, ...], ...]

    def letters_in(self, word: str) -> tuple[int, ...]:
        """Where the word has this family's letters, if it does."""
        parts = self.label.removeprefix("-").split("–")
        spot = "[^aeiou]".join(f"((?:{re.escape(part)})+)" for part in parts) + "$" * self.label.startswith("-")
        found = None if self.label == UNSORTED else re.search(spot, word.lower())
        return tuple(at for group in range(len(parts)) for at in range(*found.span(group + 1))) if found else ()


@cache
def families(language: str, variety: str = "british") -> Mapping[str, tuple[Family, ...]]:
    """By pattern."""
    return {
        pattern: tuple(
            Family(label, tuple(tuple(spelt(word, language, variety) for word in line.split()) for line in lines))
            for label, lines in table.items()
            if label != "pairs"
        )
        for pattern, table in _tables(language).items()
    }


@cache
def levels(language: str) -> Mapping[str, int]:
    """Every word in the bank, with the lowest level at which it is listed."""
    listed = [family for group in families(language).values() for family in group]
    return {word: level for level in reversed(LEVELS) for family in listed for word in family.by_level[level - 1]}


@cache
def pattern_pairs(language: str) -> Mapping[str, tuple[Pair, ...]]:
    """By pattern, words that differ in one place and sound different."""
    return {
        pattern: tuple(_pair(item) for line in table.get("pairs", ()) for item in line.split())
        for pattern, table in _tables(language).items()
    }


def contrast_pairs(expected: str, written: str, language: str = "en") -> list[Pair]:
    """Such as bat/pat for b and p, the word with the expected letters first. Either may be "", as for hope/hop."""
    listed = dict.fromkeys(pair for pairs in pattern_pairs(language).values() for pair in pairs)
    both_ways = [way for one, other in listed for way in ((one, other), (other, one))]
    return [pair for pair in both_ways if difference(*pair) == (expected.lower(), written.lower())]


@cache
def difference(one: str, other: str) -> Pair:
    """The letters in which two words differ. A doubled letter is given whole: nn and n for dinner and diner."""
    one, other = one.lower(), other.lower()
    start, end = shared_ends(one, other)
    first, second = one[start : len(one) - end], other[start : len(other) - end]
    before = one[start - 1 : start]
    return (before + first, before + second) if before == first + second else (first, second)


@cache
def sentences(language: str) -> Mapping[str, str]:
    """For each homophone, in lower case, a sentence that has it in [brackets] and shows which word is meant."""
    path = DATA / f"sentences-{language}.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    found = (sentence.strip() for line in lines if not line.startswith("#") for sentence in line.split("|"))
    return {sentence[sentence.index("[") + 1 : sentence.index("]")].lower(): sentence for sentence in found}


@cache
def _tables(language: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((DATA / f"words-{language}.toml").read_text(encoding="utf-8"))


def spelt(entry: str, language: str, variety: str) -> str:
    word = entry.replace("_", " ")
    return respelt(word, variety) if (language, variety) == ("en", "american") else word


def _pair(item: str) -> Pair:
    one, other = item.split("/")
    return one, other

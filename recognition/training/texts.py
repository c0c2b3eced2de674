"""What synthetic ink says. So much of it is no real word that a network can't lean on a vocabulary."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from pyarrow import ArrowException, parquet

from recognition.plaintext import decode
from recognition.reader.rules import tidy
from recognition.reader.slips import MIXED_UP
from recognition.training.recipe import TrainingFailed

T = TypeVar("T")

_MISSPELT, _SOUP, _NUMBERS = 0.33, 0.04, 0.05
_AROUND = ["{}.", "{}.", "{},", "{},", "{}?", "{}!", "{}:", "{};", "{}-", "({})", '"{}"', "{}'s", "{} &"]
_SUMS = ["{}"] * 9 + [
    "{}.{}",
    "{}.{}",
    "{},{}",
    "{}/{}",
    "{}/{}",
    "{}:{}",
    "{}+{}",
    "{}-{}",
    "{}={}",
    "-{}",
    "{}%",
    "{}.",
]


def pick(options: Sequence[T], rng: np.random.Generator) -> T:
    return options[int(rng.integers(len(options)))]


def load_words(path: Path) -> list[str]:
    """From one word a line, or Parquet with `word` and `language`, commonest first.

    Common words come repeated, and those of a language with a longer list more so.
    """
    try:
        if path.suffix.lower() == ".parquet":
            rows = parquet.read_table(path).to_pylist()
        else:
            rows = [{"word": line} for line in decode(path.read_bytes()).splitlines()]
        listed = [(row.get("language"), word) for row in rows if (word := tidy(row["word"] or ""))]
    except (OSError, ArrowException, KeyError, ValueError) as error:
        raise TrainingFailed(f"{path} is not a list of words: {error}") from error
    if not listed:
        raise TrainingFailed(f"{path} has no words in it.")
    sizes, ranks = Counter(language for language, _ in listed), Counter[str | None]()
    words = []
    for language, word in listed:
        ranks[language] += 1
        words += [word] * math.ceil((50 + sizes[language] / 50) / math.sqrt(ranks[language] + 20))
    return words


class Texts:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def line(self, most_words: int, rng: np.random.Generator) -> str:
        count = 1 if rng.random() < 0.88 else rng.integers(1, most_words + 1)
        return " ".join(self._dressed(self._word(rng), rng) for _ in range(count))

    def misspell(self, word: str, rng: np.random.Generator) -> str:
        """One slip: a letter left out, added, doubled, swapped with the next, or changed, mostly for one like it."""
        at = rng.integers(len(word))
        before, letter, after = word[:at], word[at], word[at + 1 :]
        plain = unicodedata.normalize("NFD", letter)[0]
        alike = pick("".join(group for group in MIXED_UP if plain in group) or plain, rng)
        slips = [after, after, after, alike + after, alike + after, alike + after, 2 * letter + after]
        slips += [letter + pick("aeeiou", rng) + after, after[:1] + letter + after[1:]]
        slips += [pick(pick(self._words, rng), rng) + after]
        return tidy(before + pick(slips, rng)) or word

    def _word(self, rng: np.random.Generator) -> str:
        kind, word = rng.random(), pick(self._words, rng)
        if kind < _NUMBERS:
            return pick(_SUMS, rng).format(*rng.integers(10 ** rng.integers(1, 5, 2)))
        if kind < _NUMBERS + _SOUP:
            letters = sorted(set("".join(pick(self._words, rng) for _ in range(20))) - {" "})  # Rare ones get a turn.
            return "".join(pick(letters, rng) for _ in range(rng.integers(1, 8)))
        while rng.random() < _MISSPELT:
            word = self.misspell(word, rng)
        return word

    @staticmethod
    def _dressed(word: str, rng: np.random.Generator) -> str:
        case = rng.random()
        if case < 0.14:
            word = word.capitalize()
        elif case < 0.19:
            word = word.upper()
        elif case < 0.24:  # Young children keep a few capitals in the middle of words.
            word = "".join(letter.upper() if rng.random() < 0.2 else letter for letter in word)
        return pick(_AROUND, rng).format(word) if rng.random() < 0.07 else word

"""Cuts an English word into graphemes: the letters that spell each of its sounds."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from gradebook.spelling.english.lexicon import SCHWA, pronunciations
from gradebook.spelling.patterns import data_text

_Sounds = tuple[str, ...]
_VOWEL_SOUNDS = frozenset("AEIOU" + SCHWA)


class Grapheme(NamedTuple):
    start: int
    letters: str
    sound: str
    """ARPAbet without stress, such as "EY" or "K S". A silent letter has none."""

    @property
    def end(self) -> int:
        return self.start + len(self.letters)

    @property
    def is_vowel(self) -> bool:
        return not _VOWEL_SOUNDS.isdisjoint(self.sound)

    @property
    def is_written_vowel(self) -> bool:
        """The silent e of "make" is one. The l of "table", which carries a vowel sound, is not."""
        return self.letters[0] not in "lmn" if self.is_vowel else not self.sound and self.letters in "aeiou"


@dataclass(frozen=True)
class Alphabet:
    usual: dict[str, frozenset[str]]
    """Each sound's spellings that children are taught."""
    costs: dict[str, list[tuple[_Sounds, float]]]
    """Each spelling's sounds, cheapest where likeliest."""
    guesses: list[tuple[re.Pattern[str], str]]


@cache
def alphabet() -> Alphabet:
    tables = tomllib.loads(data_text("english-sounds.toml"))
    usual = {}
    costs: dict[str, list[tuple[_Sounds, float]]] = {}
    for sound, spellings in tables["spellings"].items():
        taught, _, rare = spellings.partition("|")
        usual[sound] = frozenset(taught.split())
        for group, cost in ((taught, 1.0), (rare, 2.2)):
            for spelling in group.split():
                costs.setdefault(spelling, []).append((tuple(sound.split()), cost + (0 if sound else 0.5)))
    return Alphabet(usual, costs, [(re.compile(spot), sound) for spot, sound in tables["guesses"].items()])


@lru_cache(maxsize=8192)
def graphemes(entry: str) -> tuple[Grapheme, ...]:
    """Positions count letters alone, leaving out the entry's apostrophes and hyphens."""
    found: list[Grapheme] = []
    for part in entry.split("-"):
        word, start = part.replace("'", ""), found[-1].end if found else 0
        # A small word is listed both as it is mumbled and as it is dictated.
        listed = pronunciations(part) or pronunciations(word)
        stressed = [sounds for sounds in listed if any(sound.endswith("1") for sound in sounds)]
        fits = (_fitted(word, _without_stress(sounds)) for sounds in stressed or listed)
        cut = next(filter(None, fits), None) or _guessed(word)
        found += [grapheme._replace(start=start + grapheme.start) for grapheme in _with_r_joined(cut)]
    return tuple(found)


def _without_stress(sounds: _Sounds) -> _Sounds:
    """Unstressed short vowels all become the unclear one, as does the vowel of a prefix such as re- or pro-."""
    text = re.sub(r"\b(?:AH|IH|EH|AE|AA)0", SCHWA, " ".join(sounds)).replace("ER0", f"{SCHWA}R")
    text = re.sub(r"^([^AEIOU@]*)(?:IY|OW)0(?= [^AEIOU@])", rf"\1{SCHWA}", text)
    return tuple(re.sub(r"\d", "", text).split())


def _fitted(word: str, sounds: _Sounds) -> tuple[Grapheme, ...] | None:
    """The cheapest way for these letters to spell these sounds."""
    costs = alphabet().costs
    reached: list[dict[int, tuple[float, tuple[Grapheme, ...]]]] = [{} for _ in range(len(word) + 1)]
    reached[0][0] = (0.0, ())
    for start in range(len(word)):
        for end in range(start + 1, min(start + 4, len(word)) + 1):
            spelling = word[start:end]
            for spelt, cost in costs.get(spelling, ()):
                for heard, (so_far, cut) in reached[start].items():
                    after = heard + len(spelt)
                    if sounds[heard:after] == spelt and so_far + cost < reached[end].get(after, (1e9,))[0]:
                        reached[end][after] = (so_far + cost, (*cut, Grapheme(start, spelling, " ".join(spelt))))
    return reached[-1][len(sounds)][1] if len(sounds) in reached[-1] else None


def _guessed(word: str) -> tuple[Grapheme, ...]:
    """Sounds out a word that the dictionary lacks, by the first rule that fits at each place."""
    cut: list[Grapheme] = []
    start = 0
    while start < len(word):
        found = ((match[0], sound) for spot, sound in alphabet().guesses if (match := spot.match(word, start)))
        spelling, sound = next(found, (word[start], word[start].upper()))
        cut.append(Grapheme(start, spelling, sound or (spelling[0].upper() if spelling[1:] == spelling[0] else "")))
        start += len(spelling)
    return tuple(cut)


def _with_r_joined(cut: tuple[Grapheme, ...]) -> list[Grapheme]:
    """Phonics teaches "ar" in "farm" as one grapheme, but not in "carrot", where the r starts a syllable."""
    joined: list[Grapheme] = []
    for index, grapheme in enumerate(cut):
        following = next((later for later in cut[index + 1 :] if later.sound), None)
        closes_syllable = grapheme.sound == "R" and not (following and following.is_vowel)
        if closes_syllable and joined and joined[-1].is_vowel:
            vowel = joined.pop()
            grapheme = Grapheme(vowel.start, vowel.letters + grapheme.letters, f"{vowel.sound} R")
        joined.append(grapheme)
    return joined

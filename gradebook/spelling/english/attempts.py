"""Shares out the letters that a child wrote among the graphemes of the word."""

import re
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

import Levenshtein

from gradebook.spelling.english.graphemes import Grapheme, alphabet
from gradebook.spelling.english.lexicon import SCHWA
from gradebook.spelling.english.phonics import DIGRAPHS, Sounded

VOWEL = re.compile(r"[aeiouy]{1,3}(?:gh|w)?")
VOWEL_AND_R = re.compile(r"[aeiouy]{1,3}w?r{0,2}|r")
_BY_ACCENT = {
    # Most British speakers say no r after a vowel, and say "bath" with the vowel of "car".
    "british": {"AO": "or our ore oor", "AA": "ar", "AO R": "aw au", "AA R": "a", SCHWA: "er", f"{SCHWA}R": "a"},
    "american": {"AO": "o", "AA": "aw au"},
}


class Try(NamedTuple):
    """What was written for one grapheme, or one letter more than the word has room for."""

    index: int
    """Of the grapheme. For an extra letter, of the grapheme that comes after it."""
    extra: bool
    letters: str
    before: str
    after: str


@lru_cache(maxsize=16384)
def spells(letters: str, sound: str, variety: str) -> bool:
    """Whether a child who knows their phonics might write these letters for the sound."""
    usual = alphabet().usual
    if letters in usual.get(sound, ()) or letters in _BY_ACCENT[variety].get(sound, "").split():
        return True
    first, _, rest = sound.partition(" ")
    cuts = range(1, len(letters)) if rest else ()
    return any(spells(letters[:cut], first, variety) and spells(letters[cut:], rest, variety) for cut in cuts)


def tries(key: Sounded, written: str, variety: str) -> list[Try]:
    """One for each grapheme from just before the first error to just after the last, and one for each extra letter."""
    same_start = len(commonprefix([key.word, written]))
    same_end = len(commonprefix([key.word[same_start:][::-1], written[same_start:][::-1]]))
    near = [
        index
        for index, grapheme in enumerate(key.graphemes)
        if grapheme.end >= same_start and grapheme.start <= len(key.word) - same_end
    ]
    first, last = key.graphemes[near[0]].start, len(written) - (len(key.word) - key.graphemes[near[-1]].end)
    # For each place in what was written, the cheapest way there: its cost, then (index, extra, start, end) steps.
    paths: dict[int, tuple[float, tuple[tuple[int, bool, int, int], ...]]] = {first: (0.0, ())}
    for index in [*near, near[-1] + 1]:
        for start in range(first, last):
            if start in paths:
                cost = paths[start][0] + (0.7 if written[start:] in {"e", "es"} and written[start] == "e" else 1.1)
                if cost < paths.get(start + 1, (1e9,))[0]:
                    paths[start + 1] = (cost, (*paths[start][1], (index, True, start, start + 1)))
        if index > near[-1]:
            break
        _, spelling, sound = key.graphemes[index]
        earlier, paths = paths, {}
        hopeless = min(cost for cost, _ in earlier.values()) + 3
        for start, (so_far, steps) in earlier.items():
            if so_far <= hopeless:
                for length, cost in _readings(spelling, sound, written[start : min(start + 4, last)], variety):
                    if so_far + cost < paths.get(start + length, (1e9,))[0]:
                        paths[start + length] = (so_far + cost, (*steps, (index, False, start, start + length)))
    return [
        Try(index, extra, written[start:end], written[:start], written[end:])
        for index, extra, start, end in paths[last][1]
    ]


@lru_cache(maxsize=32768)
def _readings(spelling: str, sound: str, ahead: str, variety: str) -> tuple[tuple[int, float], ...]:
    """How many of the letters ahead could be a try at this grapheme, and the cost of each choice."""
    costs = ((length, _cost(spelling, sound, ahead[:length], variety)) for length in range(len(ahead) + 1))
    return tuple((length, cost) for length, cost in costs if cost is not None)


@lru_cache(maxsize=32768)
def _cost(spelling: str, sound: str, letters: str, variety: str) -> float | None:
    if letters == spelling:
        return 0
    if not letters:
        return 0.5 if not sound else 0.8 if sound == SCHWA else 0.85 + 0.25 * len(spelling)
    distance = Levenshtein.distance(spelling, letters)
    if sound and spells(letters, sound, variety):
        return 0.5 + 0.05 * distance
    if Grapheme(0, spelling, sound).is_vowel or spelling in "aeiou":
        if (VOWEL_AND_R if spelling.endswith("r") else VOWEL).fullmatch(letters):
            return (0.7 if sound else 1.0) + 0.3 * distance
    elif letters == spelling * 2:
        return 0.6
    elif spelling in DIGRAPHS and letters in DIGRAPHS:
        return 1.0
    if len(letters) < len(spelling) and distance == len(spelling) - len(letters):
        return 0.75 + 0.25 * distance
    if len(letters) > 1:
        return None
    return (1.3 if bool(VOWEL.match(letters)) == bool(VOWEL.match(spelling)) else 1.7) + 0.2 * (len(spelling) - 1)

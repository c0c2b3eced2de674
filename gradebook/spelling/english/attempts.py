"""Shares out the letters that a child wrote among the graphemes of the word."""

import re
from functools import lru_cache
from typing import NamedTuple

import Levenshtein

from gradebook.spelling.edits import shared_ends
from gradebook.spelling.english.graphemes import Grapheme, alphabet
from gradebook.spelling.english.lexicon import SCHWA
from gradebook.spelling.english.phonics import DIGRAPHS, Sounded

VOWEL = re.compile(r"[aeiouy]{1,3}(?:gh|w)?")
VOWEL_AND_R = re.compile(r"[aeiouy]{1,3}w?r{0,2}|r")
_LONG_SOUNDS = frozenset({"EY", "IY", "AY", "OW", "UW", "Y UW"})
_LEAVES_VOWEL_LONG = re.compile(r"$|[aeiou]|[^aeiou]h?l?[aeiouy]")
_BY_ACCENT = {
    # Most British speakers say no r after a vowel, and say "bath" with the vowel of "car".
    "british": {
        "AO": "or our ore oor oar",
        "AA": "ar",
        "AE": "ar",
        "AO R": "aw au",
        "AA R": "a",
        SCHWA: "er ur or ar",
        f"{SCHWA}R": "a",
    },
    "american": {"AO": "o", "AA": "aw au"},
}


class Try(NamedTuple):
    """What was written for one grapheme, or one letter more than the word has room for."""

    place: int
    """The index of the grapheme. For an extra letter, of the one that comes next."""
    extra: bool
    grapheme: Grapheme
    """For an extra letter, the one before it."""
    lesson: str | None
    letters: str
    before: str
    after: str


def sounds_alike(key: Sounded, one: Try, variety: str) -> bool:
    """Whether the try, read where it stands, leaves the word sounding the same."""
    (_, spelling, sound), written = one.grapheme, one.letters
    if one.extra:
        return written == "e" and not one.after and not re.search(r"(?<![aeiou])[aeiou][^aeiou]$", one.before)
    if not written and not sound:
        lengthens = spelling == "e" and one.place > 1 and key.graphemes[one.place - 2].sound in _LONG_SOUNDS
        return not lengthens or bool(re.search(r"[aeiou][aeiouyw].$", one.before))
    if not written:
        return sound == SCHWA and one.after[:1] in {"l", "n", "r"} and bool(one.before)
    softened = one.after[:1] in {"e", "i", "y"}
    if written in {"c", "cc", "sc"} and softened != (sound == "S"):
        return False
    if (sound, written) == ("JH", "g"):
        return softened
    if sound in _LONG_SOUNDS and len(written) == 1 and not _LEAVES_VOWEL_LONG.match(one.after):
        return False
    if (sound, written) == ("AE", "ar") and not re.match("s|th|f|l[fv]|n[tc]", one.after):
        return False
    wash_as_wosh = (spelling, written) == ("a", "o") and one.before.endswith(("w", "wh", "qu"))
    return wash_as_wosh or _spells(written, sound, variety)


@lru_cache(maxsize=16384)
def _spells(letters: str, sound: str, variety: str) -> bool:
    """Whether a child who knows their phonics might write these letters for the sound."""
    by_accent = _BY_ACCENT[variety].get(sound, "").split()
    if letters in alphabet().usual.get(sound, ()) or letters in by_accent or (letters, sound) == ("sc", "S"):
        return True
    first, _, rest = sound.partition(" ")
    cuts = range(1, len(letters)) if rest else ()
    return any(_spells(letters[:cut], first, variety) and _spells(letters[cut:], rest, variety) for cut in cuts)


def tries(key: Sounded, written: str, variety: str) -> list[Try]:
    """The wrong graphemes and extra letters, on the likeliest reading of what was written."""
    same_start, same_end = shared_ends(key.word, written)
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
                cost = paths[start][0] + (0.7 if written[start:] in {"e", "es"} else 1.1)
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
    wrong = []
    for place, extra, start, end in paths[last][1]:
        index = max(place - extra, 0)
        grapheme, letters = key.graphemes[index], written[start:end]
        if extra or letters != grapheme.letters:
            wrong.append(Try(place, extra, grapheme, key.lessons[index], letters, written[:start], written[end:]))
    return wrong


@lru_cache(maxsize=32768)
def _readings(spelling: str, sound: str, ahead: str, variety: str) -> tuple[tuple[int, float], ...]:
    """How many of the letters ahead could be a try at this grapheme, and the cost of each choice."""
    costs = ((length, _cost(spelling, sound, ahead[:length], variety)) for length in range(len(ahead) + 1))
    return tuple((length, cost) for length, cost in costs if cost is not None)


@lru_cache(maxsize=65536)
def _cost(spelling: str, sound: str, letters: str, variety: str) -> float | None:
    if letters == spelling:
        return 0
    if not letters:
        return 0.5 if not sound else 0.8 if sound == SCHWA else 0.85 + 0.25 * len(spelling)
    distance = Levenshtein.distance(spelling, letters)
    if sound and _spells(letters, sound, variety):
        return 0.5 + 0.05 * distance
    if Grapheme(0, spelling, sound).is_written_vowel:
        if (VOWEL_AND_R if spelling.endswith(("r", "re")) else VOWEL).fullmatch(letters):
            return (0.7 if sound else 1.0) + 0.3 * distance
    elif letters == spelling * 2 or (spelling, letters) in {("n", "kn"), ("r", "wr")}:
        return 0.6
    elif letters in DIGRAPHS and (spelling in DIGRAPHS or (letters == "th" and spelling in "fv")):
        return 1.0
    if len(letters) < len(spelling) and distance == len(spelling) - len(letters):
        return 0.75 + 0.25 * distance
    if (spelling, letters) == ("qu", "gu"):
        return 1.0
    if len(letters) > 1:
        return None
    return (1.3 if bool(VOWEL.match(letters)) == bool(VOWEL.match(spelling)) else 1.7) + 0.2 * (len(spelling) - 1)

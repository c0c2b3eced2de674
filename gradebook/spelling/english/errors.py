"""Accounts for a misspelt English word, keeping only the patterns that can be believed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import Levenshtein

from gradebook.spelling.edits import shared_ends
from gradebook.spelling.english.attempts import Try, sounds_alike, tries
from gradebook.spelling.english.lexicon import is_everyday_word
from gradebook.spelling.english.naming import patterns_of
from gradebook.spelling.english.phonics import Sounded, sounded
from gradebook.spelling.slips import Account, Slip, span

_SYLLABLE = re.compile(r"[^aeiouy]{1,2}[aeiouy][^aeiouy]?|[aeiouy][^aeiouy]{1,2}")


class _Change(NamedTuple):
    place: int
    positions: tuple[int, ...]
    patterns: list[str]
    alike: bool
    """It leaves the word sounding the same."""
    size: int

    @property
    def is_explained(self) -> bool:
        return self.alike or bool(self.patterns)


def account(entry: str, written: str, variety: str) -> Account:
    key = sounded(entry)
    if written == key.word:
        return Account([], 0, 0)
    if slip := _another_ending(key, written) or _missing_syllable(key, written):
        return Account([slip], 0, 0)
    changes = [_change(key, one, variety) for one in _without_echoes(key, tries(key, written, variety))]
    unexplained = sum(not change.is_explained for change in changes)
    if unexplained and (slip := _extra_syllable(key, written)):
        return Account([slip], 0, 0)
    believed = [change for change in changes if _is_believable(change, changes, key)]
    if len(changes) > 1 and not any(change.alike for change in changes) and is_everyday_word(written):
        believed = []  # Bend for brand is more likely another word than two spelling errors.
    slips = [Slip(pattern, change.positions) for change in believed for pattern in change.patterns]
    if all(change.alike for change in changes):
        by_ear = [change for change in changes if not change.patterns or len(changes) > 2]
        slips += [Slip("sounds-right", change.positions) for change in by_ear]
    strangeness = sum(change.size * (0.6 if change.patterns else 1) for change in changes if not change.alike)
    return Account(slips, unexplained, strangeness)


def _another_ending(key: Sounded, written: str) -> Slip | None:
    """Such as jump or jumping for jumped, or babys for babies."""
    ending = key.word[key.ending.start :] if key.ending else ""
    if key.word == key.stem + key.stem[-1] + ending and written == key.stem + ending:
        return None  # Stoped for stopped is also a lesson in doubling.
    for stem in (key.stem, key.word):
        added = written.removeprefix(stem) if written.startswith(stem) and len(stem) > 2 else None
        if added in {"", "s", "es", "ed", "ing", "ly", "d" * stem.endswith("e")} and added != stem[-1]:
            return Slip("ending", tuple(key.ending) or (len(key.word) - 1,))
    return None


def _missing_syllable(key: Sounded, written: str) -> Slip | None:
    start, end = shared_ends(key.word, written)
    lost = range(start, len(key.word) - end)
    if key.syllables < 3 or start + end < len(written) or not end:
        return None
    if key.word[start:] == "ally" and end == 2:
        return Slip("ending", tuple(lost))  # Basicly for basically loses no syllable that anyone says.
    if not _SYLLABLE.fullmatch(key.word, lost.start, lost.stop):
        return None
    loses_a_vowel = any(grapheme.is_vowel and grapheme.start in lost for grapheme in key.graphemes)
    return Slip("missing-syllable", tuple(lost)) if loses_a_vowel else None


def _extra_syllable(key: Sounded, written: str) -> Slip | None:
    """Such as rememember, where the writer has lost their place in a long word."""
    start, end = shared_ends(key.word, written)
    if key.syllables > 2 and start and end and start + end == len(key.word):
        vowels = [len(re.findall("[aeiouy]+", word)) for word in (key.word, written)]
        if _SYLLABLE.fullmatch(written[start:-end]) and vowels[1] > vowels[0]:
            return Slip("extra-syllable", (start - 1, start))
    return None


def _without_echoes(key: Sounded, wrong: list[Try]) -> Iterator[Try]:
    """Rane for rain, or cair for care, is one choice of how to spell a vowel, though it changes two places."""
    changed = {one.place for one in wrong if not one.extra and one.grapheme.is_written_vowel}
    vowels = {place for place in changed if key.graphemes[place].sound}
    for one in wrong:
        if one.extra:
            moved_e = one.letters == "e" and one.after in {"", "s", "d", "ly"} and one.grapheme.start not in key.ending
            echo = moved_e and bool({one.place - 1, one.place - 2} & vowels)
        else:
            lost_e = one.lesson == "silent-e" and not one.letters
            echo = lost_e and one.place - 1 in vowels and key.lessons[one.place - 1] == "r-controlled"
            # Whoever hears a short vowel is right to follow it with ck.
            echo = echo or (
                (one.grapheme.letters, one.letters) == ("k", "ck") and bool({one.place - 1, one.place + 1} & changed)
            )
        if not echo:
            yield one


def _change(key: Sounded, one: Try, variety: str) -> _Change:
    alike = sounds_alike(key, one, variety)
    size = Levenshtein.distance("" if one.extra else one.grapheme.letters, one.letters)
    return _Change(one.place, span(one.grapheme.start, one.grapheme.end), patterns_of(key, one, alike), alike, size)


def _is_believable(change: _Change, changes: list[_Change], key: Sounded) -> bool:
    """A change that alters the sound, among others that do too, may fit its pattern only by chance."""
    others = [other for other in changes if other is not change and not other.alike]
    unexplained = [other for other in others if not other.is_explained]
    if not change.is_explained or (unexplained and len(key.graphemes) < 4):
        return False
    if change.alike or change.patterns[0] in {"doubling", "ending", "suffix"}:
        return all(abs(other.place - change.place) > 1 for other in unexplained)
    if not others:
        return True
    return not unexplained and change.patterns != ["similar-sounds"] and len(key.graphemes) > 2 * len(others) + 1

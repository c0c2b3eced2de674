"""Names the teaching patterns behind a misspelling, and those that a word gives a chance to get wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from gradebook.spelling.edits import Edit, aligned, aligned_words, check_length, edits, letters
from gradebook.spelling.patterns import VARIETIES, catalogue
from gradebook.spelling.slips import Slip, span
from gradebook.spelling.words import slips_in, spots_in

NO_ATTEMPT = frozenset({"different-word", "unfinished", "missing-word", "extra-word"})


@dataclass(frozen=True)
class Finding:
    pattern: str
    word: str
    """The key's word that it concerns. For an extra word, the one before it, or else the first."""
    positions: tuple[int, ...]
    """The letters to pick out, as indexes into the whole key's letters."""


@dataclass(frozen=True)
class Diagnosis:
    edits: list[Edit]
    findings: list[Finding]
    """The most telling first."""
    different_word: bool
    """The answer as a whole is no attempt at the key."""
    letter_edits: list[Edit]
    """The edits that say something about letters: none from a word that is different, unfinished, missing or extra."""

    @property
    def patterns(self) -> list[str]:
        return list(dict.fromkeys(finding.pattern for finding in self.findings))


def diagnose(key: str, written: str, language: str = "en", variety: str = "british") -> Diagnosis:
    """Raises `TooLongError` past `MAX_LETTERS`."""
    ranks = _ranks(language, variety)
    changes = edits(key, written)
    if not changes:
        return Diagnosis([], [], False, [])
    if key.split() != written.split() and sorted(key.split()) == sorted(written.split()):
        return Diagnosis(changes, [Finding("word-order", key, span(0, len(letters(key))))], False, [])
    findings: list[Finding] = []
    letter_edits: list[Edit] = []
    for start, beside, expected, given in _wrong_words(key, written):
        slips = list(_word_slips(expected, given, language, variety))
        for word, slip in slips:
            findings.append(Finding(slip.pattern, _unpunctuated(word or beside), _moved(slip, start).positions))
        if all(slip.pattern not in NO_ATTEMPT for _, slip in slips):
            own = changes if (expected, given) == (key, written) else edits(expected, given)
            letter_edits += [replace(edit, position=start + edit.position) for edit in own] if start else own
    findings.sort(key=lambda finding: ranks[finding.pattern])
    strange = sum(finding.pattern == "different-word" for finding in findings)
    missing = sum(finding.pattern == "missing-word" for finding in findings)
    return Diagnosis(changes, findings, strange > 0 and 2 * (strange + missing) > len(key.split()), letter_edits)


@lru_cache(maxsize=4096)
def opportunities(key: str, language: str = "en", variety: str = "british") -> frozenset[str]:
    """The patterns that this word or sentence gives a real chance to get wrong."""
    found = {spot.pattern for spot in _spots(key, language, variety)}
    if len(key.split()) > 1:
        found |= {"missing-word", "extra-word", "word-order", "split-word", "joined-words"}
    return frozenset(found)


def tricky_letters(word: str, pattern: str, language: str = "en") -> tuple[int, ...]:
    """Where the pattern sits in the word, as indexes into its letters."""
    spots = (spot for spot in _spots(word, language, "british") if spot.pattern == pattern)
    return tuple(sorted({position for spot in spots for position in spot.positions}))


@lru_cache
def _ranks(language: str, variety: str) -> dict[str, int]:
    if variety not in VARIETIES:
        raise ValueError(f"Spelling is {' or '.join(VARIETIES)}, not {variety!r}.")
    return {id: rank for rank, id in enumerate(catalogue(language))}


def _spots(key: str, language: str, variety: str) -> Iterator[Slip]:
    check_length(key)
    known = _ranks(language, variety)
    start = 0
    for word in key.split(" "):
        yield from (_moved(spot, start) for spot in spots_in(word, language, variety) if spot.pattern in known)
        start += len(letters(word)) + 1


def _wrong_words(key: str, written: str) -> Iterator[tuple[int, str, str, str]]:
    """Where each starts in the key, the key's nearest word, and the expected and written words."""
    if " " not in key and " " not in written:
        yield 0, key, key, written
        return
    start, nearest = 0, key.partition(" ")[0]
    for words in aligned_words(key, written):
        expected, given = " ".join(words.expected), " ".join(words.written)
        nearest = expected or nearest
        if expected != given:
            yield start, nearest, expected, given
        if words.expected:
            start += len(letters(expected)) + 1


def _word_slips(key: str, written: str, language: str, variety: str) -> Iterator[tuple[str, Slip]]:
    if not key or not written:
        kind = "missing-word" if key else "extra-word"
        yield key, Slip(kind if _unpunctuated(key + written) else "punctuation", span(0, len(letters(key))))
    elif " " in key:
        yield from _run_together(key, written, language, variety)
    else:
        slips = slips_in(key, written.replace(" ", ""), language, variety)
        if " " in written and all(slip.pattern != "hyphen" for slip in slips):
            # In "its self" the letter is not doubled: each half has its own.
            slips = [slip for slip in slips if slip.pattern != "doubling" or not re.search(r"(.) \1", written)]
            slips.append(Slip("split-word", span(0, len(letters(key)))))
        yield from ((key, slip) for slip in slips)


def _run_together(key: str, written: str, language: str, variety: str) -> Iterator[tuple[str, Slip]]:
    yield key, Slip("joined-words", span(0, len(letters(key))))
    attempts = [""]
    for expected, given in aligned(key, written):
        attempts[-1] += given
        if expected == " ":
            attempts.append("")
    start = 0
    for word, attempt in zip(key.split(" "), attempts, strict=True):
        slips = slips_in(word, attempt, language, variety)
        yield from ((word, _moved(slip, start)) for slip in slips if slip.pattern != "homophone")
        start += len(letters(word)) + 1


def _moved(slip: Slip, start: int) -> Slip:
    return Slip(slip.pattern, tuple(start + position for position in slip.positions)) if start else slip


def _unpunctuated(word: str) -> str:
    return word.strip('.,;:!?¿¡"“”«»()-–—… ')

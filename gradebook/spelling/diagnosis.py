"""Names the teaching patterns behind a misspelling, and those that a word gives a chance to get wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gradebook.spelling.edits import Edit, Words, aligned, aligned_words, check_length, edits, letters
from gradebook.spelling.patterns import VARIETIES, catalogue
from gradebook.spelling.slips import Slip, span
from gradebook.spelling.words import slips_in, spots_in


@dataclass(frozen=True)
class Finding:
    pattern: str
    word: str
    """The key's word that it concerns. For an extra word, the word beside it."""
    positions: tuple[int, ...]
    """The letters to pick out, as indexes into the whole key's letters."""


@dataclass(frozen=True)
class Diagnosis:
    edits: list[Edit]
    findings: list[Finding]
    """The most telling first."""
    different_word: bool
    """The answer as a whole is no attempt at the key, so its edits say nothing about letters."""

    @property
    def patterns(self) -> list[str]:
        return list(dict.fromkeys(finding.pattern for finding in self.findings))


def diagnose(key: str, written: str, language: str = "en", variety: str = "british") -> Diagnosis:
    """Raises `TooLongError` past `MAX_LETTERS`."""
    ranks = _ranks(language, variety)
    changes = edits(key, written)
    findings = list(dict.fromkeys(_findings(key, written, language, variety))) if changes else []
    findings.sort(key=lambda finding: ranks[finding.pattern])
    strange = sum(finding.pattern == "different-word" for finding in findings)
    missing = sum(finding.pattern == "missing-word" for finding in findings)
    return Diagnosis(changes, findings, different_word=strange > 0 and 2 * (strange + missing) > len(key.split()))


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


def _findings(key: str, written: str, language: str, variety: str) -> Iterator[Finding]:
    if " " in key and key.split() != written.split() and sorted(key.split()) == sorted(written.split()):
        yield Finding("word-order", key, span(0, len(letters(key))))
        return
    one_word = " " not in key and " " not in written
    start, word = 0, key.partition(" ")[0]
    for words in [Words((key,), (written,))] if one_word else aligned_words(key, written):
        if words.expected:
            word = " ".join(words.expected)
        if words.expected != words.written:
            for concerned, slip in _word_slips(words, language, variety):
                yield Finding(slip.pattern, _unpunctuated(concerned or word), _moved(slip, start).positions)
        if words.expected:
            start += len(letters(word)) + 1


def _word_slips(words: Words, language: str, variety: str) -> Iterator[tuple[str, Slip]]:
    key, written = " ".join(words.expected), " ".join(words.written)
    if not key or not written:
        if key or written:
            kind = "missing-word" if key else "extra-word"
            yield key, Slip(kind if _unpunctuated(key + written) else "punctuation", span(0, len(letters(key))))
    elif len(words.expected) > 1:
        yield from _run_together(key, written, language, variety)
    else:
        slips = slips_in(key, "".join(words.written), language, variety)
        if len(words.written) > 1 and all(slip.pattern != "hyphen" for slip in slips):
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
        yield from ((word, _moved(slip, start)) for slip in slips_in(word, attempt, language, variety))
        start += len(letters(word)) + 1


def _moved(slip: Slip, start: int) -> Slip:
    return Slip(slip.pattern, tuple(start + position for position in slip.positions)) if start else slip


def _unpunctuated(word: str) -> str:
    return word.strip('.,;:!?¿¡"“”«»()-–—… ')

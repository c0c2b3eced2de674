"""The fewest single-letter edits that turn the key into what was written, lined up as a teacher would."""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, product, zip_longest

import Levenshtein
from rapidfuzz.distance import Postfix, Prefix

MAX_LETTERS = 500
VOWELS = frozenset("aeiouyœæ")
REVERSALS = ({"b", "d"}, {"p", "q"})

Column = tuple[str, str]
"""An expected letter above a written one, with "" for a gap."""

# An edit outweighs every tie-break put together, so the tie-breaks only choose among the shortest alignments.
_EDIT = 100 * MAX_LETTERS
_GAP = _EDIT + 4
_LOST_SPACE = 0.7  # In pairing off words, where a wrong letter costs 1.
_EASILY_CONFUSED = ("bd", "pq", "bp", "dt", "ckq", "csz", "gj", "fvp", "mn", "iy", "uw")


class TooLongError(ValueError):
    pass


class Kind(StrEnum):
    SUBSTITUTION = "substitution"
    INSERTION = "insertion"
    DELETION = "deletion"


@dataclass(frozen=True)
class Edit:
    kind: Kind
    position: int
    """An index into the key's letters. An insertion goes before it."""
    expected: str
    written: str


@dataclass(frozen=True)
class Words:
    """Words that answer to each other: one for one, one for none, or one for several."""

    expected: tuple[str, ...]
    written: tuple[str, ...]


def letters(text: str) -> list[str]:
    """Whole letters, in NFC. A mark stays with its letter even where Unicode has no single character for the two."""
    if text.isascii():
        return list(text)
    found: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if found and found[-1] != " " and unicodedata.category(character).startswith("M"):
            found[-1] += character
        else:
            found.append(character)
    return found


def bare(letter: str) -> str:
    """The letter in lower case, without its accents."""
    return unicodedata.normalize("NFD", letter.lower())[:1]


def check_length(*texts: str) -> None:
    for text in texts:
        # No real letter has four marks, so huge input is refused without being split into letters.
        if len(text) > MAX_LETTERS and (len(text) > 4 * MAX_LETTERS or len(letters(text)) > MAX_LETTERS):
            raise TooLongError(f"A key or an answer can have at most {MAX_LETTERS} letters.")


def edits(key: str, written: str) -> list[Edit]:
    return list(edits_in(aligned(key, written)))


def edits_in(columns: Iterable[Column]) -> Iterator[Edit]:
    position = 0
    for expected, written in columns:
        if expected != written:
            kind = Kind.INSERTION if not expected else Kind.SUBSTITUTION if written else Kind.DELETION
            yield Edit(kind, position, expected, written)
        position += bool(expected)


def applied(key: str, changes: Sequence[Edit]) -> str:
    result = letters(key)
    for edit in reversed(changes):
        result[edit.position : edit.position + bool(edit.expected)] = [edit.written]
    return "".join(result)


def aligned(key: str, written: str) -> list[Column]:
    """Columns for showing the key above what was written. A sentence is lined up word by word first."""
    check_length(key, written)
    if " " not in key:
        return _aligned_letters(letters(key), letters(written))
    columns: list[Column] = []
    key_space = written_space = ""
    for words in aligned_words(key, written):
        spaces = (key_space if words.expected else "", written_space if words.written else "")
        if any(spaces):
            columns.append(spaces)
        columns += _aligned_letters(letters(" ".join(words.expected)), letters(" ".join(words.written)))
        key_space = " " if words.expected else key_space
        written_space = " " if words.written else written_space
    return columns


def aligned_words(key: str, written: str) -> list[Words]:
    """Pairs off the words, finding those that are missing, extra, split or run together."""
    expected, given = (tuple(unicodedata.normalize("NFC", text).split(" ")) for text in (key, written))
    most = Levenshtein.distance(key, written) + 1
    while not (best := _cheapest_pairing(expected, given, most)):
        most *= 2
    pairs = []
    i, j = len(expected), len(given)
    while i or j:
        _, from_i, from_j = best[i, j]
        pairs.append(Words(expected[from_i:i], given[from_j:j]))
        i, j = from_i, from_j
    return pairs[::-1]


def _cheapest_pairing(
    expected: Sequence[str], given: Sequence[str], most: int
) -> dict[tuple[int, int], tuple[float, int, int]]:
    """Each place's cost and the place before it, or nothing if the whole costs more than `most`."""
    before, written = ([0, *accumulate(len(word) + 1 for word in words)] for words in (expected, given))
    best = {(0, 0): (0.0, 0, 0)}
    for i, j in product(range(len(expected) + 1), range(len(given) + 1)):
        if (i, j) not in best:
            continue
        # No step evens out the two lengths for less than a lost space costs, so far from the diagonal there is no hope.
        uneven = abs(before[-1] - before[i] - written[-1] + written[j])
        if best[i, j][0] + _LOST_SPACE * uneven < most + 1:
            for cost, next_i, next_j in _word_steps(expected, given, i, j):
                total = best[i, j][0] + cost
                if total < best.get((next_i, next_j), (math.inf,))[0]:
                    best[next_i, next_j] = (total, i, j)
    return best if best.get((len(expected), len(given)), (math.inf,))[0] <= most else {}


def _word_steps(expected: Sequence[str], given: Sequence[str], i: int, j: int) -> Iterator[tuple[float, int, int]]:
    # A word with no partner costs about its letters and its space, so a poor try still counts as a try.
    if i < len(expected):
        yield 0.9 * (len(expected[i]) + 1), i + 1, j
    if j < len(given):
        yield 0.9 * (len(given[j]) + 1), i, j + 1
    if i < len(expected) and j < len(given):
        yield Levenshtein.distance(expected[i], given[j]), i + 1, j + 1
        yield from ((cost, end, j + 1) for cost, end in _runs_spelling(given[j], expected, i))
        yield from ((cost, i + 1, end) for cost, end in _runs_spelling(expected[i], given, j))


def _runs_spelling(word: str, pieces: Sequence[str], start: int) -> Iterator[tuple[float, int]]:
    """The cost and end of each run of pieces that, without its spaces, comes close to the word."""
    joined = pieces[start]
    for end in range(start + 1, len(pieces)):
        if not joined or not pieces[end] or len(joined) > len(word):
            return
        joined += pieces[end]
        distance = Levenshtein.distance(joined, word)
        trimmed = (joined.removeprefix(pieces[start]), joined.removesuffix(pieces[end]))
        ends_help = all(distance < Levenshtein.distance(shorter, word) for shorter in trimmed)
        if ends_help and 5 * distance <= 2 * max(len(joined), len(word)):
            yield distance + _LOST_SPACE * (end - start), end + 1


def _aligned_letters(key: list[str], written: list[str]) -> list[Column]:
    # The shared start goes first, so that of a doubled letter it is the second that is missing or extra.
    start, end = shared_ends(key, written)
    middle = _cheapest_columns(key[start : len(key) - end], written[start : len(written) - end])
    return [(same, same) for same in key[:start]] + middle + [(same, same) for same in key[len(key) - end :]]


def shared_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """How many letters the two start with in common, and how many of the rest they end with."""
    start = Prefix.similarity(one, other)
    return start, Postfix.similarity(one[start:], other[start:])


def _cheapest_columns(key: list[str], written: list[str]) -> list[Column]:
    if not key or not written or len(key) == len(written) == 1:
        return list(zip_longest(key, written, fillvalue=""))
    # A shortest alignment has only so many edits to spare for straying from the diagonal and coming back.
    growth = len(written) - len(key)
    spare = (Levenshtein.distance(key, written) - abs(growth)) // 2
    behind, ahead = min(growth, 0) - spare, max(growth, 0) + spare
    best = {(0, 0): (0, 0, 0)}
    for i in range(len(key) + 1):
        for j in range(max(i + behind, 0 if i else 1), min(i + ahead, len(written)) + 1):
            steps = [(_GAP, i - 1, j), (_GAP, i, j - 1)]
            if i and j:
                steps.append((_substitution_cost(key[i - 1], written[j - 1]), i - 1, j - 1))
            if i > 1 and j > 1 and key[i - 2] == written[j - 1] and key[i - 1] == written[j - 2]:
                steps.append((2 * _EDIT, i - 2, j - 2))  # Swapped letters stay under each other.
            best[i, j] = min((best[a, b][0] + cost, a, b) for cost, a, b in steps if (a, b) in best)
    columns: list[Column] = []
    i, j = len(key), len(written)
    while i or j:
        _, from_i, from_j = best[i, j]
        columns += reversed(list(zip_longest(key[from_i:i], written[from_j:j], fillvalue="")))
        i, j = from_i, from_j
    return columns[::-1]


@lru_cache(maxsize=4096)
def _substitution_cost(expected: str, written: str) -> int:
    """Like goes under like. Two unlike substitutions lose to a deletion and an insertion that keep a letter."""
    if expected == written:
        return 0
    one, other = bare(expected), bare(written)
    if one == other:
        return _EDIT
    if any(one in family and other in family for family in _EASILY_CONFUSED):
        return _EDIT + 3
    if one.isalpha() != other.isalpha():
        return _EDIT + 12
    return _EDIT + (5 if (one in VOWELS) == (other in VOWELS) else 9)

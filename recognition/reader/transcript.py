"""From a reading to text: what is written, and how likely each answer that the rules can tell apart is."""

import math
import string
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache, partial

from recognition.reader.ctc import Frame, Search, likeliest
from recognition.reader.reading import CROSSED_OUT, NOTHING, Reading
from recognition.reader.rules import Kind, Rules, comparable

BEAM: Search = partial(likeliest, width=4, least=0.02)

# A character that does not belong in this kind of answer is believed only when the ink is this much clearer.
_OUT_OF_PLACE_IN_TEXT = math.exp(-2)
_OUT_OF_PLACE_IN_A_MARK = math.exp(-8)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0308\u030c\u0327"
_OWN_LETTERS = {
    "fr": "\u0300\u0301\u0302\u0308\u0327œ",
    "es": "\u0300\u0301\u0303\u0308",  # Spanish has no grave accent, but learners write one.
    "de": "\u0308ß",
    "pinyin": "\u0300\u0301\u0302\u0304\u0308\u030c",
}
_DIGIT_FOR = {"o": "0", "O": "0", "l": "1", "I": "1"}
_LETTER_FOR = {"0": "o", "1": "l"}


class _Weights(dict[str, tuple[str, float]]):
    """For each character, the token it counts as and a weight, worked out on first use."""

    def __init__(self, weigh: Callable[[str], tuple[str, float]]) -> None:
        self.weigh = weigh

    def __missing__(self, char: str) -> tuple[str, float]:
        self[char] = (NOTHING, 1.0) if char == NOTHING else self.weigh(char)
        return self[char]

    def frames(self, reading: Reading) -> list[Frame]:
        frames: list[Frame] = []
        for entries in reading.frames():
            frame: dict[str, float] = {}
            for char, probability in entries:
                token, weight = self[char]
                frame[token] = frame.get(token, 0.0) + probability * weight
            total = sum(frame.values())
            frames.append(frame if total == 1 else {token: share / total for token, share in frame.items()})
        return frames


def _out_of_place(char: str, rules: Rules) -> bool:
    if char in _ACCENTS + "ßœ":
        return char not in _OWN_LETTERS.get(rules.language, "")
    if rules.kind == Kind.NUMBER:
        return char in string.ascii_letters
    return rules.kind != Kind.SENTENCE and char in string.digits + "+=&%"


@lru_cache(maxsize=64)
def _as_written(rules: Rules) -> _Weights:
    return _Weights(lambda char: (char, _OUT_OF_PLACE_IN_TEXT if _out_of_place(char, rules) else 1.0))


@lru_cache(maxsize=1024)
def _token(char: str, rules: Rules, among_digits: bool) -> str:
    """What `comparable` leaves of a character, as one token."""
    if char == CROSSED_OUT:
        return NOTHING
    if (among_digits or rules.kind == Kind.NUMBER) and char in string.punctuation + " ":
        return char  # Whether it counts depends on its neighbours.
    left = unicodedata.normalize("NFD", comparable(f"x{char}x", rules))[1:-1]
    return char if len(left) > 1 else left or NOTHING


@lru_cache(maxsize=256)
def _as_compared(rules: Rules, expected: frozenset[str]) -> _Weights:
    among_digits = any(char.isdigit() for char in expected)
    twins = _DIGIT_FOR if rules.kind == Kind.NUMBER else _LETTER_FOR

    def weigh(char: str) -> tuple[str, float]:
        token = _token(char, rules, among_digits)
        if token == NOTHING or token.lower() in expected:
            return token, 1.0
        if char in twins:
            return twins[char], 1.0
        # A wide gap inside a one-word answer is far more often handwriting than spelling.
        stray = _out_of_place(char, rules) or (token == " " and rules.kind != Kind.NUMBER)
        return token, _OUT_OF_PLACE_IN_A_MARK if stray else 1.0

    return _Weights(weigh)


def transcripts(reading: Reading, rules: Rules, search: Search = BEAM) -> dict[str, float]:
    """The likeliest texts, best first, with crossed-out stretches dropped. No key has any part in them."""
    found = search(_as_written(rules).frames(reading))
    return pooled(found, lambda text: _written(text, rules))


def _written(tokens: str, rules: Rules) -> str:
    words = tokens.replace(CROSSED_OUT, "").split()
    if rules.kind == Kind.NUMBER:  # "1O" is ten, but "5 ml" has no 1 in it.
        digits = ["".join(_DIGIT_FOR.get(char, char) for char in word) for word in words]
        words = [word if any(map(str.isalpha, number)) else number for word, number in zip(words, digits, strict=True)]
    return unicodedata.normalize("NFC", " ".join(word.lstrip(_ACCENTS) for word in words).strip())


def compared_frames(reading: Reading, keys: Collection[str], rules: Rules) -> list[Frame]:
    """The frames with characters that the rules cannot tell apart pooled. The keys are already `comparable`."""
    # Plain letters are always expected in words, so leaving them out lets most keys share their weights.
    ordinary = string.ascii_lowercase if rules.kind != Kind.NUMBER else ""
    expected = frozenset(unicodedata.normalize("NFD", "".join(keys)).lower()).difference(ordinary)
    return _as_compared(rules, expected).frames(reading)


def pooled(probabilities: dict[str, float], same: Callable[[str], str]) -> dict[str, float]:
    """Adds up the texts that `same` makes equal, and puts the likeliest first."""
    totals: dict[str, float] = {}
    for text, probability in probabilities.items():
        form = same(text)
        totals[form] = totals.get(form, 0.0) + probability
    return dict(sorted(totals.items(), key=lambda item: -item[1]))

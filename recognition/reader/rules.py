"""What counts when an answer is compared with its key."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from recognition.reader.modelfile import model_info

LANGUAGES = {"en": "English", "fr": "French", "es": "Spanish", "de": "German", "pinyin": "Pinyin"}


class Kind(StrEnum):
    SPELLING = "spelling"
    VOCABULARY = "vocabulary"
    NUMBER = "number"
    SENTENCE = "sentence"


class Punctuation(StrEnum):
    IGNORED = "ignored"
    IN_WORDS = "in-words"  # Only apostrophes and hyphens inside words count.
    COUNTS = "counts"


@dataclass(frozen=True)
class Rules:
    kind: Kind = Kind.SPELLING
    language: str = "en"
    case: bool = False
    accents: bool = True
    punctuation: Punctuation = Punctuation.IGNORED
    forgive_reversals: bool = False  # b/d and p/q count as the same.


_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′´`", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"…": "...", "⁄": "/", "ɑ": "a", "ɡ": "g"}
)
_LIGATURES = str.maketrans({"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"})
_REVERSALS = str.maketrans("dq", "bp")
# These make letters of their own, so they count even where accents do not: ñ in Spanish, ü in pinyin.
_PART_OF_A_LETTER = {"es": "\u0303", "pinyin": "\u0308"}
_THOUSANDS = {"en": ",", "pinyin": ",", "de": ".", "es": "."}
_DECIMAL_COMMA = {"fr", "es", "de"}
_SYMBOL = re.compile(r"[^\w\s]|_")
_PART_OF_A_NUMBER = re.compile(r"(?<=\d)[-.,/:](?=\d)|(?<![\w.])(?:-(?=\.?\d)|\.(?=\d))")
_INSIDE_A_WORD = re.compile(r"(?<=\w)['-](?=\w)")


def tidy(text: str) -> str:
    """The text as it would be written by hand, without what keyboards and word processors add."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", "".join(map(_by_hand, text)).translate(_PLAIN))
    return " ".join(text.split())


def _by_hand(char: str) -> str:
    if unicodedata.category(char) in {"Cf", "Cc", "Cs"} or "\ufe00" <= char <= "\ufe0f":
        return " " if char.isspace() else ""
    form = unicodedata.decomposition(char)
    if form.startswith("<fraction>"):
        return " " + unicodedata.normalize("NFKC", char)
    if form.startswith("<wide>") or "ﬀ" <= char <= "ﬆ":
        return unicodedata.normalize("NFKC", char)
    return char


def comparable(text: str, rules: Rules) -> str:
    """What is left to compare. Two answers are the same under the rules when this is."""
    text = tidy(text).translate(_LIGATURES)
    if not rules.case:
        text = text.lower()  # Not casefold, which would make Straße and Strasse the same.
    if not rules.accents:
        text = without_accents(text, _PART_OF_A_LETTER.get(rules.language, ""))
    if rules.forgive_reversals:
        text = _forgive_reversals(text)
    if text.isalpha():
        return text
    if rules.kind == Kind.NUMBER:
        return _number(text, rules)
    text = _punctuated(text, rules)
    # Pinyin is written both as "nǐ hǎo" and as "nǐhǎo".
    return unicodedata.normalize("NFC", ("" if rules.language == "pinyin" else " ").join(text.split()))


def without_accents(text: str, keep: str = "") -> str:
    chars = (char for char in unicodedata.normalize("NFD", text) if char in keep or not unicodedata.combining(char))
    return unicodedata.normalize("NFC", "".join(chars))


def _forgive_reversals(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_REVERSALS))


def _punctuated(text: str, rules: Rules) -> str:
    if rules.punctuation == Punctuation.COUNTS:
        return re.sub(r" ?([^\w\s]) ?", r"\1", text)  # Nobody is marked on the gap beside a comma.
    if rules.language == "fr":
        text = re.sub(r"(?<=\w) ?' ?(?=\w)", "'", text)  # The pen lifts in "l' eau".

    def kept(found: re.Match[str]) -> str:
        mark, at = found[0], found.start()
        if mark in "%&" or not unicodedata.category(mark).startswith("P") or _PART_OF_A_NUMBER.match(text, at):
            return mark
        if rules.punctuation == Punctuation.IN_WORDS and _INSIDE_A_WORD.match(text, at):
            return mark
        return " " if rules.kind == Kind.SENTENCE and mark != "'" else ""

    return _SYMBOL.sub(kept, text)


def _number(text: str, rules: Rules) -> str:
    """One way of writing each number: no thousands marks, a point for decimals, and a zero before the point."""
    text = re.sub(r"(?<=\d) ?([.,/:]) ?(?=\d)", r"\1", text)
    text = re.sub(r"(?<=\d) (?=\d+/\d)", "\t", text)  # The only gap that matters: 1 1/2 is not 11/2.
    text = text.replace(" ", "").replace("\t", " ").strip("'\"").rstrip(".,;:!?'\"")
    if mark := _THOUSANDS.get(rules.language):
        grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?![{mark}]?\d)"
        text = re.sub(grouped, lambda found: found[0].replace(mark, ""), text)
    if rules.language in _DECIMAL_COMMA:
        text = re.sub(r",(?=\d)", ".", text)
    return unicodedata.normalize("NFC", re.sub(r"(?<![\w.])\.(?=\d)", "0.", text))


def unreadable(key: str, rules: Rules, alphabet: str = "") -> list[str]:
    """The key's characters that count and that a model, the shipped one by default, cannot read, each named once."""
    known = set(alphabet or model_info().alphabet)
    counted = dict.fromkeys(comparable(key, rules))
    return [char for char in counted if not known.issuperset(unicodedata.normalize("NFD", char))]

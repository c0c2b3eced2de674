"""The pattern that a teacher would name for one wrong grapheme of an English word."""

import re

from gradebook.spelling.english.attempts import VOWEL, VOWEL_AND_R, Try
from gradebook.spelling.english.phonics import DIGRAPHS, Sounded

_SILENT_E_FOLLOWS = re.compile(r"(?:[^aeiouy]|th|ch|st|ng)e(?:s|d|ly|ful|ment|less|ness)?$")
# A sound, and what is written by a child who hears its near twin.
_SIMILAR = re.compile(r"P b|B p|T d|D t|K g|K W gu|G [ck]|F v|V f|[FV] th|S z|M n|N m")
_FOR_DIGRAPH = re.compile(r"th (f|ff|v|d)|ch j|ph v")
_TRY_AT_SH = re.compile(r"[cstx]{1,2}[hi]?|i")


def patterns_of(key: Sounded, one: Try, alike: bool) -> list[str]:
    """`alike` is whether the try leaves the word sounding the same."""
    if one.extra:
        pattern = _extra_letter_pattern(key, one)
        return [pattern] if pattern else []
    pattern = _vowel_pattern(key, one, alike) if one.grapheme.is_written_vowel else _consonant_pattern(key, one, alike)
    return (
        _at_the_ending(key, one, pattern, alike)
        or _at_the_suffix(key, one, pattern, alike)
        or ([pattern] if pattern else [])
    )


def _at_the_ending(key: Sounded, one: Try, pattern: str | None, alike: bool) -> list[str]:
    start, spelling, _ = one.grapheme
    if not key.ending or one.grapheme.end < key.ending.start:
        return []
    if start in key.ending:
        return (
            ["doubling", "ending"]
            if pattern == "doubling"
            else ["ending"]
            if pattern or alike or not one.letters
            else []
        )
    ending = key.word[key.ending.start :]
    if ending == "s" or (pattern == "doubling" and ending not in {"ed", "ing", "ly"}):
        return []  # No rule about the join would have helped.
    if pattern in {"doubling", "silent-e"}:
        return [pattern, "ending"]
    loses_y = spelling.endswith("y") and one.letters in {spelling[:-1], spelling[:-1] + "i"}
    return ["ending"] if loses_y or (one.lesson == "silent-e" and VOWEL.fullmatch(one.letters)) else []


def _at_the_suffix(key: Sounded, one: Try, pattern: str | None, alike: bool) -> list[str]:
    if one.grapheme.start not in key.suffix or pattern == "doubling":
        return []
    if one.lesson == "unstressed-vowel" and pattern and one.letters and len(key.word) - one.grapheme.end > 1:
        return ["suffix", "unstressed-vowel"]
    tries_sh = one.grapheme.sound.endswith(("SH", "ZH", "CH")) and _TRY_AT_SH.fullmatch(one.letters)
    return ["suffix"] if alike or tries_sh or (pattern and one.grapheme.is_written_vowel) else []


def _vowel_pattern(key: Sounded, one: Try, alike: bool) -> str | None:
    (_, spelling, sound), lesson, written = one.grapheme, one.lesson, one.letters
    if not sound:
        return lesson if not written or (lesson == "unstressed-vowel" and VOWEL.fullmatch(written)) else None
    if not written:
        return lesson if lesson in {"unstressed-vowel", "short-vowel"} else None
    if spelling.endswith("gh") and written in {spelling[:-2] + kept for kept in ("", "g", "h")}:
        return "vowel-team" if _SILENT_E_FOLLOWS.match(one.after) else "silent-letter"
    if spelling.endswith("r") and written.endswith("r") and (written == spelling + "r" or spelling == written + "r"):
        return "doubling"
    if spelling.endswith(("r", "re")):
        return "silent-e" if spelling == written + "e" else lesson if alike or VOWEL_AND_R.fullmatch(written) else None
    if written.endswith("r"):  # An r that is not there can be heard only in some accents.
        keeps_lesson = lesson == "vowel-team" or (lesson == "unstressed-vowel" and one.after)
        return (lesson if keeps_lesson else "r-controlled") if alike else None
    if not VOWEL.fullmatch(written):
        return lesson if lesson == "vowel-team" and (alike or written in spelling) else None
    if lesson == "long-vowel":
        split = _SILENT_E_FOLLOWS.match(key.word, one.grapheme.end) and not key.ending
        replaces_e = split and alike and not _SILENT_E_FOLLOWS.match(one.after)
        return "silent-e" if replaces_e or (written == spelling + "e" and not one.after) else lesson
    if lesson != "sounds-right":
        return lesson
    if alike:
        return None  # The word as a whole decides whether it sounds right.
    if len(spelling) > 1:
        return "vowel-team"
    is_short = sound in {"AH", "IH", "EH", "AA"} and not _SILENT_E_FOLLOWS.match(one.after)
    return "short-vowel" if is_short and len(written) == 1 else None


def _consonant_pattern(key: Sounded, one: Try, alike: bool) -> str | None:
    (_, spelling, sound), lesson, written = one.grapheme, one.lesson, one.letters
    if not sound:
        return lesson if written in spelling else None
    if written == spelling * 2 or spelling == written * 2:
        return "doubling"
    if not written:
        return _lost_consonant_pattern(key, one)
    if lesson == "digraph":
        near = alike or written in DIGRAPHS or written in spelling or _FOR_DIGRAPH.fullmatch(f"{spelling} {written}")
        return lesson if near else None
    if lesson == "x-sound" or (written == "x" and sound == "K"):
        return "x-sound" if set(written) <= set("cgksxz") else None
    if sound in {"K", "K W"} and set(written) <= set("ckquw"):
        return "k-sound"
    if written in DIGRAPHS and alike:
        return "digraph"
    if written in {"kn", "wr"}:
        return "silent-letter"
    if lesson == "soft-c-g" or (sound in {"S", "JH"} and written in {"c", "sc", "g", "dg"}):
        misheard = (sound, written) in {("JH", "g"), ("JH", "d"), ("SH", "s")}
        return "soft-c-g" if alike or misheard or written in spelling else None
    return "similar-sounds" if not alike and _SIMILAR.fullmatch(f"{sound} {written}") else None


def _lost_consonant_pattern(key: Sounded, one: Try) -> str | None:
    start, spelling, _ = one.grapheme
    if spelling in {key.word[start - 1 : start], key.word[start + 1 : start + 2]}:
        return "doubling"  # The two c's of success have different sounds.
    if spelling == "r" and re.match("[aeiou]r", one.after):
        return None  # It has only moved past the vowel.
    for pattern, cluster in (("blend", key.blended), ("syllable-join", key.blended | key.abutting)):
        # A cluster is cut short only if another of its consonants is still there.
        keeps_first = cluster & {one.place - 1, one.place - 2} and one.before[-1:] not in "aiou"
        keeps_next = cluster & {one.place + 1, one.place + 2} and one.after[:1] not in "aeiou"
        if one.place in cluster and (keeps_first or keeps_next):
            return pattern
    return None


def _extra_letter_pattern(key: Sounded, one: Try) -> str | None:
    letter, after_consonant = one.letters, re.search("[^aeiou]$", one.before)
    if not VOWEL.match(letter):
        if letter in {one.before[-1:], one.after[:1]}:
            return "doubling"
        if one.before.endswith("x") and letter in "csz":
            return "x-sound"
        return (
            "suffix"
            if letter in "cst" and one.grapheme.end == key.suffix.start > 0 and re.match("[cst]i", one.after)
            else None
        )
    if key.ending and one.grapheme.end >= key.ending.start and one.after and letter in "eiy":
        return "ending"
    if not after_consonant:
        return None
    if letter == "e" and one.after in {"", "d"}:
        return "ending" if one.after else "silent-e"  # Toled for told borrows the -ed of other verbs.
    if one.before[-1] not in "wy" and re.match("[lrm]|n(?!t$)" if letter == "e" else "[^aeiouy]", one.after):
        return "extra-syllable" if re.search("[aeiouy]", one.before) else "blend"
    return None

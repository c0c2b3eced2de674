"""Names the pattern behind each grapheme that a child got wrong in an English word."""

import re
from collections.abc import Iterator
from itertools import groupby

import Levenshtein

from gradebook.spelling.english.attempts import VOWEL, VOWEL_AND_R, Try, spells, tries
from gradebook.spelling.english.graphemes import Grapheme
from gradebook.spelling.english.lexicon import SCHWA
from gradebook.spelling.english.phonics import DIGRAPHS, Sounded, sounded
from gradebook.spelling.slips import Account, Slip, span

_ENDINGS = frozenset({"", "s", "es", "ed", "ing", "ly"})
_SILENT_E_FOLLOWS = re.compile(r"(?:[^aeiouy]|th|ch|st|ng)e(?:s|d|ly|ful|ment|less|ness)?$")
_SIMILAR = {
    "P": "b",
    "B": "p",
    "T": "d",
    "D": "t",
    "K": "g",
    "G": "ck",
    "F": "v",
    "V": "f",
    "S": "z",
    "M": "n",
    "N": "m",
}
_FOR_DIGRAPH = {"th": {"f", "v", "d", "ff"}, "ch": {"j"}, "ph": {"v"}}
_LONG_SOUNDS = frozenset({"EY", "IY", "AY", "OW", "UW", "Y UW"})


def account(entry: str, written: str, variety: str) -> Account:
    key = sounded(entry)
    if written == key.word:
        return Account([], 0, 0)
    if _has_another_ending(key, written):
        return Account([Slip("ending", tuple(key.ending) or (len(key.word) - 1,))], 0, 0)
    wrong = [
        one for one in tries(key, written, variety) if one.extra or one.letters != key.graphemes[one.index].letters
    ]
    slips, wrong = _missing_syllables(key, wrong)
    strangeness = 1.5 * len(slips)
    unexplained, by_ear = 0, []
    for one in _without_echoes(key, wrong):
        alike = _sounds_alike(key, one, variety)
        patterns = list(_extra_patterns(key, one) if one.extra else _patterns(key, one, alike))
        positions = _positions(key, one)
        if alike and patterns in ([], ["sounds-right"]):
            by_ear += positions
        elif patterns and patterns != ["sounds-right"]:
            slips += [Slip(pattern, positions) for pattern in patterns]
        else:
            unexplained += 1
        if not alike:
            size = Levenshtein.distance("" if one.extra else key.graphemes[one.index].letters, one.letters)
            strangeness += 0.6 * size if patterns else size
    if by_ear and not strangeness:
        slips.append(Slip("sounds-right", tuple(by_ear)))
    return Account(slips, unexplained, strangeness)


def _has_another_ending(key: Sounded, written: str) -> bool:
    """Such as jump or jumping for jumped, and every way of joining the right ending on wrongly."""
    for stem in {key.stem, key.word}:
        if written.startswith(stem) and len(stem) > 2:
            added = written[len(stem) :]
            is_doubling = len(added) == 1 and added == stem[-1]
            if (added in _ENDINGS and not is_doubling) or (added == "d" and stem.endswith("e")):
                # Leaving a doubled letter single, or an e out, has its own lesson as well.
                return not (key.ending and stem == key.stem and added and _is_nearly(key, added, written))
    return False


def _is_nearly(key: Sounded, added: str, written: str) -> bool:
    return key.word == key.stem + key.stem[-1] + added and written != key.word


def _missing_syllables(key: Sounded, wrong: list[Try]) -> tuple[list[Slip], list[Try]]:
    """Takes out each run of lost graphemes that has both a vowel and a consonant, in a word of three syllables."""
    slips: list[Slip] = []
    if sum(grapheme.is_vowel for grapheme in key.graphemes) < 3:
        return slips, wrong
    lost = [one for one in wrong if not one.letters]
    for _, numbered in groupby(enumerate(lost), lambda item: item[1].index - item[0]):
        run = [one for _, one in numbered]
        gone = [key.graphemes[one.index] for one in run]
        vowels = sum(grapheme.is_vowel for grapheme in gone)
        if vowels == 1 and any(not grapheme.is_vowel and grapheme.sound for grapheme in gone) and run[-1].after:
            slips.append(Slip("missing-syllable", span(gone[0].start, gone[-1].end)))
            wrong = [one for one in wrong if one not in run]
    return slips, wrong


def _without_echoes(key: Sounded, wrong: list[Try]) -> Iterator[Try]:
    """Rane for rain, or caik for cake, is one choice of how to spell a vowel, though it changes two places."""
    vowels = {one.index for one in wrong if not one.extra and one.letters and key.graphemes[one.index].is_vowel}
    for one in wrong:
        if one.extra:
            echo = one.letters == "e" and one.after in {"", "s", "ly"} and bool({one.index - 1, one.index - 2} & vowels)
            echo = echo and one.index - 1 not in key.ending
        else:
            lost_e = key.lessons[one.index] == "silent-e" and not one.letters
            echo = lost_e and one.index - 1 in vowels and key.lessons[one.index - 1] == "r-controlled"
        if not echo:
            yield one


def _positions(key: Sounded, one: Try) -> tuple[int, ...]:
    grapheme = key.graphemes[max(one.index - 1, 0) if one.extra else one.index]
    return span(grapheme.start, grapheme.end)


def _sounds_alike(key: Sounded, one: Try, variety: str) -> bool:
    if one.extra:
        return one.letters == "e" and not one.after and not re.search(r"(?<![aeiou])[aeiou][^aeiou]$", one.before)
    _, spelling, sound = key.graphemes[one.index]
    if not one.letters:
        lengthens = spelling == "e" and one.index > 1 and key.graphemes[one.index - 2].sound in _LONG_SOUNDS
        if not sound:
            return not lengthens or bool(re.search(r"[aeiou][aeiouyw].$", one.before))
        return sound == SCHWA and one.after[:1] in {"l", "n", "r"} and bool(one.before)
    softened = one.after[:1] in {"e", "i", "y"}
    if one.letters in {"c", "cc", "sc"} and softened != (sound == "S"):
        return False
    if one.letters == "g" and sound == "JH" and not softened:
        return False
    if sound in _LONG_SOUNDS and len(one.letters) == 1 and not re.match(r"$|[aeiou]|[^aeiou]h?l?[aeiouy]", one.after):
        return False
    if one.letters == "a" + "r" and sound == "AE":
        return variety == "british" and bool(re.match("s|th|f|n[tcd]", one.after))
    return spells(one.letters, sound, variety)


def _patterns(key: Sounded, one: Try, alike: bool) -> Iterator[str]:
    grapheme, lesson = key.graphemes[one.index], key.lessons[one.index]
    pattern = _vowel_pattern(key, one, alike) if _is_vowel_letter(grapheme) else _consonant_pattern(key, one, alike)
    at_the_join = bool(key.ending) and grapheme.end >= key.ending.start and key.word[key.ending.start :] != "s"
    if pattern == "doubling" or (pattern == "silent-e" and grapheme.start not in key.ending):
        yield "suffix" if pattern == "silent-e" and grapheme.start in key.suffix else pattern
        if at_the_join:
            yield "ending"
    elif grapheme.start in key.ending and (pattern or alike or not one.letters):
        yield "ending"
    elif grapheme.start in key.suffix and (alike or (pattern and _is_vowel_letter(grapheme))):
        yield "suffix"
        if lesson == "unstressed-vowel" and one.letters and len(key.word) - grapheme.end > 1:
            yield "unstressed-vowel"
    elif pattern:
        yield pattern


def _is_vowel_letter(grapheme: Grapheme) -> bool:
    if not grapheme.sound:
        return grapheme.letters in {"a", "e", "i", "o", "u"}
    return grapheme.is_vowel and grapheme.letters not in {"l", "ll", "m", "n"}


def _vowel_pattern(key: Sounded, one: Try, alike: bool) -> str | None:
    grapheme, lesson, written = key.graphemes[one.index], key.lessons[one.index], one.letters
    if not grapheme.sound:
        return lesson if not written or (lesson == "unstressed-vowel" and VOWEL.fullmatch(written)) else None
    if not written:
        return lesson if lesson in {"unstressed-vowel", "short-vowel"} else None
    if grapheme.letters.endswith("gh") and written in {grapheme.letters[:-2] + kept for kept in ("", "g", "h")}:
        return "vowel-team" if _SILENT_E_FOLLOWS.match(one.after) else "silent-letter"
    if grapheme.letters.endswith("r"):
        return lesson if VOWEL_AND_R.fullmatch(written) or alike else None
    if written.endswith("r"):
        return ("vowel-team" if lesson == "vowel-team" else "r-controlled") if alike else None
    if not VOWEL.fullmatch(written):
        return lesson if lesson == "vowel-team" and (alike or written in grapheme.letters) else None
    if lesson == "long-vowel":
        split = _SILENT_E_FOLLOWS.match(key.word, grapheme.end) and not key.ending
        if split and alike and not _SILENT_E_FOLLOWS.match(one.after):
            return "silent-e"
        return lesson if alike or len(written) > 1 or {written, grapheme.letters} <= set("eiy") else None
    if lesson == "sounds-right" and not alike:
        return "vowel-team" if len(grapheme.letters) > 1 else None
    return lesson


def _consonant_pattern(key: Sounded, one: Try, alike: bool) -> str | None:
    (_, spelling, sound), lesson, written = key.graphemes[one.index], key.lessons[one.index], one.letters
    if not sound:
        return lesson if written in spelling else None
    if written and (written == spelling * 2 or spelling == written * 2):
        return "doubling"
    if not written:
        return "blend" if one.index in key.blended and _keeps_a_neighbour(key, one) else None
    if lesson == "digraph":
        near = alike or written in DIGRAPHS or written in spelling or written in _FOR_DIGRAPH.get(spelling, ())
        return lesson if near else None
    if written in DIGRAPHS and (alike or (written, sound) in {("th", "F"), ("th", "V")}):
        return "digraph"
    if written in {"kn", "wr", "mb"}:
        return "silent-letter"
    if sound in {"S", "JH"} and (lesson == "soft-c-g" or written in {"c", "sc", "g", "dg"}):
        return "soft-c-g" if alike or written in spelling else None
    if sound in {"K", "K W"} and set(written) <= set("ckquw"):
        return "k-sound"
    return "similar-sounds" if not alike and len(written) == 1 and written in _SIMILAR.get(sound, "") else None


def _keeps_a_neighbour(key: Sounded, one: Try) -> bool:
    """A blend is cut short only if another of its consonants is there."""
    before, after = one.index - 1, one.index + 1
    return (before in key.blended and one.before[-1:] not in "aeiou") or (
        after in key.blended and one.after[:1] not in "aeiou"
    )


def _extra_patterns(key: Sounded, one: Try) -> Iterator[str]:
    start = key.graphemes[one.index].start if one.index < len(key.graphemes) else len(key.word)
    if not VOWEL.match(one.letters):
        if one.letters in {one.before[-1:], one.after[:1]}:
            yield "doubling"
    elif key.ending and start >= key.ending.start and one.after and one.letters in "eiy":
        yield "ending"
    elif one.letters == "e" and not one.after and one.before[-1:] not in "aeiou":
        yield "silent-e"
    elif {one.index - 1, one.index} <= key.blended and re.match("[rlw]", one.after):
        yield "blend"

"""Which lesson each part of an English word belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gradebook.spelling.english.graphemes import Grapheme, alphabet, graphemes
from gradebook.spelling.english.lexicon import SCHWA, pronunciations, respelt
from gradebook.spelling.patterns import word_sets
from gradebook.spelling.slips import Slip, matches, span

DIGRAPHS = frozenset({"ch", "sh", "th", "ph", "wh", "ck", "ng", "tch", "gh"})
_SHORT = {"a": {"AE"}, "e": {"EH"}, "i": {"IH"}, "o": {"AA", "AO"}, "u": {"AH", "UH"}}
_LONG = {"a": {"EY"}, "e": {"IY"}, "i": {"AY", "IY"}, "o": {"OW"}, "u": {"UW", "Y UW"}, "y": {"AY", "IY"}}
_BLEND = re.compile(
    r"[BKFGPS] L|([BKDFGPT]|TH|SH) R|S [KMNPTW]|[TD] W|S K W"  # These start a syllable,
    r"|M [PB]|N ([DTS]|CH|JH|TH)|NG [KG]|L ([DTPKFMV]|TH)|[FKP] T|K S T|K CH"  # and these end one.
)
_SUFFIX = re.compile(
    r"(?:(?<=..)(?:ss?|[tcx])i(?:on|an|al|ous|en[tc]e?|ate|ation)|(?<=..)[ts]ure|(?<=...)(?:[ie]?ous|[ai]bl[ey]|[ae]n(?:t|c[ey])|[aeo]ry)"
    r"|(?<=.[^aeiouylrw])(?:le|el|al))(?=(?:s|d|ly|ally|al)?$)"
)
_ENDING = re.compile(r"(?:i?ed|ing|i?es|(?<!s)s|i?ly|i?ful|i?ness|i?less|ment|ier|i?est)$")
_SPOTS = {
    "ie-ei": r"(?<=c)ei|(?<=[^aeiouctr])ie(?=[^rtsd]|[sd].)|(?<=[bfgp]r)ie(?=[fnsv])|(?<=[sw])ei(?=[rz])|(?<=th)ei",
    "doubling": r"(?<=..fu)l$|(?<=^unti)l|(?<=^a)l(?=[wmrst])",
    "similar-sounds": r"v|z|(?<=[aeiou])[bdg]$|(?<=[aeiou])m(?=[pb])",
    "extra-syllable": r"(?<=[aeiou][^aeiou])[bdgpt][lr](?=[aiouy]|e[^ds])|th[lm](?=[aeiou])",
}


@dataclass(frozen=True)
class Sounded:
    """A word, cut up for teaching."""

    word: str
    graphemes: tuple[Grapheme, ...]
    syllables: int
    lessons: tuple[str | None, ...]
    """The pattern that each grapheme is an instance of."""
    blended: frozenset[int]
    """The graphemes that are part of a blend."""
    abutting: frozenset[int]
    """The consonants that meet where one syllable ends and the next begins."""
    stem: str
    """The word before its ending was added, or the word itself."""
    ending: range
    suffix: range


@lru_cache(maxsize=8192)
def sounded(entry: str) -> Sounded:
    word, cut = re.sub("['-]", "", entry), graphemes(entry)
    stem, ending = _stem_and_ending(word) if "'" not in entry else (word, range(0))
    heard = [(index, grapheme) for index, grapheme in enumerate(cut) if grapheme.sound]
    blended: set[int] = set()
    abutting: set[int] = set()
    for (first, one), (second, other) in pairwise(heard):
        if second == first + 1 and other.start not in ending and _BLEND.fullmatch(f"{one.sound} {other.sound}"):
            blended |= {first, second}
        elif not one.is_vowel and not other.is_vowel and any(later.is_vowel for later in cut[second:]):
            abutting |= {first, second}
    syllables = sum(grapheme.is_vowel for grapheme in cut)
    suffix = _SUFFIX.search(word) if syllables > 1 else None
    return Sounded(
        word,
        cut,
        syllables,
        tuple(_lesson(grapheme, word) for grapheme in cut),
        frozenset(blended),
        frozenset(abutting - blended),
        stem,
        ending,
        range(*suffix.span()) if suffix and not _is_stressed_ending(cut, suffix.start()) else range(0),
    )


def spots(entry: str) -> Iterator[Slip]:
    """Each place where the word gives a real chance of an error."""
    key = sounded(entry)
    word, everywhere = key.word, span(0, len(key.word))
    for index in range(len(key.graphemes)):
        yield from _grapheme_spots(key, index)
    for pattern, spot in _SPOTS.items():
        yield from (Slip(pattern, positions) for positions in matches(spot, word))
    if key.ending and (key.stem + "s" != word or key.stem.endswith("y")):
        yield Slip("ending", tuple(key.ending))
    if key.suffix:
        yield Slip("suffix", tuple(key.suffix))
    if key.syllables > 2:
        yield Slip("missing-syllable", everywhere)
    if respelt(word, "american") != respelt(word, "british"):
        yield Slip("variety", everywhere)
    if word in word_sets("word-forms"):
        yield Slip("word-form", everywhere)


def _grapheme_spots(key: Sounded, index: int) -> Iterator[Slip]:
    grapheme, lesson = key.graphemes[index], key.lessons[index]
    positions = span(grapheme.start, grapheme.end)
    if lesson and grapheme.start not in key.ending and not (lesson == "silent-e" and grapheme.start in key.suffix):
        yield Slip(lesson, positions)
    if index in key.blended:
        yield Slip("blend", positions)
    if index in key.abutting:
        yield Slip("syllable-join", positions)
    if lesson == "r-controlled" and grapheme.letters.endswith("e"):
        yield Slip("silent-e", positions[-1:])
    if grapheme.is_vowel and grapheme.letters.endswith("rr"):
        yield Slip("doubling", positions[-2:])
    if grapheme.is_vowel and grapheme.letters.endswith("gh"):
        yield Slip("silent-letter", positions[-2:])
    if lesson == "short-vowel" and re.match("[bdfglmnprt][aeiouy]", key.word[grapheme.end :]):
        yield Slip("doubling", (grapheme.end,))  # Habit sounds as if it should be spelt like rabbit.


def rule_broken_by(swap: Slip, word: str) -> Iterator[Slip]:
    """Some swaps are no slip of the pen, but a spelling rule not yet learnt."""
    if swap.positions in matches(_SPOTS["ie-ei"], word):
        yield Slip("ie-ei", swap.positions)
    if swap.positions in matches(r"(?<=.[^aeiouylr])(?:le|el)(?=s?$)", word):
        yield Slip("suffix", swap.positions)


def _lesson(grapheme: Grapheme, word: str) -> str | None:
    if not grapheme.sound:
        return _silent_lesson(grapheme, word)
    if grapheme.is_written_vowel:
        return _vowel_lesson(grapheme, word)
    spelling, sound = grapheme.letters, grapheme.sound
    if spelling in DIGRAPHS:
        return "digraph"
    if spelling == spelling[0] * 2:
        return "doubling"
    if (spelling, sound) in {("c", "S"), ("c", "SH"), ("g", "JH"), ("dg", "JH")}:
        return "soft-c-g"
    if spelling.startswith("x") and " " in sound:
        return "x-sound"
    return "k-sound" if sound in {"K", "K W"} else None


def _silent_lesson(grapheme: Grapheme, word: str) -> str:
    spelling, before, after = grapheme.letters, word[: grapheme.start], word[grapheme.end :]
    if spelling == "e":
        if re.match("[aiou]", after):
            return "soft-c-g" if before.endswith(("c", "g")) else "vowel-team"
        return "unstressed-vowel" if re.match(r"[rn][aeiouy]", after) else "silent-e"
    if spelling in {"a", "i", "o", "u"} and not before.endswith(("g", "q", "b", "sc", "rc")):
        return "unstressed-vowel"
    return "silent-letter"


def _vowel_lesson(grapheme: Grapheme, word: str) -> str:
    spelling, sound, after = grapheme.letters, grapheme.sound, word[grapheme.end :]
    if sound.endswith("R"):
        swallowed = SCHWA in sound and re.match(r"[aiouy]|e[^ds]|es.", after)
        return "unstressed-vowel" if swallowed else "r-controlled"
    if sound == SCHWA and re.search("[cg]e[ao]", word[grapheme.start - 1 : grapheme.end]):
        return "soft-c-g"  # The e of "noticeable" is there to soften the c.
    if SCHWA in sound or (
        sound == "IY" and spelling in {"i", "e"} and re.match("[aou]|en", after) and grapheme.start > 2
    ):
        return "unstressed-vowel"
    if spelling in {"y", "ey"} and not after and (sound == "IY" or spelling == "y"):
        return "final-y"
    if len(spelling) > 1:
        return "vowel-team" if spelling in alphabet().usual.get(sound, ()) else "sounds-right"
    if sound in _SHORT.get(spelling, ()):
        return "short-vowel"
    if after[:1] == "r" and sound not in _LONG.get(spelling, ()):
        return "r-controlled"
    return "long-vowel" if sound in _LONG.get(spelling, ()) else "sounds-right"


def _is_stressed_ending(cut: tuple[Grapheme, ...], start: int) -> bool:
    """The "ent" of "prevent" is heard clearly, so it is no suffix to be learnt."""
    vowels = [grapheme for grapheme in cut if grapheme.end > start and grapheme.is_vowel]
    return len(vowels) == 1 and SCHWA not in vowels[0].sound and vowels[0].letters != "y"


def _stem_and_ending(word: str) -> tuple[str, range]:
    """An ending counts only if what is left is a word that starts with the same sounds: not so in "thing" or "bed"."""
    said = [_consonants_and_stress(sounds) for sounds in pronunciations(word)]
    for start in range(2, len(word)):
        for stem in _possible_stems(word[:start], word[start:]) if _ENDING.match(word, start) else ():
            if not re.search("[aeiouy]", stem) or (len(stem) < 3 and stem not in {"go", "do", "be"}):
                continue
            for part in map(_consonants_and_stress, pronunciations(stem)):
                if not said or any(whole.startswith(part) and whole != part for whole in said):
                    return stem, range(start, len(word))
    return word, range(0)


def _possible_stems(root: str, ending: str) -> list[str]:
    """The words that could have become `root` as the ending was added, the likeliest first."""
    if ending.startswith("i") and ending != "ing":
        return [root + "y"]
    if ending == "es":
        return [root] if root.endswith(("ss", "x", "ch", "sh", "o")) else [root + "e"] if root[-1] in "scgz" else []
    if ending not in {"ed", "ing"}:
        return [root, root + "e"] if ending in {"ly", "ment"} and root.endswith("u") else [root]
    if root[-1] != root[-2]:
        return [root + "e", root]
    return [root, root[:-1]] if root[-1] in "lsfz" else [root[:-1], root]


def _consonants_and_stress(sounds: tuple[str, ...]) -> str:
    """Unstressed vowels change as endings are added, so they are not compared."""
    return (
        " ".join(sound[:-1] if sound[-1] in "12" else sound for sound in sounds if sound[-1] != "0" or sound == "ER0")
        + " "
    )

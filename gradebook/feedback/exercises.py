"""What the on-screen exercises need: something to say, letters that keyboards lack, and pairs to tell apart."""

import re
from dataclasses import dataclass
from functools import cached_property

from gradebook.feedback.comparison import Comparison
from gradebook.practice.bank import Pair, contrast_pairs, difference, pattern_pairs

ENGLISH = {"british": "en-GB", "american": "en-US"}
VOICES = {"fr": "fr-FR", "es": "es-ES", "de": "de-DE", "pinyin": "zh-CN"}
EXTRA_LETTERS = {"fr": "àâçéèêëîïôùû", "es": "áéíñóúü", "de": "äöüß", "pinyin": "āáǎàēéěèīíǐìōóǒòūúǔùüǖǘǚǜ"}
ABOUT_TWO_LETTERS = ("reversal", "similar-sounds")
HAN = re.compile(r"[\u3400-\u9fff]+")


@dataclass
class Exercises:
    comparison: Comparison
    prompt: str

    @property
    def voice(self) -> str:
        return VOICES.get(self._language) or ENGLISH[self.comparison.variety]

    @property
    def language_tag(self) -> str:
        return "zh-Latn-pinyin" if self._language == "pinyin" else self.voice

    @property
    def spoken(self) -> str:
        """A Chinese voice can't be trusted with pinyin, so it is given the prompt's characters, or nothing."""
        return "".join(HAN.findall(self.prompt)) if self._language == "pinyin" else self.comparison.shown

    @property
    def extra_letters(self) -> list[str]:
        """All of the language's, so that the buttons do not give the word away."""
        own = [letter for letter in self.comparison.shown if letter.isalpha() and not letter.isascii()]
        return list(dict.fromkeys([*EXTRA_LETTERS.get(self._language, ""), *own]))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Words that differ as the student's letters differ from the key's, such as bat and pat for b and p."""
        comparison, pattern = self.comparison, self.comparison.pattern
        if not comparison.edits or self._language == "pinyin":
            return []
        slips = [difference(comparison.shown, comparison.written or "")]
        slips += [(edit.expected, edit.written) for edit in comparison.edits if edit.expected and edit.written]
        found = list(dict.fromkeys(pair for slip in slips for pair in contrast_pairs(*slip, self._language)))
        if pattern is None or pattern.id in ABOUT_TWO_LETTERS:
            return found
        # The same letters may be another matter: "berd" for bird has nothing to do with pin and pen.
        own = pattern_pairs(self._language).get(pattern.id, ())
        return [pair for pair in found if pair in own or pair[::-1] in own] or list(own)

    @property
    def _language(self) -> str:
        return self.comparison.rules.language

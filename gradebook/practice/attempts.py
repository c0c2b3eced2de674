"""Marked answers, taken apart into single tries at single words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gradebook.practice.bank import levels
from gradebook.spelling.diagnosis import diagnose
from gradebook.spelling.edits import aligned, aligned_words, letters
from gradebook.spelling.english.lexicon import respelt
from recognition.reader.rules import Kind, Rules, comparable

WORD = re.compile(r"\b[^\W\d_]+(?:['-][^\W\d_]+)*\b")
LONGEST_WORD = 24  # Letters that fit a row of a practice sheet.
SHORTEST_HIDDEN = 4  # "knee" can be copied out of "knees", but "he" is not copied out of "the".


@dataclass(frozen=True)
class Target:
    """A word that a question asked for."""

    word: str
    rules: Rules
    accepted: tuple[str, ...]
    clue: str = ""


@dataclass(frozen=True)
class Attempt:
    target: Target
    right: bool
    written: str | None = None
    """A wrong try's letters, where they are sure or confirmed."""


@dataclass(frozen=True)
class Asked:
    """A question, as far as its words go."""

    keys: tuple[str, ...]
    """The teacher's own answers, without any spelling that was accepted for everyone."""
    prompt: str
    rules: Rules
    printed: str
    """All the text on its worksheet, in lower case."""
    variety: str = "british"
    forgive_reversals: bool = False

    def attempts(self, key: str, written: str | None, right: bool) -> list[Attempt]:
        """`key` and `written` are an answer's `key` and `letters`."""
        own = next((each for each in self.keys if comparable(each, self.rules) == key), None)
        if right and own is None:
            return []  # Allowed for the score, but neither the right spelling nor an error held against them.
        if self.rules.kind == Kind.SENTENCE:
            found = list(self._in_sentence(own or self.keys[0], written)) if written else []
        else:
            found = [Attempt(self._target(own or self.keys[0]), right, None if right else written)]
        return [each for each in found if self._counts(each)]

    def _target(self, closest: str) -> Target:
        if self.rules.kind == Kind.VOCABULARY:
            return Target(closest, self.rules, (closest,), self.prompt)
        local = respelt(self.keys[0], self.variety)
        word = local if local in self.keys else self.keys[0]
        return Target(word, self.rules, tuple(dict.fromkeys((word, *self.keys))), self.prompt)

    def _counts(self, attempt: Attempt) -> bool:
        word = attempt.target.word.lower()
        if len(word) > LONGEST_WORD or not WORD.search(word):
            return False
        if not attempt.right or word not in self.printed:
            return True
        return len(word) < SHORTEST_HIDDEN and word not in WORD.findall(self.printed)

    def _in_sentence(self, sentence: str, written: str) -> Iterator[Attempt]:
        words = list(WORD.finditer(sentence))
        folded = [comparable(word[0], self.rules).replace(" ", "") for word in words]
        at = 0
        for count, given in _shared_out(folded, WORD.findall(written), self.rules.language):
            if count and given:
                start, end = words[at].start(), words[at + count - 1].end()
                opens = not sentence[:start].strip(" \"'¿¡(") or sentence[:start].rstrip(" \"'¿¡(")[-1] in ".?!"
                target = self._sentence_word(sentence[start:end], opens, f"{sentence[:start]}___{sentence[end:]}")
                key, given = comparable(target.word, target.rules), comparable(given, target.rules)
                lenient = replace(target.rules, forgive_reversals=self.forgive_reversals)
                if comparable(key, lenient) == comparable(given, lenient):
                    yield Attempt(target, True)
                elif not diagnose(key, given, self.rules.language, self.variety).different_word:
                    yield Attempt(target, False, given)
            at += count

    def _sentence_word(self, word: str, opens: bool, clue: str) -> Target:
        """The capital that opens a sentence is no part of the spelling. It is kept where the word may be a name."""
        if not opens:
            return Target(word, self.rules, (word,), clue)
        plain = word.lower() if word.lower() in levels(self.rules.language) else word
        return Target(plain, replace(self.rules, case=False), tuple(dict.fromkeys((plain, word.lower()))), clue)


def _shared_out(expected: list[str], written: list[str], language: str) -> list[tuple[int, str]]:
    """In order, how many of the expected words each piece of the writing stands for."""
    if not expected or not written:
        return []
    if language != "pinyin":
        pieces = aligned_words(" ".join(expected), " ".join(written))
        return [(len(piece.expected), " ".join(piece.written)) for piece in pieces]
    # Pinyin is compared without its spaces, so its letters are lined up instead.
    owners = iter([index for index, word in enumerate(expected) for _ in letters(word)])
    shares, owner = [""] * len(expected), 0
    for wanted, given in aligned("".join(expected), "".join(written)):
        owner = next(owners) if wanted else owner
        shares[owner] += given
    return [(1, share) for share in shares]

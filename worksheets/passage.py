"""A dictation. Each word is a question, so that review and the heatmaps stay word by word."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError

from recognition.books.dictation import words_of
from recognition.reader.rules import Kind, tidy
from worksheets.limits import MAX_QUESTIONS
from worksheets.paper.content import Item
from worksheets.wordlist import Entry


def passage_entries(text: str, punctuated: bool) -> list[Entry]:
    words = [(line, word) for line, each in enumerate(text.splitlines(), 1) for word in words_of(tidy(each))]
    if not words:
        raise ValidationError("There are no words here. Paste the passage.")
    if len(words) > MAX_QUESTIONS:
        raise ValidationError(f"This passage has {len(words):,} words. A dictation holds at most {MAX_QUESTIONS}.")
    keys = [(line, word if punctuated else _bare(word)) for line, word in words]
    return [Entry(line, Kind.NUMBER if key.isdecimal() else Kind.SPELLING, "", [key], 1) for line, key in keys]


def _bare(word: str) -> str:
    return re.sub(r"^\W+|[^\w%]+$", "", word)


def respelt(passage: str, keys: Sequence[str]) -> str:
    """The passage after its words have been edited one by one, with its punctuation kept where that can be done."""
    words = words_of(passage)
    if len(words) != len(keys):
        return " ".join(keys)
    done = ""
    for word, key in zip(words, keys, strict=True):
        before, _, passage = passage.partition(word)
        done += before + (word.replace(_bare(word), key) if key == _bare(key) else key)
    return done + passage


def sentences_of(passage: str) -> list[Item]:
    """For reading out, each worth its words."""
    sentences = filter(words_of, re.split(r"(?<=[.!?])\s+(?=[^\W\d])|\n", passage))
    return [Item(at, at, Kind.SENTENCE, "", (each,), len(words_of(each))) for at, each in enumerate(sentences, 1)]

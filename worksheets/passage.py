"""A dictation. Each word is a question, so that review and the heatmaps stay word by word."""

import re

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
    keys = [(line, word if punctuated else re.sub(r"^\W+|[^\w%]+$", "", word)) for line, word in words]
    return [Entry(line, Kind.NUMBER if key.isdecimal() else Kind.SPELLING, "", [key], 1) for line, key in keys]


def sentences_of(passage: str) -> list[Item]:
    """For reading out, each worth its words."""
    sentences = filter(words_of, re.split(r"(?<=[.!?])\s+(?=[^\W\d])|\n", passage))
    return [Item(at, at, Kind.SENTENCE, "", (each,), len(words_of(each))) for at, each in enumerate(sentences, 1)]

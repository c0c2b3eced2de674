"""Checks on what a teacher types, made when it is saved rather than after a class has written on it."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from recognition.reader.rules import Rules, comparable, unreadable
from worksheets.limits import MAX_ACCEPTED_ANSWERS, MAX_ANSWER_LENGTH
from worksheets.paper.fonts import unprintable


def check_keys(keys: Sequence[str], rules: Rules) -> None:
    if not keys:
        raise ValidationError("There is no answer.")
    if len(keys) > MAX_ACCEPTED_ANSWERS:
        raise ValidationError(f"A question can have at most {MAX_ACCEPTED_ANSWERS} accepted answers.")
    for key in keys:
        if len(key) > MAX_ANSWER_LENGTH:
            raise ValidationError(f"“{key[:30]}…” is longer than {MAX_ANSWER_LENGTH} characters.")
        if strange := unreadable(key, rules):
            raise ValidationError(f"Penmark can't read {_quoted(strange)} in handwriting, so it can't mark “{key}”.")
        if not comparable(key, rules):
            raise ValidationError(f"“{key}” has nothing in it to mark.")
        check_printable(key)


def check_printable(text: str) -> None:
    if strange := unprintable(text):
        raise ValidationError(f"Penmark can't print {_quoted(strange)} in “{text}”.")


def _quoted(characters: Sequence[str]) -> str:
    return ", ".join(f"“{character}”" for character in characters)

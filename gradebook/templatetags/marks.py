from django import template

from gradebook.marking.models import Answer, Outcome
from gradebook.spelling.edits import MAX_LETTERS, aligned
from gradebook.spelling.patterns import catalogue

register = template.Library()

SIGNS = {Outcome.RIGHT: "✓", Outcome.ACCEPTED: "✓", Outcome.NEAR: "½", Outcome.REVIEW: "?", Outcome.BLANK: "–"}


@register.filter
def sign(outcome: str) -> str:
    return SIGNS.get(Outcome(outcome), "✗")


@register.inclusion_tag("marking/_letters.html")
def letters_against_key(answer: Answer) -> dict[str, object]:
    """The key above what was written, letter by letter. Where the letters are unsure, it is what was read."""
    written = answer.letters or (answer.text.lower() if answer.key.islower() else answer.text)[:MAX_LETTERS]
    columns = aligned(answer.key, written)
    kinds = ["same" if e == w else "missing" if not w else "extra" if not e else "swapped" for e, w in columns]
    return {
        "key": answer.key,
        "written": written,
        "columns": [(*column, kind) for column, kind in zip(columns, kinds, strict=True)],
    }


@register.filter
def pattern_names(answer: Answer, language: str) -> list[str]:
    patterns = catalogue(language)
    return [patterns[each].name for each in answer.patterns if each in patterns]

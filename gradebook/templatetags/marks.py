from django import template

from gradebook.marking.models import Answer, Outcome
from gradebook.spelling.edits import aligned
from gradebook.spelling.patterns import catalogue

register = template.Library()

SIGNS = {Outcome.RIGHT: "✓", Outcome.ACCEPTED: "✓", Outcome.NEAR: "½", Outcome.REVIEW: "?", Outcome.BLANK: "–"}


@register.filter
def sign(outcome: str) -> str:
    return SIGNS.get(Outcome(outcome), "✗")


@register.inclusion_tag("marking/_letters.html")
def letters_against_key(answer: Answer) -> dict[str, object]:
    """The key above what was written, letter by letter. Unsure letters are never shown as slips."""
    columns = aligned(answer.key, answer.letters or "")
    kinds = ["same" if e == w else "missing" if not w else "extra" if not e else "swapped" for e, w in columns]
    return {"answer": answer, "columns": [(*column, kind) for column, kind in zip(columns, kinds, strict=True)]}


@register.filter
def pattern_names(answer: Answer, language: str) -> list[str]:
    patterns = catalogue(language)
    return [patterns[each].name for each in answer.patterns if each in patterns]

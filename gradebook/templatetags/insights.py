from collections.abc import Iterable, Sequence
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

from gradebook.insights.evidence import LeftOut
from gradebook.insights.heatmaps import Cell

register = template.Library()


@register.filter
def cells(row: Iterable[Cell | None]) -> SafeString:
    """A heatmap has over a thousand cells, which a template's loop would take most of the page's time to draw."""
    return mark_safe("".join(map(_cell, row)))


@register.filter
def cell(one: Cell | None) -> SafeString:
    return cells([one])


def _cell(one: Cell | None) -> str:
    if one is None:
        return "<td></td>"
    text, shade, meaning, link = map(escape, one)
    return f'<td class="{shade}"><a href="{link}" title="{meaning}">{text}</a></td>'


@register.filter
def listed(words: list[str]) -> str:
    return str(get_text_list(list(words), "and"))


@register.filter
def total(left_out: Sequence[LeftOut]) -> int:
    return sum(each.total for each in left_out)

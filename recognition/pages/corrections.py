"""Parts a child's answers on printed paper from what a teacher has added in another colour."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

from recognition.pages.flat import SCALE, FlatPage
from recognition.pages.ink import Ink
from recognition.pages.pens import in_another_pen, part_pens
from recognition.pages.sharing import Share
from recognition.pages.writing import Writing, clean

TALL_LETTER = 5 * SCALE
HEAD_START = 3.0  # Millimetres.


def childs_writing(page: FlatPage, ink: Ink, share: Callable[[Ink], list[Share]]) -> list[Writing | None]:
    """For each line, without what is in a marking colour. It is unclear where either of them may have written it."""
    wholes = [clean(ink, each) for each in share(ink)]
    if not _in_another_pen(page, ink, wholes):
        return wholes
    childs = replace(ink, darkness=part_pens(ink, page.picture).marks.darkness)
    kept = [clean(childs, each) for each in share(childs)]
    odd = _in_another_pen(page, childs, kept)
    # With so many lines in nothing else, the colour may be the child's, and the plain pen the teacher's.
    swapped = 3 * sum(map(bool, kept)) < 2 * sum(map(bool, wholes))
    for index, (own, whole) in enumerate(zip(kept, wholes, strict=True)):
        if own and (swapped or index in odd or _colour_comes_first(own, whole)):
            kept[index] = replace(own, unclear=True)
        elif whole and not own:
            kept[index] = replace(whole, unclear=True, ticks=0)
    return kept


def _colour_comes_first(own: Writing, whole: Writing | None) -> bool:
    return whole is not None and not whole.ticks and whole.box.left < own.box.left - HEAD_START


def _in_another_pen(page: FlatPage, ink: Ink, writings: list[Writing | None]) -> set[int]:
    written = {index: writing for index, writing in enumerate(writings) if writing}
    return set(compress(written, in_another_pen(list(written.values()), ink, page.picture, TALL_LETTER)))

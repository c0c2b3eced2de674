"""The regions of a worksheet's blanks, on their way to the editor and back."""

import json
from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from gradebook.models import Blank
from recognition.blanks.regions import MOST_REGIONS, Region, Regions
from recognition.pages.layout import Box
from worksheets.models import Question, Worksheet

SMALLEST = 0.01  # Of the page, either way.

GARBLED = "Those boxes did not arrive whole, so nothing was saved. Please try again."
OUT_OF_DATE = "The pages or the key changed while you were working, so nothing was saved. Check the boxes again."
NO_ANSWERS = "Give at least one box a question."
TOO_MANY = f"A page can have up to {MOST_REGIONS} boxes."


class CannotSave(Exception):
    """The message is the cause, in a teacher's words."""


def for_editor(worksheet: Worksheet, blanks: Sequence[Blank]) -> dict[str, object]:
    """Proposed regions take, in order, the questions that no saved region has."""
    taken = _placed(blanks)
    questions = {each.pk: each for each in worksheet.questions.all() if not each.left_out or each.pk in taken}
    free = (pk for pk in questions if pk not in taken)
    regions = []
    for blank in blanks:
        if name := blank.regions.name:
            regions.append({"blank": blank.pk, "role": "name", "box": name})
        for question, box in blank.regions.answers:
            role = question if blank.saved else next(free, None)
            regions.append({"blank": blank.pk, "role": role if role in questions else None, "box": box})
    keys = [{"id": pk, "number": each.number, "key": str(each)} for pk, each in questions.items()]
    return {"questions": keys, "regions": regions}


def without_a_region(worksheet: Worksheet, blanks: Sequence[Blank]) -> list[Question]:
    return list(worksheet.counted_questions().exclude(pk__in=_placed(blanks)))


def version_of(blanks: Sequence[Blank]) -> str:
    return " ".join(f"{blank.pk}:{blank.changed.timestamp()}" for blank in blanks)


@transaction.atomic
def save_regions(worksheet: Worksheet, blanks: Sequence[Blank], sent: str) -> None:
    """`sent` is the editor's JSON. A region's role is a question's id, "name", or null for one that is not marked."""
    try:
        regions = [(int(each["blank"]), _role(each["role"]), _box(each["box"])) for each in json.loads(sent)]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise CannotSave(GARBLED) from error
    questions = Counter(role for _, role, _ in regions if isinstance(role, int))
    if not questions:
        raise CannotSave(NO_ANSWERS)
    if max(questions.values()) > 1:
        raise CannotSave(GARBLED)
    pages = {pk for pk, _, _ in regions}
    if set(questions) - set(worksheet.questions.values_list("pk", flat=True)) or pages - {each.pk for each in blanks}:
        raise CannotSave(OUT_OF_DATE)
    for blank in blanks:
        own = [(role, box) for pk, role, box in regions if pk == blank.pk]
        if len(own) > MOST_REGIONS + 1:
            raise CannotSave(TOO_MANY)
        answers = tuple(Region(role, box) for role, box in own if not isinstance(role, str))
        name = next((box for role, box in own if role == "name"), None)
        blank.stored, blank.saved = Regions(answers, name).as_dict(), True
        blank.save(update_fields=["stored", "saved", "changed"])


def _placed(blanks: Sequence[Blank]) -> set[int]:
    return {region.question for blank in blanks if blank.saved for region in blank.regions.answers if region.question}


def _role(sent: int | str | None) -> int | str | None:
    return sent if sent in ("name", None) else int(sent or "")


def _box(sent: list[float]) -> Box:
    box = Box(*(round(float(edge), 4) for edge in sent))
    if not (all(0 <= edge <= 1 for edge in box) and min(box.right - box.left, box.bottom - box.top) >= SMALLEST):
        raise ValueError(f"{box} is not on the page.")
    return box

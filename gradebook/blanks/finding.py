"""What a worker asks of a photo with no QR code: is it a copy of one of the teacher's own worksheets?"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from gradebook.models import Blank
from recognition.blanks import copies
from recognition.pages.cutting import Crop
from recognition.pages.files import Photo
from worksheets.models import Question

BLANKS_KEPT = 128  # Under 1 MB each.


@dataclass(frozen=True)
class Copy:
    worksheet_id: int
    picture: bytes  # The flattened JPEG.
    crops: list[Crop]
    name: list[np.ndarray]  # The lines of handwriting in the name's region.


def find_copy(photo: Photo, worksheet_ids: Collection[int]) -> Copy | None:
    """Raises PageNotFound for a page that has a blank's lines but other print."""
    saved = Blank.objects.filter(worksheet__in=worksheet_ids, saved=True).order_by("-worksheet_id", "pk")
    worksheets = {
        _prepared(pk, changed): owner for pk, changed, owner in saved.values_list("pk", "changed", "worksheet")
    }
    filled = copies.find_filled(photo, list(worksheets)) if worksheets else None
    if filled is None:
        return None
    worksheet_id = worksheets[filled.blank]
    questions = set(Question.objects.filter(worksheet=worksheet_id).values_list("pk", flat=True))
    crops = [crop for crop in filled.crops if crop.question in questions]
    return Copy(worksheet_id, filled.page.jpeg(), crops, filled.name)


@lru_cache(BLANKS_KEPT)
def _prepared(pk: int, changed: datetime) -> copies.Blank:
    """`changed` is only part of the cache's key."""
    blank = Blank.objects.get(pk=pk)
    return copies.Blank(bytes(blank.picture), blank.regions)

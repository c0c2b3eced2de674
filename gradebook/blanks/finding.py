"""What a worker asks of a photo with no QR code: is it a copy of one of the teacher's own worksheets?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from gradebook.models import Blank
from recognition.blanks import copies
from recognition.pages.cutting import Crop
from recognition.pages.files import Photo
from recognition.reader.runtime import Reader
from worksheets.models import Question

BLANKS_KEPT = 128  # Under 1 MB each.


@dataclass(frozen=True)
class Copy:
    worksheet_id: int
    picture: bytes  # The flattened JPEG.
    crops: list[Crop]
    name: list[np.ndarray]  # The lines of handwriting in the name's region.
    reused: bool  # Other worksheets have this blank too, so only the answers can tell which it is.


def find_copy(photo: Photo, worksheet_ids: Sequence[int], reader: Reader) -> Copy | None:
    """Of worksheets with the very same blank, the first is taken.

    Raises PageNotFound for a page that has a blank's lines but other print.
    """
    saved = Blank.objects.filter(worksheet__in=worksheet_ids, saved=True).values_list("pk", "changed", "worksheet")
    owners: dict[copies.Blank, int] = {}
    users: dict[bytes, list[int]] = defaultdict(list)
    for pk, changed, worksheet_id in sorted(saved, key=lambda row: worksheet_ids.index(row[2])):
        blank = _prepared(pk, changed)
        users[blank.jpeg].append(worksheet_id)
        if users[blank.jpeg][0] == worksheet_id:
            owners[blank] = worksheet_id
    filled = copies.find_filled(photo, list(owners), reader) if owners else None
    if filled is None:
        return None
    questions = set(Question.objects.filter(worksheet=owners[filled.blank]).values_list("pk", flat=True))
    crops = [crop for crop in filled.crops if crop.question in questions]
    reused = len(set(users[filled.blank.jpeg])) > 1
    return Copy(owners[filled.blank], filled.page.jpeg(), crops, filled.name, reused)


@lru_cache(BLANKS_KEPT)
def _prepared(pk: int, changed: datetime) -> copies.Blank:
    """`changed` is only part of the cache's key."""
    blank = Blank.objects.get(pk=pk)
    return copies.Blank(bytes(blank.picture), blank.regions)

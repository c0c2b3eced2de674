"""A copy of a worksheet is written on the same paper."""

from collections.abc import Mapping
from uuid import uuid4

from gradebook.models import Blank, Page, Upload
from recognition.blanks.regions import Region, Regions
from worksheets.models import Worksheet


def copy_blanks(original: Worksheet, copy: Worksheet, questions: Mapping[int | None, int]) -> None:
    """`questions` gives the copy's id for each of the original's. The box of any other is no longer marked."""
    for blank in original.blanks.filter(saved=True).select_related("page__upload"):
        upload = Upload.objects.create(
            teacher=copy.owner, batch=uuid4(), name=str(blank)[-255:], page_count=1, blank_for=copy
        )
        page = Page.objects.create(upload=upload, state=Page.State.SET_ASIDE)
        answers = tuple(Region(questions.get(question), box) for question, box in blank.regions.answers)
        stored = Regions(answers, blank.regions.name).as_dict()
        Blank.objects.create(worksheet=copy, page=page, picture=blank.picture, stored=stored, saved=True)

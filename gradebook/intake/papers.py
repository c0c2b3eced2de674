"""Which paper a photo shows: a Penmark sheet, a copy of the teacher's own worksheet, or any other."""

from dataclasses import dataclass

from django.utils import timezone

from gradebook.access import visible
from gradebook.blanks.finding import find_copy
from gradebook.intake.owners import recent_assignments
from gradebook.models import Page, Sheet, Work
from recognition.books.scanning import Scan, scan
from recognition.pages.cutting import Crop, cut_answers
from recognition.pages.files import Photo
from recognition.pages.layout import NAME, marker_set
from recognition.pages.locate import Search
from recognition.reader.runtime import Reader
from worksheets.models import PrintedLayout, Worksheet

NO_CODE = "Penmark could not read this sheet's QR code."
NOT_YOURS = "This sheet was not printed for any of your classes."
WHICH_PAGE = "This is not a sheet that was printed for that student. Check the name and the short code on it."


class Unplaced(Exception):
    """The message says why the page must wait for the teacher."""


@dataclass(frozen=True)
class Cut:
    """Printed paper, flattened and cut into its answers. A handwritten name is the crop for question `NAME`."""

    worksheet_id: int
    crops: list[Crop]
    picture: bytes
    may_be_another: bool = False  # Other worksheets are printed on the very same paper.


def recognise(page: Page, photo: Photo, reader: Reader) -> Cut | Scan:
    search = Search(photo)
    page.layout = page.layout or _layout_in(page, search)
    if page.layout:
        flat = search.flatten(page.layout.layout)
        return Cut(page.layout.worksheet_id, cut_answers(flat, reader), flat.jpeg())
    recent = [page.work.assignment] if page.work else recent_assignments(page.upload.teacher)
    given_first = sorted(recent, key=lambda assignment: assignment.date > timezone.localdate())
    if copy := find_copy(photo, [assignment.worksheet_id for assignment in given_first], reader):
        name = Crop(NAME, copy.name, (0, 0, 1, 0.1), False)
        return Cut(copy.worksheet_id, [name, *copy.crops], copy.picture, copy.reused)
    return scan(photo, reader)


def _layout_in(page: Page, search: Search) -> PrintedLayout | None:
    """None unless it is a Penmark sheet. A named sheet also gives the page its student."""
    if page.work is None and (token := search.token()):
        teacher = page.upload.teacher
        if sheet := visible(Sheet, teacher).select_related("layout", "work").filter(token=token).first():
            page.work = sheet.work
            return sheet.layout
        if unnamed := PrintedLayout.objects.filter(token=token, worksheet__in=visible(Worksheet, teacher)).first():
            return unnamed
        raise Unplaced(NOT_YOURS)
    if search.marker_set is None:
        return None
    if page.work is None:
        raise Unplaced(NO_CODE)
    return _printed_for(page.work, search.marker_set)


def _printed_for(work: Work, markers: int) -> PrintedLayout:
    """Corner markers vary with a sheet's token, so they tell its pages apart when the QR code is spoilt."""
    printed = [(sheet.token, sheet.layout) for sheet in work.sheets.select_related("layout")]
    printed += [(each.token or "", each) for each in work.assignment.worksheet.layouts.exclude(token=None)]
    fitting = [layout for token, layout in printed if marker_set(token) == markers]
    if len(fitting) != 1:
        raise Unplaced(WHICH_PAGE)
    return fitting[0]

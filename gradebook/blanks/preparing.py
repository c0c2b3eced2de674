"""What a worker does with the page of a blank: flattens it, and proposes where its answers go."""

from django.db import transaction

from gradebook.intake.filing import finish
from gradebook.models import Blank, Page
from recognition.blanks.copies import LEAST_LETTERS
from recognition.blanks.preparing import as_stored, flatten_blank
from recognition.blanks.printed import Print
from recognition.blanks.proposing import propose
from recognition.pages.files import Photo, UnreadableFile
from recognition.reader.runtime import Reader

MOST_PAGES = 12

TOO_LONG = f"This file has more than {MOST_PAGES} pages. Save just this worksheet's pages as a PDF, and upload that."
NO_PRINT = (
    "There is too little print on this page for Penmark to know a copy of it. Lines alone can be marked as plain paper."
)


def prepare_blank(page: Page, photo: Photo, reader: Reader) -> None:
    assert page.upload.blank_for_id
    if (page.upload.page_count or 1) > MOST_PAGES:
        page.upload.pages.filter(state=Page.State.WAITING).exclude(pk=page.pk).delete()
        raise UnreadableFile(TOO_LONG)
    turns = Blank.objects.filter(page=page).values_list("turns", flat=True).first() or 0
    picture = flatten_blank(photo, turns)
    printed = Print.of(picture)
    if len(printed.tiles) < 1.5 * LEAST_LETTERS:
        raise UnreadableFile(NO_PRINT)
    made = {"picture": as_stored(picture), "stored": propose(printed, reader).as_dict(), "saved": False}
    with transaction.atomic():
        if finish(page, Page.State.SET_ASIDE):
            Blank.objects.update_or_create(worksheet_id=page.upload.blank_for_id, page=page, defaults=made)

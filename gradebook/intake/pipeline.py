"""What a worker does with a page: open it, place it, flatten it, cut it, read it and file the marks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import IO

from django.core.files.base import ContentFile
from django.db import InterfaceError, OperationalError, transaction

from gradebook.access import visible
from gradebook.intake import claims
from gradebook.intake.filing import file_marks, finish
from gradebook.intake.receiving import receive
from gradebook.marking.recording import ReadAnswer
from gradebook.models import Page, Sheet
from recognition.pages import files, locate
from recognition.pages.cutting import Crop, cut_answers
from recognition.reader.reading import Reading
from recognition.reader.runtime import Reader, load_reader

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 4
PAGES_A_GPU_BATCH = 8

NO_CODE = "Penmark could not find this page's QR code."
NOT_YOURS = "This sheet was not printed for any of your classes."
KEEPS_CRASHING = "Penmark stopped each time it tried this page. Take the photo again, or save it as a JPEG."
UNEXPECTED = "Something went wrong in Penmark while it read this page. The server's log has the details."


@dataclass(frozen=True)
class CutPage:
    page: Page
    crops: list[Crop]
    picture: bytes


@cache
def shared_reader() -> Reader:
    return load_reader(threads=1)


def mark_next_pages() -> bool:
    """False when nothing was waiting."""
    reader = shared_reader()
    with claims.claimed(PAGES_A_GPU_BATCH if reader.on_gpu else 1) as pages:
        ready = []
        for page in pages:
            with failing_alone(page):
                ready += cut(page)
        readings = iter(reader.read([line for each in ready for crop in each.crops for line in crop.lines]))
        for each in ready:
            found = [
                ReadAnswer(crop.question, crop.box, Reading.joined([*islice(readings, len(crop.lines))]), crop.doubtful)
                for crop in each.crops
            ]
            with failing_alone(each.page):
                file_marks(each.page, each.picture, found, reader.model_id)
    return bool(pages)


@contextmanager
def failing_alone(page: Page) -> Iterator[None]:
    """A page records why it failed, and the rest go on."""
    try:
        yield
    except files.UnreadableFile as error:
        finish(page, Page.State.FAILED, str(error))
    except (OperationalError, InterfaceError):
        raise  # The database is at fault, not the page, which is found again when its claim lapses.
    except Exception:
        log.exception("Page %s could not be marked.", page.pk)
        finish(page, Page.State.FAILED, UNEXPECTED)


def cut(page: Page) -> list[CutPage]:
    """The page ready for reading, or nothing if it ends here."""
    if page.attempts > MAX_ATTEMPTS:
        raise files.UnreadableFile(KEEPS_CRASHING)
    with page.upload.file.open("rb") as file:
        if page.upload.page_count is None:
            if files.is_archive(file):
                unpack(page, file)
                return []
            queue_other_pages(page, files.count_pages(file))
        photo = files.open_page(file, page.index)
    try:
        problem = "" if page.work_id else place(page, locate.read_token(photo))
        if problem or page.layout is None:
            finish(page, Page.State.UNPLACED, problem, locate.preview(photo))
            return []
        flat = locate.flatten(photo, page.layout.layout)
    except locate.PageNotFound as error:
        finish(page, Page.State.FAILED, str(error), locate.preview(photo))
        return []
    return [CutPage(page, cut_answers(flat), flat.jpeg())]


def place(page: Page, token: str | None) -> str:
    """Gives the page its student and layout, or returns why not."""
    if token is None:
        return NO_CODE
    sheet = visible(Sheet, page.upload.teacher).select_related("layout").filter(token=token).first()
    if sheet is None:
        return NOT_YOURS
    page.work_id, page.layout = sheet.work_id, sheet.layout
    return ""


def unpack(page: Page, file: IO[bytes]) -> None:
    """Each file in the ZIP becomes an upload of its own. After a crash, those already taken show as repeats."""
    archive = page.upload
    for member in files.unpack(file):
        receive(archive.teacher, archive.batch, member.name, ContentFile(member.data), member.problem)
    with transaction.atomic():
        if claims.still_ours(page):
            archive.delete()
            transaction.on_commit(lambda: archive.file.delete(save=False))


@transaction.atomic
def queue_other_pages(page: Page, count: int) -> None:
    page.upload.page_count = count
    page.upload.save(update_fields=["page_count"])
    others = [Page(upload=page.upload, index=index, turn=page.turn + index) for index in range(1, count)]
    Page.objects.bulk_create(others, ignore_conflicts=True)

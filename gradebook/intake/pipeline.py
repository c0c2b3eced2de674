"""What a worker does with a page: open it, recognise its paper, read it and file the marks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from django.core.files.base import ContentFile
from django.db import transaction

from gradebook.blanks.preparing import prepare_blank
from gradebook.intake import claims, originals, papers
from gradebook.intake.filing import file_answers, file_lines, finish
from gradebook.intake.receiving import receive
from gradebook.marking.recording import ReadAnswer
from gradebook.models import Page, Upload
from gradebook.operating.trouble import TROUBLES
from gradebook.retraining.serving import shared_reader
from recognition.books.scanning import BlankPage, Scan
from recognition.pages import files, locate
from recognition.reader.reading import Reading
from recognition.reader.runtime import Reader

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 6
PAGES_A_GPU_BATCH = 8


def mark_next_pages() -> bool:
    """False when nothing was waiting."""
    reader = shared_reader()
    with claims.claimed(PAGES_A_GPU_BATCH if reader.on_gpu else 1) as pages:
        ready: list[tuple[Page, papers.Cut]] = []
        for page in pages:
            with failing_alone(page):
                paper = look_at(page, reader)
                if isinstance(paper, papers.Cut):
                    ready.append((page, paper))
                elif paper:
                    file_lines(page, paper.jpeg(), paper.lines, reader.model_id)
        # Crops are read together, which keeps a GPU busy.
        readings = iter(reader.read([line for _, cut in ready for crop in cut.crops for line in crop.lines]))
        for page, cut in ready:
            found = []
            for crop in cut.crops:
                own = [*islice(readings, len(crop.lines))]
                lines = list(zip(crop.lines, own, strict=True))
                found.append(ReadAnswer(crop.question, crop.box, Reading.joined(own), crop.doubtful, lines))
            with failing_alone(page):
                file_answers(page, cut, found, reader.model_id)
    originals.let_go(Upload.objects.filter(pk__in=[page.upload_id for page in pages]))
    if read_again := [page.pk for page in pages if page.source]:
        originals.drop_spent_sources(Page.objects.filter(pk__in=read_again))
    return bool(pages)


@contextmanager
def failing_alone(page: Page) -> Iterator[None]:
    """A page records why it failed, and the rest go on."""
    try:
        yield
    except files.UnreadableFile as error:
        finish(page, Page.State.FAILED, str(error))
    except TROUBLES:
        raise  # The database or the storage is at fault, not the page, which is found again when its claim lapses.
    except Exception:
        log.exception("Page %s could not be marked.", page.pk)
        finish(page, Page.State.FAILED, Page.UNEXPECTED, b"" if page.picture else preview_of(page))


def preview_of(page: Page) -> bytes:
    """Empty if it was opening the photo that failed."""
    try:
        return locate.preview(originals.photo_of(page))
    except TROUBLES:
        raise
    except Exception:
        return b""


def look_at(page: Page, reader: Reader) -> papers.Cut | Scan | None:
    """What is on the page, or None if it ends here."""
    if page.attempts > MAX_ATTEMPTS:
        raise files.UnreadableFile(Page.KEEPS_CRASHING)
    if page.upload.file and page.upload.page_count is None:
        with page.upload.file.open("rb") as file:
            if files.is_archive(file):
                unpack(page, file)
                return None
            queue_other_pages(page, files.count_pages(file))
            photo = files.open_page(file, page.index)
    else:
        photo = originals.photo_of(page)
    if page.upload.blank_for_id:
        prepare_blank(page, photo, reader)
        return None
    if page.attempts > 1 and not page.picture:
        originals.keep_picture(page, locate.preview(photo))
    try:
        return papers.recognise(page, photo, reader)
    except papers.Unplaced as error:
        finish(page, Page.State.UNPLACED, str(error), locate.preview(photo))
    except locate.PageNotFound as error:
        # A two-sided scan has a blank back for every sheet. A photo of nothing is a mistake to point out.
        a_back = isinstance(error, BlankPage) and (page.upload.page_count or 1) > 1
        finish(page, Page.State.BLANK if a_back else Page.State.FAILED, str(error), locate.preview(photo))
    return None


def unpack(page: Page, file: IO[bytes]) -> None:
    """Each file in the ZIP becomes an upload of its own. After a crash, those already taken show as repeats."""
    archive = page.upload
    for member in files.unpack(file):
        receive(
            archive.teacher, archive.batch, member.name, ContentFile(member.data), member.problem, archive.blank_for
        )
    with transaction.atomic():
        if claims.still_ours(page):
            archive.delete()


@transaction.atomic
def queue_other_pages(page: Page, count: int) -> None:
    page.upload.page_count = count
    page.upload.save(update_fields=["page_count"])
    others = [Page(upload=page.upload, index=index, turn=page.turn + index) for index in range(1, count)]
    Page.objects.bulk_create(others, ignore_conflicts=True)

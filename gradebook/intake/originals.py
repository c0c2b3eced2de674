"""An upload can say where a photo was taken, and hold a whole class. It is kept only until its pages are read.

A page that may be read again keeps a `source` of its own: the same pixels, upright, and nothing else.
"""

import io
import logging
from contextlib import suppress
from datetime import timedelta

from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet
from django.utils import timezone

from gradebook.models import Page, Upload
from gradebook.operating.drafts import store
from gradebook.privacy.files import discard, empty
from recognition.pages import files

log = logging.getLogger(__name__)

KEEPS_CRASHING = "Penmark stopped each time it tried this page. Take the photo again, or save it as a JPEG."
UNEXPECTED = "Something went wrong in Penmark while it read this page. The server's log has the details."
GONE = "Penmark no longer has this photo. Upload it again."
TIME_TO_RETRY = timedelta(days=7)

MAY_BE_READ_AGAIN = (Q(state__in=Page.IN_TRAY) & ~Q(picture="")) | Q(blank__isnull=False)


def photo_of(page: Page) -> files.Photo:
    """For a page whose upload has been let go."""
    if not page.source:
        if not page.picture:
            raise files.UnreadableFile(GONE)
        # It was marked for the wrong child. Its flattened picture is about to be replaced, perhaps by a small one.
        with page.picture.open("rb") as picture:
            store(page.source, ContentFile(picture.read()))
    with page.source.open("rb") as source:
        return files.open_page(source)


def let_go(uploads: QuerySet[Upload]) -> None:
    """Removes the original of each that has no page left to read."""
    for upload in uploads.exclude(file=""):
        states = set(upload.pages.order_by().values_list("state", flat=True).distinct())
        if states == {Page.State.MARKED} or (Page.State.WAITING not in states and _can_do_without(upload)):
            empty(Upload.objects.filter(pk=upload.pk), "file")


def drop_spent_sources(pages: QuerySet[Page]) -> None:
    empty(pages.exclude(state=Page.State.WAITING).exclude(MAY_BE_READ_AGAIN), "source")


def _can_do_without(upload: Upload) -> bool:
    try:
        for page in upload.pages.filter(MAY_BE_READ_AGAIN, source="").defer("scan"):
            _keep_source(page)
    except Exception:
        log.exception("Upload %s is kept until the next try.", upload.pk)
        return False
    needing = Q(state=Page.State.WAITING)  # A teacher may have sent one back in the meantime.
    if upload.received > timezone.now() - TIME_TO_RETRY:
        # Where the fault was Penmark's, there is no clean copy to try again from.
        needing |= Q(state=Page.State.FAILED, problem__in=[KEEPS_CRASHING, UNEXPECTED], source="")
    return not upload.pages.filter(needing).exists()


def _keep_source(page: Page) -> None:
    from PIL import Image

    with suppress(FileNotFoundError, files.UnreadableFile):  # Another worker was first, or the picture must do.
        with page.upload.file.storage.open(page.upload.file.name or "") as original:
            photo = files.open_page(original, page.index)
        jpeg = io.BytesIO()
        Image.fromarray(photo).save(jpeg, "JPEG", quality=95, subsampling=0)
        store(page.source, ContentFile(jpeg.getvalue()))
        if not Page.objects.filter(MAY_BE_READ_AGAIN, pk=page.pk, source="").update(source=page.source.name):
            discard([page.source.name])

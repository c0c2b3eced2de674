"""An upload can say where a photo was taken, and hold a whole class. It is kept only until its pages are read.

A page that may be read again keeps a `source` of its own: the same pixels, upright, and nothing else.
"""

import io
import logging
from contextlib import suppress

from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet

from gradebook.models import Page, Upload
from gradebook.operating.drafts import store
from gradebook.privacy.files import discard, empty
from recognition.pages import files

log = logging.getLogger(__name__)

GONE = "Penmark no longer has this photo. Take it again."
MAY_BE_READ_AGAIN = (Q(state__in=Page.IN_TRAY) & ~Q(picture="")) | Q(blank__isnull=False)


def photo_of(page: Page) -> files.Photo:
    """The best that is left of it: its source, its upload, or else its picture."""
    if not page.source:
        if page.upload.file:
            with page.upload.file.open("rb") as original:
                return files.open_page(original, page.index)
        if not page.picture:
            raise files.UnreadableFile(GONE)
        # It was marked for the wrong child. Its flattened picture is about to be replaced, perhaps by a small one.
        with page.picture.open("rb") as picture:
            store(page.source, ContentFile(picture.read()))
    with page.source.open("rb") as source:
        return files.open_page(source)


def keep_picture(page: Page, picture: bytes) -> None:
    """Ahead of a try that may crash. Only a page with a picture is known to open safely, and so gets a source."""
    store(page.picture, ContentFile(picture))
    Page.objects.filter(pk=page.pk, claim=page.claim).update(picture=page.picture.name)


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
    return not upload.pages.filter(state=Page.State.WAITING).exists()  # A teacher may have sent one back meanwhile.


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

"""Taking a file in. It is stored and queued here, and first opened by a worker."""

import hashlib
from uuid import UUID

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from gradebook.access import visible
from gradebook.intake.tasks import wake_workers
from gradebook.models import Page, Upload
from gradebook.operating.disk import check_room
from gradebook.operating.drafts import store
from gradebook.operating.trouble import DISK_FULL, TROUBLES, trouble_behind
from recognition.reader.rules import tidy
from worksheets.models import Worksheet

MAX_FILE_BYTES = 900_000_000
TOO_LARGE = f"This file is larger than {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files."


def receive(
    teacher: User, batch: UUID, name: str, file: File, problem: str = "", blank_for: Worksheet | None = None
) -> Upload:
    """Raises one of `TROUBLES` if the disk is full or the machine otherwise fails, and then nothing is kept."""
    upload = Upload(teacher=teacher, batch=batch, name=tidy(name)[-255:], blank_for=blank_for)
    problem = TOO_LARGE if file.size > MAX_FILE_BYTES else problem
    if not problem:
        check_room(file.size)
        digest = hashlib.sha256()
        for chunk in file.chunks(1 << 20):
            digest.update(chunk)
        upload.digest = digest.hexdigest()
        store(upload.file, file)
    try:
        _queue(upload, problem)
    except TROUBLES as error:
        if trouble_behind(error) is DISK_FULL:  # After a lost connection, the upload may have been committed.
            upload.file.delete(save=False)
        raise
    return upload


@transaction.atomic
def _queue(upload: Upload, problem: str) -> None:
    User.objects.select_for_update(no_key=True).get(pk=upload.teacher_id)  # Two copies sent at once take turns.
    if not problem and not upload.blank_for and _is_repeat(upload):
        upload.file.delete(save=False)
    upload.save()
    state = Page.State.FAILED if problem else Page.State.WAITING if upload.file else Page.State.REPEAT
    upload.pages.create(state=state, problem=problem, turn=next_turn(upload.teacher))
    wake_workers()


def _is_repeat(upload: Upload) -> bool:
    """A file that came to nothing may be tried again."""
    in_use = [Page.State.WAITING, Page.State.MARKED, Page.State.UNPLACED, Page.State.SECOND]
    return visible(Page, upload.teacher).filter(upload__digest=upload.digest, state__in=in_use).exists()


def next_turn(teacher: User) -> int:
    """Pages queue behind their own teacher's, so one huge pile does not hold up someone else's single page."""
    return Page.objects.filter(state=Page.State.WAITING, upload__teacher=teacher).count()

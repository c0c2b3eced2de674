"""Taking a file in. It is stored and queued here, and first opened by a worker."""

import hashlib
from uuid import UUID

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from gradebook.access import visible
from gradebook.intake.tasks import wake_workers
from gradebook.models import Page, Upload
from recognition.reader.rules import tidy
from worksheets.models import Worksheet

MAX_FILE_BYTES = 900_000_000
TOO_LARGE = f"This file is larger than {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files."


def receive(
    teacher: User, batch: UUID, name: str, file: File, problem: str = "", blank_for: Worksheet | None = None
) -> Upload:
    upload = Upload(teacher=teacher, batch=batch, name=tidy(name)[-255:], blank_for=blank_for)
    problem = TOO_LARGE if file.size > MAX_FILE_BYTES else problem
    if not problem:
        digest = hashlib.sha256()
        for chunk in file.chunks(1 << 20):
            digest.update(chunk)
        upload.digest = digest.hexdigest()
        upload.file.save("upload", file, save=False)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=teacher.pk)  # Two copies sent at once take turns.
        if not problem and not blank_for and _is_repeat(upload):
            upload.file.delete(save=False)
        upload.save()
        state = Page.State.FAILED if problem else Page.State.WAITING if upload.file else Page.State.REPEAT
        upload.pages.create(state=state, problem=problem, turn=next_turn(teacher))
        wake_workers()
    return upload


def _is_repeat(upload: Upload) -> bool:
    """A file that came to nothing may be tried again."""
    in_use = [Page.State.WAITING, Page.State.MARKED, Page.State.UNPLACED, Page.State.SECOND]
    return visible(Page, upload.teacher).filter(upload__digest=upload.digest, state__in=in_use).exists()


def next_turn(teacher: User) -> int:
    """Pages queue behind their own teacher's, so one huge pile does not hold up someone else's single page."""
    return Page.objects.filter(state=Page.State.WAITING, upload__teacher=teacher).count()

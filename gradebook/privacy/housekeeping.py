"""What each worker clears away between pages."""

import logging
import time

from django.core.management import call_command
from django.db import connection

from gradebook.intake.originals import drop_spent_sources, let_go
from gradebook.models import Page, Upload
from gradebook.operating.drafts import discard_abandoned
from gradebook.privacy import files
from gradebook.privacy.models import Discarded
from gradebook.privacy.retention import remove_old_pictures, remove_unwanted_pictures
from gradebook.retraining.samples import forget_unlabelled

log = logging.getLogger(__name__)
FIRST_SECONDS, EVERY_SECONDS = 30, 15 * 60


def tidy_up() -> None:
    remove_old_pictures()
    remove_unwanted_pictures()
    forget_unlabelled()
    let_go(Upload.objects.all())
    drop_spent_sources(Page.objects.all())
    discard_abandoned()
    files.remove(Discarded.objects.all())
    call_command("clearsessions")


def keep_house() -> None:
    time.sleep(FIRST_SECONDS)  # A worker that has just started has pages waiting.
    while True:
        try:
            tidy_up()
        except Exception:
            log.exception("Old files could not be cleared away. Trying again in %s seconds.", EVERY_SECONDS)
        connection.close()
        time.sleep(EVERY_SECONDS)

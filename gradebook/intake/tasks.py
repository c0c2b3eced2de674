import logging
import math
import threading
import time

from celery import shared_task
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

from gradebook.operating.trouble import TROUBLES, trouble_behind

log = logging.getLogger(__name__)

# With no Redis the broker lives inside the worker, so `penmark serve` passes this on to it down a pipe.
work_arrived = threading.Event()


class Setback:
    """The last time that the machine kept this worker from marking."""

    PAUSE_SECONDS, SHOWN_SECONDS = 3, 20

    def __init__(self) -> None:
        self._cause, self._at = "", -math.inf

    def note(self, error: Exception) -> None:
        if trouble := trouble_behind(error):
            self._cause, self._at = trouble.cause, time.monotonic()
            log.warning("%s Pages will wait. %s", trouble.cause, error.__cause__ or error)

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self._at < self.PAUSE_SECONDS

    @property
    def cause(self) -> str:
        return self._cause if time.monotonic() - self._at < self.SHOWN_SECONDS else ""


setback = Setback()


@shared_task(name="mark_waiting_pages")
def mark_waiting_pages() -> None:
    """Marks pages until none is waiting. It is safe to run at any time, any number of times."""
    from gradebook.intake.pipeline import mark_next_pages  # The web process never loads the reader.

    try:
        while mark_next_pages():
            pass
    except TROUBLES as error:
        setback.note(error)


def send_hint() -> None:
    try:
        mark_waiting_pages.delay()
    except OperationalError as error:
        log.warning("The broker is not answering, so pages will wait until it is back: %s", error)


def wake_workers() -> None:
    transaction.on_commit(send_hint if settings.REDIS_URL else work_arrived.set)

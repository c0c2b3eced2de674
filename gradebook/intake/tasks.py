import logging
import threading

from celery import shared_task
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

log = logging.getLogger(__name__)

# With no Redis the broker lives inside the worker, so `penmark serve` passes this on to it down a pipe.
work_arrived = threading.Event()


@shared_task(name="mark_waiting_pages")
def mark_waiting_pages() -> None:
    """Marks pages until none is waiting. It is safe to run at any time, any number of times."""
    from gradebook.intake.pipeline import mark_next_pages  # The web process never loads the reader.

    while mark_next_pages():
        pass


def send_hint() -> None:
    try:
        mark_waiting_pages.delay()
    except OperationalError as error:
        log.warning("The broker is not answering, so pages will wait until it is back: %s", error)


def wake_workers() -> None:
    transaction.on_commit(send_hint if settings.REDIS_URL else work_arrived.set)

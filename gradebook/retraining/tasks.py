"""The trainer's Celery tasks. Each is safe to run at any time, any number of times."""

from contextlib import suppress

from celery import Task, shared_task
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

QUEUE = "training"


@shared_task(name="do_waiting_runs")
def do_waiting_runs() -> None:
    from gradebook.retraining.running import do_next_run  # It imports this module, by way of `runs`.

    while do_next_run():
        pass


@shared_task(name="reread_waiting_work")
def reread_waiting_work() -> None:
    from gradebook.retraining.rereading import reread_next  # The web process never loads the reader.

    while reread_next():
        pass


def send_hint(task: Task) -> None:
    with suppress(OperationalError):  # The trainer's sweeper sends another once the broker is back.
        task.apply_async(queue=QUEUE)


def wake_trainer(task: Task) -> None:
    """With no Redis the broker is inside the trainer, whose sweeper finds the work."""
    if settings.REDIS_URL:
        transaction.on_commit(lambda: send_hint(task))

"""The trainer's Celery tasks. Each is safe to run at any time, any number of times."""

from contextlib import suppress

from celery import Task, shared_task
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

QUEUE = "training"


@shared_task(name="do_waiting_runs", queue=QUEUE)
def do_waiting_runs() -> None:
    from gradebook.retraining.training import do_next_run  # The web process never loads torch.

    while do_next_run():
        pass


@shared_task(name="reread_waiting_work", queue=QUEUE)
def reread_waiting_work() -> None:
    from gradebook.retraining.reading_again import reread_next

    while reread_next():
        pass


def send_hint(task: Task) -> None:
    with suppress(OperationalError):  # The trainer's sweeper sends another once the broker is back.
        task.delay()


def wake_trainer(task: Task) -> None:
    """With no Redis the broker is inside the trainer, whose sweeper finds the work."""
    if settings.REDIS_URL:
        transaction.on_commit(lambda: send_hint(task))

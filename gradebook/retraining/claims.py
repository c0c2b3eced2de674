"""A trainer claims a run in the database, so a repeated message never starts one twice and a crash loses none."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from gradebook.retraining.models import Run
from gradebook.retraining.runs import unfinished

LEASE = timedelta(seconds=30)  # Longer than a page's, since a trainer gives way to everything else.

busy = threading.Lock()  # A process does one run at a time.
in_hand: list[Run] = []


class NoLongerOurs(Exception):
    """The run was cancelled, or another trainer has taken it over."""


def claimable() -> QuerySet[Run]:
    return unfinished().filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))


def ours(run: Run) -> QuerySet[Run]:
    """Empty once the run is cancelled, or another trainer has taken it over."""
    return Run.objects.filter(pk=run.pk, claim=run.claim, state=Run.State.RUNNING)


def renew(run: Run) -> bool:
    return bool(ours(run).update(claimed_until=timezone.now() + LEASE))


def hand_back() -> None:
    """On being stopped, which is no fault of the run's. The next trainer need not wait for the claim to lapse."""
    for run in in_hand.copy():
        ours(run).update(claim=None, claimed_until=None, attempts=0)


@contextmanager
def claimed() -> Iterator[Run | None]:
    if not busy.acquire(blocking=False):
        yield None
        return
    try:
        with transaction.atomic():
            if run := claimable().select_for_update(skip_locked=True).last():
                Run.objects.filter(pk=run.pk).update(
                    state=Run.State.RUNNING,
                    claim=uuid.uuid4(),
                    claimed_until=timezone.now() + LEASE,
                    attempts=F("attempts") + 1,
                )
                run.refresh_from_db()
                in_hand.append(run)
        yield run
    finally:
        in_hand.clear()
        busy.release()

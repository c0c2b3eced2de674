"""Workers claim waiting pages in the database. A claim lapses unless it is renewed, so a crash loses nothing."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from gradebook.models import Page

LEASE = timedelta(seconds=12)
RENEW_SECONDS = 3
TIME_LIMIT = 180


class Held:
    """The claims that this process is working on, each with when it began."""

    def __init__(self) -> None:
        self.since: dict[uuid.UUID, float] = {}
        self.renewed = 0.0
        # Pages that were in hand at a crash are retried one at a time, so that only the guilty one keeps crashing.
        self.retrying = threading.Lock()

    def __len__(self) -> int:
        return len(self.since)

    def is_stuck(self) -> bool:
        return any(time.monotonic() - began > TIME_LIMIT for began in self.since.copy().values())

    def renew(self) -> None:
        if self.since and time.monotonic() - self.renewed > RENEW_SECONDS:
            self.renewed = time.monotonic()
            mine = Page.objects.filter(state=Page.State.WAITING, claim__in=self.since.copy())
            mine.update(claimed_until=timezone.now() + LEASE)


held = Held()


def claimable() -> QuerySet[Page]:
    free = Page.objects.filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()), state=Page.State.WAITING)
    return free.filter(attempts=0) if held.retrying.locked() else free


@contextmanager
def claimed(most: int) -> Iterator[list[Page]]:
    """The next pages in turn, or none when there is nothing to do."""
    claim = uuid.uuid4()
    retrying = False
    try:
        with transaction.atomic():
            next_up = list(claimable().select_for_update(skip_locked=True).order_by("turn", "pk")[:most])
            retrying = bool(next_up and next_up[0].attempts) and held.retrying.acquire(blocking=False)
            taken = next_up[:1] if retrying else [page for page in next_up if not page.attempts]
            pages = Page.objects.filter(pk__in=[page.pk for page in taken])
            pages.update(claim=claim, claimed_until=timezone.now() + LEASE, attempts=F("attempts") + 1)
        held.since[claim] = time.monotonic()
        yield list(pages.filter(claim=claim).select_related("upload__teacher", "layout"))
    finally:
        held.since.pop(claim, None)
        if retrying:
            held.retrying.release()


def still_ours(page: Page) -> bool:
    """Inside a transaction, this also keeps it so. False if the claim lapsed and another worker took the page."""
    return Page.objects.select_for_update().filter(pk=page.pk, claim=page.claim, state=Page.State.WAITING).exists()

"""Workers claim waiting pages in the database. A claim lapses unless it is renewed, so a crash loses nothing."""

import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from gradebook.models import Page
from gradebook.operating.trouble import TROUBLES

LEASE = timedelta(seconds=12)  # By the database's clock, as machines' own may differ.
RENEW_SECONDS = 3
TIME_LIMIT = 180
# A page that was in hand at this many crashes is tried with no other beside it, so none takes another's blame.
SUSPECT = 2
TRIES_A_HANG = 3  # There is no doubt which page hung, and trying it again is slow.


class Held:
    """The claims that this process is working on, each with when it began."""

    def __init__(self) -> None:
        self.since: dict[uuid.UUID, float] = {}
        self.blameless: set[uuid.UUID] = set()  # Tries that the machine cut short, not yet taken off their pages.
        self.renewed = 0.0
        self.alone = False
        self.taking = threading.Lock()

    def __len__(self) -> int:
        return len(self.since)

    def stuck(self) -> list[uuid.UUID]:
        return [claim for claim, began in self.since.copy().items() if time.monotonic() - began > TIME_LIMIT]

    def renew(self) -> None:
        self.forgive()
        if self.since and time.monotonic() - self.renewed > RENEW_SECONDS:
            self.renewed = time.monotonic()
            _waiting(self.since.copy()).update(claimed_until=Now() + LEASE)

    def forgive(self) -> None:
        if claims := self.blameless.copy():
            _waiting(claims).update(attempts=F("attempts") - 1, claim=None)
            self.blameless -= claims

    def hand_back(self) -> None:
        """For a process that is about to exit. Its pages are free at once, and only one that hung is blamed."""
        self.taking.acquire()
        _waiting(self.stuck()).update(attempts=F("attempts") + TRIES_A_HANG - 1, claim=None, claimed_until=None)
        _waiting({*self.since.copy(), *self.blameless}).update(
            attempts=F("attempts") - 1, claim=None, claimed_until=None
        )


held = Held()


def _waiting(claims: Iterable[uuid.UUID]) -> QuerySet[Page]:
    return Page.objects.filter(state=Page.State.WAITING, claim__in=claims)


def claimable() -> QuerySet[Page]:
    return Page.objects.filter(Q(claimed_until=None) | Q(claimed_until__lt=Now()), state=Page.State.WAITING)


@contextmanager
def claimed(most: int) -> Iterator[list[Page]]:
    """The next pages in turn, or none when there is nothing to do."""
    claim = uuid.uuid4()
    if not (ids := _take(claim, most)):
        yield []
        return
    try:
        yield list(Page.objects.filter(pk__in=ids, claim=claim).select_related("upload__teacher", "layout"))
    except TROUBLES:
        held.blameless.add(claim)
        with suppress(*TROUBLES):  # The sweeper tries again.
            held.forgive()
        raise
    finally:
        del held.since[claim]


def _take(claim: uuid.UUID, most: int) -> list[int]:
    with held.taking:
        if (held.alone and held.since) or not claimable().exists():  # Looking takes no lock, as claiming does.
            return []
        with transaction.atomic():
            in_turn = claimable().select_for_update(skip_locked=True).order_by("turn", "pk")
            next_up = list(in_turn.values_list("pk", "attempts")[:most])
            suspect = bool(next_up) and next_up[0][1] >= SUSPECT
            if not next_up or (suspect and held.since):  # The last thread to finish will take the suspect.
                return []
            ids = [next_up[0][0]] if suspect else [pk for pk, attempts in next_up if attempts < SUSPECT]
            Page.objects.filter(pk__in=ids).update(claim=claim, claimed_until=Now() + LEASE, attempts=F("attempts") + 1)
        held.since[claim], held.alone = time.monotonic(), suspect
    return ids


def still_ours(page: Page) -> bool:
    """Inside a transaction, this also keeps it so. False if the claim lapsed and another worker took the page."""
    return Page.objects.select_for_update().filter(pk=page.pk, claim=page.claim, state=Page.State.WAITING).exists()

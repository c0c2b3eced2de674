"""How marking fares in real use. Spot checks are picked at random, so they give the true rate of wrong marks."""

import math
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count, Q

from gradebook.marking.models import Answer, Outcome
from gradebook.marking.queue import MISMARKED, SPOT_CHECKED
from gradebook.retraining.models import Notice

MONTHS_SHOWN = 12
MOST_FALL = 0.02
LATEST = (100, 300)  # Checks. The first sees a sudden fall soon, and the second a slight one.
EARLIER_LEAST, EARLIER_MOST = 100, 1_000
BY_CHANCE = 0.05 / len(LATEST)


class Month(NamedTuple):
    start: date
    read: int
    to_review: int
    checked: int
    mismarked: int

    @property
    def review_percent(self) -> float:
        return 100 * self.to_review / self.read

    @property
    def wrong_percent(self) -> float | None:
        return 100 * self.mismarked / self.checked if self.checked else None


class Fall(NamedTuple):
    before: float  # The share of marks that were wrong.
    after: float
    checks: int

    def __str__(self) -> str:
        return (
            f"Penmark is giving more wrong marks: {self.after:.1%} of the last {self.checks} spot checks, "
            f"up from {self.before:.1%}."
        )


def months() -> list[Month]:
    """By the date of the assignment, oldest first."""
    days = (
        Answer.objects.exclude(verdict="")
        .values_list("work__assignment__date")
        .annotate(
            read=Count("pk"),
            to_review=Count("pk", filter=Q(verdict=Outcome.REVIEW)),
            checked=Count("pk", filter=SPOT_CHECKED),
            mismarked=Count("pk", filter=SPOT_CHECKED & MISMARKED),
        )
    )
    # SQLite would call back into Python to find each answer's month, so it counts by the day.
    by_month = groupby(days.order_by("work__assignment__date"), key=lambda day: day[0].replace(day=1))
    totals = [Month(start, *map(sum, zip(*(day[1:] for day in rows), strict=True))) for start, rows in by_month]
    return totals[-MONTHS_SHOWN:]


def fall_in(mismarked: Sequence[bool]) -> Fall | None:
    """Given each spot check's result, the latest first."""
    for count in LATEST:
        latest, earlier = mismarked[:count], mismarked[count : count + EARLIER_MOST]
        if len(earlier) >= EARLIER_LEAST:
            fall = Fall(sum(earlier) / len(earlier), sum(latest) / count, count)
            if round(fall.after - fall.before, 9) > MOST_FALL and _fisher(latest, earlier) <= BY_CHANCE:
                return fall
    return None


def _fisher(latest: Sequence[bool], earlier: Sequence[bool]) -> float:
    """The chance that so many of the wrong marks would be among the latest, if nothing had changed."""
    wrong = sum(latest) + sum(earlier)
    ways = sum(
        math.comb(len(latest), late) * math.comb(len(earlier), wrong - late) for late in range(sum(latest), wrong + 1)
    )
    return ways / math.comb(len(latest) + len(earlier), wrong)


def watch() -> None:
    """After a spot check. Admins are told once of each fall, and the notice goes when it is over."""
    checks = Answer.objects.filter(SPOT_CHECKED).annotate(mismarked=MISMARKED).order_by("-pk")
    if fall := fall_in(list(checks.values_list("mismarked", flat=True)[: max(LATEST) + EARLIER_MOST])):
        Notice.tell(Notice.Kind.DRIFT, str(fall))
    else:
        Notice.objects.filter(kind=Notice.Kind.DRIFT).delete()

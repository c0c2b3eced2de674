"""Where the marks of the reader's charts go. Places are percentages, so that a chart fills any width."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.dateformat import format as format_date

from gradebook.retraining.drift import Month
from gradebook.retraining.models import Run

MOST_LABELS = 6


class Point(NamedTuple):
    x: str
    y: str
    title: str = ""


class Chart(NamedTuple):
    top: str  # What the axis says at its top.
    dots: list[Point]
    joins: list[tuple[Point, Point]]
    labels: list[tuple[str, str]]


def by_month(months: Sequence[Month], percents: Sequence[float | None]) -> Chart:
    """A month with no figure leaves a gap."""
    top = 5 * math.ceil(max([1, *filter(None, percents)]) / 5)
    places = [_place((at + 0.5) / len(months)) for at in range(len(months))]
    points = [
        None if percent is None else Point(x, _place(1 - percent / top), f"{percent:.1f}%")
        for x, percent in zip(places, percents, strict=True)
    ]
    labels = [(x, format_date(month.start, "M")) for x, month in zip(places, months, strict=True)]
    joins = [(first, second) for first, second in pairwise(points) if first and second]
    return Chart(f"{top}%", [*filter(None, points)], joins, labels[:: -(len(labels) // MOST_LABELS + 1)])


def curve(run: Run) -> Chart | None:
    if len(run.curve) < 2:
        return None
    top, length = max(loss for _, loss in run.curve) or 1, max(run.seconds, run.curve[-1][0])
    points = [Point(_place(seconds / length), _place(1 - loss / top)) for seconds, loss in run.curve]
    return Chart(f"{top:.2f}", points[-1:], list(pairwise(points)), [("3%", "Start"), ("97%", "End")])


def _place(share: float) -> str:
    return f"{100 * share:.1f}%"

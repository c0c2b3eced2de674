"""Where the marks of a progress chart go. The templates draw them as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gradebook.insights.progress import Score
from gradebook.models import Assignment

SPARK_WIDTH, SPARK_HEIGHT = 160, 36
MOST_DATES = 5


class Point(NamedTuple):
    x: str
    y: str
    score: Score
    assignment: Assignment


@dataclass(frozen=True)
class Line:
    """Places are percentages, so that the chart fills any width while its text keeps its size."""

    points: list[Point]
    joins: list[tuple[Point, Point]]
    """A missed test leaves a gap."""
    dates: list[tuple[str, Assignment]]


class Spark(NamedTuple):
    """SVG paths for a line too small to label."""

    line: str
    settled: str
    provisional: str


def line(assignments: Sequence[Assignment], scores: dict[int, Score]) -> Line:
    """`assignments` are the oldest first, and `scores` are by their ids."""
    places = [(f"{100 * (at + 0.5) / len(assignments):.1f}%", each) for at, each in enumerate(assignments)]
    points = [
        Point(x, f"{100 - score.percent:.1f}%", score, each) if (score := scores.get(each.pk)) else None
        for x, each in places
    ]
    joins = [(first, second) for first, second in pairwise(points) if first and second]
    return Line([point for point in points if point], joins, places[:: -(len(places) // (MOST_DATES + 1) + 1)])


def spark(scores: Sequence[Score | None]) -> Spark:
    path, settled, provisional = [], list[str](), list[str]()
    for at, score in enumerate(scores):
        if score:
            place = f"{SPARK_WIDTH * (at + 0.5) / len(scores):.0f} {SPARK_HEIGHT * (1 - score.percent / 100):.0f}"
            path.append(f"L{place}" if at and scores[at - 1] else f"M{place}")
            (provisional if score.provisional else settled).append(f"M{place}h0")
    return Spark("".join(path), "".join(settled), "".join(provisional))

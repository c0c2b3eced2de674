"""The orders in which a page may have been written."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from recognition.books.line import Line, on_one_row

COLUMN_STEP = 0.1  # Of the picture's width, between where lines of two columns start.
LEAST_COLUMN = 2


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Column by column, with each line told which it is in."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.left):
        if groups and line.box.left - median(each.box.left for each in groups[-1]) < COLUMN_STEP:
            groups[-1].append(line)
        else:
            groups.append([line])
    columns = groups[:1]
    for group in groups[1:]:
        start = median(line.box.left for line in group)
        beside = [other for other in columns[-1] if any(on_one_row(other.box, line.box) for line in group)]
        top, bottom = min(line.middle for line in group), max(line.middle for line in group)
        crossing = [other for other in columns[-1] if top < other.middle < bottom and other.box.right > start]
        if len(beside) >= LEAST_COLUMN + len(crossing) and len(group) >= LEAST_COLUMN:
            columns.append(group)
        else:
            columns[-1] += group
    return [replace(column[at], column=place) for place, column in enumerate(columns) for at in row_by_row(column)]


def row_by_row(lines: Sequence[Line]) -> list[int]:
    """The lines' indices, from left to right along each row."""
    rows: list[list[int]] = []
    for index in sorted(range(len(lines)), key=lambda at: lines[at].middle):
        box = lines[index].box
        row = [lines[at].box for at in rows[-1]] if rows else []
        apart = all(other.right <= box.left + 0.02 or box.right <= other.left + 0.02 for other in row)
        if row and apart and any(on_one_row(other, box) for other in row):
            rows[-1].append(index)
        else:
            rows.append([index])
    return [index for row in rows for index in sorted(row, key=lambda at: lines[at].box.left)]


def orders(lines: Sequence[Line]) -> list[list[int]]:
    """Down the columns, and across them if that is different."""
    down, across = list(range(len(lines))), row_by_row(lines)
    return [down] if across == down else [down, across]


def pitch_of(lines: Sequence[Line]) -> float:
    """The usual distance from one line down to the next."""
    steps = [
        below.middle - above.middle
        for above, below in pairwise(lines)
        if above.column == below.column and not on_one_row(above.box, below.box)
    ]
    return max(sorted(steps)[int(0.4 * len(steps))], 0.005) if steps else 0.04

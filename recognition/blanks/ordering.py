"""Puts a blank's answer places in the order of its questions."""

from itertools import chain, groupby, pairwise

import numpy as np

from recognition.blanks.labels import number_between
from recognition.blanks.printed import Print
from recognition.pages.flat import SCALE
from recognition.pages.layout import Box
from recognition.reader.runtime import Reader

SAME_ROW, WIDEST_PITCH = 3.5, 30.0  # Millimetres.


def in_reading_order(printed: Print, boxes: list[Box], reader: Reader) -> list[Box]:
    """Row by row, except that lists which stand side by side are each read to their end."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda each: each.bottom):
        if rows and box.bottom - rows[-1][0].bottom < SAME_ROW:
            rows[-1].append(box)
        else:
            rows.append([box])
    blocks = [list(group) for _, group in groupby((sorted(row) for row in rows), key=len)]
    ordered: list[Box] = []
    for block, after in pairwise([*blocks, []]):
        if len(block) > 2 and len(block[0]) > 1 and _are_lists(printed, block, reader):
            columns = [list(column) for column in zip(*block, strict=True)]
            if after and _carries_on(columns[0], after[0][0]):  # An odd number of questions makes the first longer.
                for column, box in zip(columns, after.pop(0), strict=False):
                    column.append(box)
            block = columns
        ordered += chain.from_iterable(block)
    return ordered


def _carries_on(column: list[Box], box: Box) -> bool:
    pitch = column[-1].bottom - column[-2].bottom
    return abs(box.bottom - column[-1].bottom - pitch) < 2 and abs(box.right - column[-1].right) < 20


def _are_lists(printed: Print, rows: list[list[Box]], reader: Reader) -> bool:
    """The printed numbers decide. Without them, lists are two close columns with a bare strip between."""
    numbers = [number_between(printed, row[0], row[1], reader) for row in rows[:5]]
    steps = [second - first for first, second in pairwise(numbers) if first and second]
    if (down := steps.count(1)) != (across := steps.count(len(rows[0]))):
        return down > across
    boxes = np.array(rows)
    if len(rows[0]) > 2 or np.median(np.diff(boxes[:, 0, 3])) > WIDEST_PITCH:
        return False
    gutter = Box(boxes[:, 0, 2].max() + 1, boxes[0, 0, 1], boxes[:, 1, 0].min(), boxes[-1, 0, 3])
    used = (printed.words | printed.across)[gutter.pixels(SCALE)].any(axis=0)
    return bool(len(used) > 3 * SCALE and not used[: 2 * SCALE].any())

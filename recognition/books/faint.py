"""Looks again, for the faintest writing, wherever a list has room for an answer and seems to have none."""

from collections.abc import Sequence

import numpy as np

from recognition.books.crops import Crop, crop_of
from recognition.books.numbering import Item
from recognition.books.rows import find_runs
from recognition.books.strokes import Strokes
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.pieces import pieces_of
from recognition.pages.traces import TraceReader, find_traces
from recognition.reader.runtime import Reader

INDENT = 1.5  # From where its neighbours start to where an answer may. In letter heights, like all distances here.
LENGTH = 7
ABOVE, BELOW = 6, 9  # A longer run of skipped answers is in doubt anyway.
CLOSEST_ROWS = 1.3
DARKEST = 0.3  # Of the page's pen. Anything darker was seen before, and left out as print.
MOST_TRACES = 20


def faint_answers(items: Sequence[Item], marks: Marks, size: float, pen: float, reader: Reader) -> list[Crop]:
    written = [item.answer.box for item in items if item.answer]
    bare_numbers = [item.label.box for item in items if item.label and not item.answer]
    starts = [
        *(
            Box(left - size, top - ABOVE * size, left + INDENT * size, bottom + BELOW * size)
            for left, top, _, bottom in written
        ),
        *(Box(right, top, right + INDENT * size, bottom) for _, top, right, bottom in bare_numbers),
    ]
    traces = find_traces(marks, _free_places(starts, items, marks.darkness.shape, size))
    ys, xs = np.divmod(np.flatnonzero(traces.darkness > 0), traces.darkness.shape[1])
    if not len(ys):
        return []
    runs = find_runs(Strokes(ys, xs, traces.darkness[ys, xs], pieces_of(ys, xs)[0], traces.darkness.shape), size)
    in_place = [
        run for run in runs if any(map(run.box.overlaps, starts)) and _has_a_row_to_itself(run.box, written, size)
    ]
    crops = [crop for run in in_place[:MOST_TRACES] if (crop := crop_of(run, traces, size))]
    trace_reader = TraceReader(marks, reader)
    return [crop for crop in crops if crop.writing.pen < DARKEST * pen and trace_reader.may_be_writing(crop.writing)]


def _free_places(starts: list[Box], items: Sequence[Item], shape: tuple[int, ...], size: float) -> np.ndarray:
    places = np.zeros(shape, np.uint8)
    for start in starts:
        places[start._replace(right=start.left + LENGTH * size).grown(0.3 * size).pixels(1)] = 1
    for item in items:
        if item.label:
            places[item.label.box.grown(0.15 * size).pixels(1)] = 0
        if item.answer:
            left, top, right, bottom = item.answer.box.grown(0.15 * size)
            places[Box(left - size, top, right + LENGTH * size, bottom).pixels(1)] = 0
    return places


def _has_a_row_to_itself(box: Box, written: list[Box], size: float) -> bool:
    return not any(
        abs(other.middle - box.middle) < CLOSEST_ROWS * size and other.overlaps(box.grown(INDENT * size))
        for other in written
    )

"""Which way is up: the way in which a few samples of the writing read most clearly."""

from functools import cache

import numpy as np

from recognition.books.crops import crop_of
from recognition.books.rows import Row, find_runs
from recognition.books.strokes import Strokes
from recognition.pages.ink import Marks
from recognition.pages.legibility import clarity
from recognition.reader.runtime import Reader

SAMPLES, MOST_SAMPLES = 4, 12
SAMPLE_LENGTH = 6  # Letter heights.
PLAINLY_UPRIGHT = 18  # Clearer than writing reads when it is any other way up.
CLEAR_LEAD = 12
AS_TAKEN = 3  # Most photos are upright already.


def quarter_turns(marks: Marks, strokes: Strokes, reader: Reader) -> int:
    """How many, anticlockwise, set the page upright."""

    @cache
    def sampled(turns: int) -> list[Row]:
        return _likeliest_runs(strokes.turned(turns))

    @cache
    def grays(turns: int, start: int) -> list[np.ndarray]:
        turned = Marks(np.rot90(marks.darkness, turns), marks.faintest)
        crops = (crop_of(run, turned, strokes.size) for run in sampled(turns)[start : start + SAMPLES])
        return [crop.for_reader for crop in crops if crop]

    height, width = strokes.shape
    likeliest_first = (0, 2, 1, 3) if height >= width else (1, 3, 0, 2)  # Most pages are taller than they are wide.
    scores = {turns: 0.0 if turns else AS_TAKEN for turns in likeliest_first}
    for start in range(0, MOST_SAMPLES, SAMPLES):
        for turns in scores:
            samples = [np.rot90(gray, turns // 2 * 2).copy() for gray in grays(turns % 2, start)]
            scores[turns] += sum(map(clarity, reader.read(samples)))
            if not start and scores[turns] >= PLAINLY_UPRIGHT + AS_TAKEN:
                return turns
        if (best := max(scores.values())) > 0:
            scores = {turns: score for turns, score in scores.items() if score > best - CLEAR_LEAD}
        if len(scores) == 1:
            break
    return max(scores, key=lambda turns: scores[turns])


def _likeliest_runs(strokes: Strokes) -> list[Row]:
    """The starts of the runs that are most like whole words."""
    strokes = strokes.handwritten()
    length = SAMPLE_LENGTH * strokes.size

    def promise(run: Row) -> float:
        return min(run.box.right - run.box.left, length) * (1 - run.torn.mean()) + len(run.xs) / length / 100

    runs = sorted(find_runs(strokes, strokes.size), key=promise, reverse=True)[:MOST_SAMPLES]
    return [run.where(run.xs < run.box.left + length) for run in runs]

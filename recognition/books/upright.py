"""Which way is up: the way in which a few samples of the writing read most clearly."""

import math

import numpy as np

from recognition.books.crops import crop_of
from recognition.books.line import letters_in
from recognition.books.rows import Row, Strokes, find_runs
from recognition.pages.ink import Marks
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.runtime import Reader

SAMPLES = 4
SAMPLE_LENGTH = 7  # Letter heights.
PLAINLY_BEST = 6.0
MOST_SAMPLES = 12


def quarter_turns(marks: Marks, strokes: Strokes, reader: Reader) -> int:
    """How many, anticlockwise, set the page upright."""
    samples = {turns: _samples(marks, strokes, turns) for turns in (0, 1)}
    scores = dict.fromkeys(range(4), 0.0)
    for start in range(0, MOST_SAMPLES, SAMPLES):
        for turns in scores:
            grays = [np.rot90(gray, turns // 2 * 2).copy() for gray in samples[turns % 2][start : start + SAMPLES]]
            scores[turns] += sum(map(clarity, reader.read(grays)))
        scores = {turns: score for turns, score in scores.items() if score > max(scores.values()) - PLAINLY_BEST}
        if len(scores) == 1:
            break
    return max(scores, key=lambda turns: scores[turns])


def clarity(reading: Reading) -> float:
    """The letters that were read beyond doubt, less those that were a guess."""
    best = [max(probability for _, probability in frame) for frame in reading.frames()]
    # These look much the same upside down, or are what a stray stroke reads as.
    telling = [
        letter for letter in letters_in(reading) if letter.char.isalnum() and letter.char not in "lI1oO0" + CROSSED_OUT
    ]
    return sum(best[letter.frame] > 0.95 for letter in telling) + 1.5 * sum(map(math.log, best))


def _samples(marks: Marks, strokes: Strokes, turns: int) -> list[np.ndarray]:
    strokes, marks = strokes.turned(turns), Marks(np.rot90(marks.darkness, turns), marks.faintest)
    length = SAMPLE_LENGTH * strokes.size

    def promise(run: Row) -> float:
        return min(run.box.right - run.box.left, length) * (1 - run.torn.mean()) + len(run.xs) / length / 100

    runs = sorted(find_runs(strokes), key=promise, reverse=True)[:MOST_SAMPLES]
    crops = (crop_of(run.where(run.xs < run.box.left + length), marks, strokes.size) for run in runs)
    return [crop.gray for crop in crops if crop]

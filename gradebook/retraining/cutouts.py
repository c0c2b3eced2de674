"""What the reader saw of an answer on plain paper, where a line may hold a number or several answers."""

from collections.abc import Sequence

import numpy as np

from recognition.books.answers import Answer
from recognition.books.line import Line
from recognition.reader.reading import Reading


def lines_seen(answer: Answer, lines: Sequence[Line]) -> list[tuple[np.ndarray, Reading]]:
    own = [lines[at] for at in answer.lines]
    readings = [answer.reading] if len(own) == 1 else [line.reading for line in own]
    seen = [
        # Where a question's number was read with the answer and taken off, the line's first place is after it.
        (line.cutout.between(max(answer.box.left, line.places[0]), answer.box.right), reading)
        for line, reading in zip(own, readings, strict=True)
        if line.cutout and line.places
    ]
    return seen if len(seen) == len(own) else []

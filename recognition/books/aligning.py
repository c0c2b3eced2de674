"""The likeliest way to lay a list's questions along its lines, in order. Scores are rough log-odds."""

from dataclasses import dataclass

import numpy as np

from recognition.books.line import Line

MOST_SKIPPED = 12  # In a row, between two answers.
SKIP, SKIP_WITH_ROOM = -2.2, -0.8
EMPTY_ROW = -0.9
NEW_COLUMN, MOST_FOR_A_COLUMN = -1.0, -9.0


@dataclass(frozen=True)
class Alignment:
    score: float
    spans: list[range]  # For each question, its lines. Empty for one that was skipped.
    leads: list[float]  # By how much each beats the best alignment that gives its question another line, or none.


def align(scores: np.ndarray, lines: list[Line], extras: np.ndarray, pitch: float, across: bool) -> Alignment:
    """`scores[question, first, count - 1]` is for an answer on so many lines, and `extras` for passing over a line."""
    questions, count, longest = scores.shape
    steps = _steps(lines, extras, pitch, across)
    skips = SKIP * np.arange(questions)
    # The best score up to an answer that starts, or ends, on each line; and likewise from there on.
    before, ending = np.full((2, questions, count), -np.inf)
    after, starting = np.full((2, questions, count), -np.inf)
    for question in range(questions):
        reach = min(question, MOST_SKIPPED + 1)
        earlier = ending[question - reach : question][::-1, :, None] + steps[:reach]
        before[question] = np.maximum(earlier.max(axis=(0, 1), initial=-np.inf), skips[question])
        for more in range(longest):
            whole = (before[question] + scores[question, :, more])[: count - more]
            ending[question, more:] = np.maximum(ending[question, more:], whole)
    through = np.full(scores.shape, -np.inf)
    for question in reversed(range(questions)):
        later = starting[question + 1 : question + MOST_SKIPPED + 2]
        onward = (later[:, None, :] + steps[: len(later)]).max(axis=(0, 2), initial=-np.inf)
        after[question] = np.maximum(onward, skips[questions - 1 - question])
        for more in range(longest):
            through[question, : count - more, more] = scores[question, : count - more, more] + after[question, more:]
        starting[question] = through[question].max(axis=1)
    through += before[..., None]
    return _best(through, _without(ending, starting, steps, skips))


def _without(ending: np.ndarray, starting: np.ndarray, steps: np.ndarray, skips: np.ndarray) -> np.ndarray:
    """For each question, the best score of an alignment that skips it."""
    questions = len(ending)
    best = np.full(questions, SKIP * questions)
    for question in range(questions):
        best[:question] = np.maximum(best[:question], starting[question].max() + skips[question])
        best[question + 1 :] = np.maximum(best[question + 1 :], ending[question].max() + skips[-1 - question])
        for skipped in range(1, min(MOST_SKIPPED + 1, questions - question - 1)):
            over = (ending[question, :, None] + steps[skipped] + starting[question + skipped + 1]).max()
            between = slice(question + 1, question + skipped + 1)
            best[between] = np.maximum(best[between], over)
    return best


def _best(through: np.ndarray, without: np.ndarray) -> Alignment:
    score = float(max(through.max(), without.max()))
    spans, leads, taken = [], [], 0
    for scores, skipped in zip(through, without, strict=True):
        first, more = (int(at) for at in np.unravel_index(scores.argmax(), scores.shape))
        top = scores[first, more]
        if top > skipped and first >= taken:
            scores[first, more] = -np.inf
            spans.append(range(first, taken := first + more + 1))
            leads.append(float(top - max(skipped, scores.max())))
        else:
            spans.append(range(0))
            leads.append(float(skipped - top))
    return Alignment(score, spans, leads)


def _steps(lines: list[Line], extras: np.ndarray, pitch: float, across: bool) -> np.ndarray:
    """`[skipped, last, next]`: the score of going from one line to a later one, with so many questions between."""
    place = np.arange(len(lines))
    passed = place - place[:, None] - 1
    totals = np.cumsum(extras)
    cost = totals - extras - totals[:, None]
    middles, columns = np.array([line.middle for line in lines]), np.array([line.column for line in lines])
    skipped = np.arange(MOST_SKIPPED + 1)[:, None, None]
    if across:
        steps = cost + SKIP * skipped
    else:
        empty = (np.rint((middles - middles[:, None]) / pitch) - 1 - passed).clip(0)
        roomy = np.minimum(skipped, empty)
        down = cost + SKIP_WITH_ROOM * roomy + SKIP * (skipped - roomy) + EMPTY_ROW * np.minimum(empty - roomy, 3)
        # Another list may lie under one column and over the next, so the lines passed there count for less.
        over = np.maximum(NEW_COLUMN + cost / 2, MOST_FOR_A_COLUMN) + (SKIP + SKIP_WITH_ROOM) / 2 * skipped
        steps = np.where(columns == columns[:, None], down, over)
    return np.where(passed >= 0, steps, -np.inf)

"""Matches a page's lines to a list's questions by their numbers, their order and their likeness to the keys."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from recognition.books.aligning import align
from recognition.books.answers import Answer, Match, Question, skeleton, within_picture
from recognition.books.dictation import match_passage
from recognition.books.line import Line, around, on_one_row
from recognition.books.order import orders, pitch_of
from recognition.pages.layout import Box
from recognition.reader.reading import CROSSED_OUT, Reading

__all__ = ["Answer", "Match", "Question", "match", "match_passage"]

ALIKE = 0.6  # From this likeness up, a line is taken for a try at its key.
A_POOR_TRY = 0.4
LEAST_ALIKE = 0.3  # The share of a page's answers that must be, or it may be another worksheet.
CLEAR_LEAD = 1.5
OWN_NUMBER, OTHER_NUMBER, NO_NUMBER = 3.5, -3.5, -2.0
EXTRA_LINE, STRAY_MARK = -2.0, -0.3
MOST_WRAPPED = 6
IN_STEP = 0.03  # Of the picture's width, between the starts of two lines in one column.
_HEADING = re.compile(
    r"\b(name|nom|prenom|nombre|date|datum|fecha|spellings?|test|week|list|dictation|dictee|diktat|homework"
    r"|(mon|tues|wednes|thurs|fri)day)\b|\d+\s?[/.-]\s?\d+\s?[/.-]\s?\d+|\d(st|nd|rd|th)\b",
    re.IGNORECASE,
)


def match(lines: Sequence[Line], questions: Sequence[Question], numbers: Sequence[int] | None = None) -> Match:
    """`numbers` are those that the child would put by the questions: 1, 2, 3… unless given."""
    numbers = numbers or range(1, len(questions) + 1)
    if not lines or not questions:
        return Match([Answer((), Box(0, 0, 1, 1), Reading(), doubtful=True) for _ in questions], 0.0, in_doubt=True)
    keys = [[skeleton(key) for key in question.keys] for question in questions]
    wraps = np.array([max(key.count(" ") for key in question.keys) + 1 for question in questions])
    likeness, pitch = _likeness(keys, [skeleton(line.text) for line in lines]), pitch_of(lines)
    extras = np.array([EXTRA_LINE / (1 + line.doubtful) if _is_writing(line) else STRAY_MARK for line in lines])

    tries = []
    for across, order in enumerate(orders(lines)):
        ordered = [lines[index] for index in order]
        scores = _scores(ordered, keys, np.minimum(wraps, MOST_WRAPPED), np.array(numbers))
        alignment = align(scores, ordered, extras[order], pitch, bool(across))
        tries.append(
            (alignment.score - 2 * across, [[order[at] for at in span] for span in alignment.spans], alignment)
        )
    _, chosen, alignment = max(tries, key=lambda each: each[0])
    unsure = [lead < CLEAR_LEAD for lead in alignment.leads]
    _add_strays(chosen, unsure, lines, likeness, numbers)

    spare = set(range(len(lines))).difference(*chosen)
    starts = [lines[own[0]].box.left for own in chosen if own]
    answers = []
    for question, own in enumerate(chosen):
        answer = Answer.on(lines, own) if own else _skipped(question, chosen, lines, pitch)
        has_no_number = not any(lines[at].number for at in own)
        rivals = [
            lines[at].box
            for at in spare
            if _is_rival(lines[at], answer, likeness[question, at], pitch)
            or (has_no_number and _is_corrected_by(answer, lines[at], likeness[question, at], starts, pitch))
        ]
        doubtful = answer.doubtful or unsure[question] or bool(rivals)
        answers.append(replace(answer, box=around([answer.box, *rivals]), doubtful=doubtful))
    found = [
        _likeness([keys[question]], [skeleton("".join(lines[at].text for at in answer.lines))]).item()
        for question, answer in enumerate(answers)
        if answer.lines
    ]
    alike = sum(each >= ALIKE for each in found)
    in_doubt = alike < max(LEAST_ALIKE * len(found), 0.15 * len(questions)) or sum(unsure) > max(len(questions) / 2, 1)
    return Match.of(answers, sum(max(each - 0.4, 0) / 0.6 for each in found) / len(questions), in_doubt)


def _likeness(keys: list[list[str]], texts: list[str]) -> np.ndarray:
    """From 0 to 1, for each question and text. A child's try keeps a word's letters more than their places."""
    scorers = Levenshtein.normalized_similarity, Indel.normalized_similarity
    return np.array(
        [np.mean([cdist(own, texts, scorer=scorer) for scorer in scorers], axis=0).max(axis=0) for own in keys]
    )


def _is_writing(line: Line) -> bool:
    return bool(skeleton(line.text)) and not (line.doubtful and len(line.text) < 3)


def _scores(lines: list[Line], keys: list[list[str]], wraps: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """For each question, first line and count of further lines, the log-odds that these are its answer."""
    own = np.array([line.number or 0 for line in lines])
    among_numbers = np.convolve(np.pad(own > 0, 3), np.ones(7), "valid") >= 3
    by_number = np.where(
        own > 0, np.where(own == numbers[:, None], OWN_NUMBER, OTHER_NUMBER), NO_NUMBER * among_numbers
    )
    # Of two lists alike, today's is the later. A line that fits two questions alike goes to the first.
    by_look = np.array([_look(line) for line in lines]) + 1e-3 * np.arange(len(lines)) - 1e-5 * numbers[:, None]
    weights = np.array([np.clip(len(each[0]), 3, 20) ** 0.5 * 4.5 for each in keys])[:, None]
    texts = [skeleton(line.text) for line in lines]
    scores = np.full((len(keys), len(lines), min(wraps.max(), len(lines))), -np.inf)
    for more in range(scores.shape[2]):
        likeness = _likeness(keys, ["".join(texts[first : first + more + 1]) for first in range(len(lines))])
        gain = weights * (likeness - 0.38).clip(0)
        score = gain + by_number + np.where(likeness > 0.8, by_look.clip(-0.5), by_look) - 0.3 * more
        rests = (lines[first + 1 : first + more + 1] for first in range(len(lines)))
        runs_on = np.array(
            [len(rest) == more and all(not line.number and line.text for line in rest) for rest in rests]
        )
        scores[..., more] = np.where(runs_on & (wraps[:, None] > more), score, -np.inf)
    return scores


def _look(line: Line) -> float:
    """How much a line looks like an answer to anything."""
    if line.number:
        return 0.5
    if _HEADING.search(line.text):
        return -5.0
    if not line.reading.sizes:
        return 0.0  # A number that couldn't be read, with nothing after it.
    if not _is_writing(line):
        return -0.5 if CROSSED_OUT in (letter.char for letter in line.letters) else -3.0
    return 0.5


def _add_strays(
    chosen: list[list[int]], unsure: list[bool], lines: Sequence[Line], likeness: np.ndarray, numbers: Sequence[int]
) -> None:
    """Finds answers written out of order, as by a child who comes back to one at the end."""
    for question, own in enumerate(chosen):
        if any(lines[at].text for at in own):
            continue
        taken = {at for each in chosen for at in each}
        for at in sorted(set(range(len(lines))) - taken, key=lambda at: -likeness[question, at]):
            has_number = lines[at].number == numbers[question] and bool(lines[at].text)
            in_this_list = any(at - back in taken for back in (1, 2, 3)) and lines[at].column == lines[at - 1].column
            if (has_number and in_this_list) or likeness[question, at] >= 0.8:
                sure = has_number and in_this_list and likeness[question, at] >= 0.5
                chosen[question], unsure[question] = [at], not sure
                break


def _skipped(question: int, chosen: list[list[int]], lines: Sequence[Line], pitch: float) -> Answer:
    above = next((at for at in reversed(range(question)) if chosen[at]), None)
    below = next((at for at in range(question + 1, len(chosen)) if chosen[at]), None)
    if above is not None:
        box, down = lines[chosen[above][-1]].box, pitch * (question - above)
        if below is not None and (room := lines[chosen[below][0]].box.top - box.top) > 0:
            down = min(down, room * (question - above) / (below - above))
    elif below is not None:
        box, down = lines[chosen[below][0]].box, pitch * (question - below)
    else:
        return Answer((), Box(0, 0, 1, 1), Reading(), doubtful=True)
    place = Box(box.left, box.top + down, max(box.right, box.left + 0.25), box.bottom + down)
    # A list that stops short, or at the picture's edge, may go on where the photo doesn't show.
    run = (len(chosen) if below is None else below) - (-1 if above is None else above) - 1
    cut_short = place.top < 0 or place.bottom > 1 or run > (3 if None not in (above, below) else 2)
    return Answer((), within_picture(place), Reading(), cut_short)


def _is_rival(spare: Line, answer: Answer, likeness: float, pitch: float) -> bool:
    """Whether a line that no question took may be this one's answer, or a second try at it."""
    box = answer.box
    if not answer.lines:
        place = Box(box.left, box.top, max(box.right, box.left + 0.3), box.bottom)
        in_its_place = spare.box.overlaps(place) and on_one_row(spare.box, place) and not _HEADING.search(spare.text)
        return bool(spare.reading.sizes) and in_its_place
    near = spare.box.overlaps(Box(box.left, box.top - pitch, box.right + 0.25, box.bottom + pitch))
    return near and likeness >= ALIKE and all(letter.char != CROSSED_OUT for letter in spare.letters)


def _is_corrected_by(answer: Answer, spare: Line, likeness: float, starts: list[float], pitch: float) -> bool:
    """A correction beside or above a word is more like the key, so it is the child's word that is left spare."""
    box = answer.box
    if not (answer.lines and _is_writing(spare)):
        return False
    if spare.box.right < box.left and on_one_row(spare.box, box):
        return likeness >= A_POOR_TRY or any(abs(start - spare.box.left) < IN_STEP for start in starts)
    return spare.box.left < box.right and box.left < spare.box.right and 0 < spare.middle - box.middle < 0.7 * pitch

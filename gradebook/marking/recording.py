"""Storing what was read on a page."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gradebook.marking.marks import settle, tally
from gradebook.marking.models import Answer, Ink, Outcome
from gradebook.models import Page, Work
from gradebook.retraining.models import Crop
from recognition.reader.reading import Reading

SPOT_CHECKS_AN_ASSIGNMENT = 4
MOST_SPOT_CHECKED = 0.05


class ReadAnswer(NamedTuple):
    question: int
    box: tuple[float, float, float, float]
    reading: Reading
    doubtful: bool
    lines: Sequence[tuple[np.ndarray, Reading]] = ()  # What the reader saw of each line, and made of it.


def record_marks(work: Work, page: Page, found: Sequence[ReadAnswer], model_id: str) -> None:
    """The caller holds the work's lock. A decision keeps the very handwriting that it was made on."""
    questions = work.assignment.worksheet.questions.filter(variant=work.variant).in_bulk()
    earlier = {answer.question_id: answer for answer in work.answers.all()}
    chance = min(SPOT_CHECKS_AN_ASSIGNMENT / (work.assignment.works.count() * len(questions)), MOST_SPOT_CHECKED)
    answers, inks, recut, crops = [], [], [], []
    for each in found:
        answer = earlier.get(each.question) or Answer(work=work)
        if answer.decided and answer.page_id and answer.ruling != Outcome.ILLEGIBLE:
            continue
        if answer.page_id and answer.ruling == Outcome.ILLEGIBLE:
            answer.ask_again = True  # The new photo may be clearer.
        box = [round(edge, 4) for edge in each.box]
        if answer.pk and (each.lines or (answer.page_id, answer.box) != (page.pk, box)):
            recut.append(answer.pk)
        crops += _crops_of(answer, each)
        answer.question, answer.page, answer.box = questions[each.question], page, box
        answer.version += 1
        inks.append(Ink(answer=answer, reading=each.reading.to_bytes(), model_id=model_id, doubtful=each.doubtful))
        answer.spot_check = not answer.decided and random.random() < chance
        settle(answer)
        answer.spot_check &= answer.outcome != Outcome.REVIEW
        answers.append(answer)
    for answer in answers:
        if answer.pk:
            answer.save()
    Answer.objects.bulk_create([answer for answer in answers if not answer.pk])
    Ink.objects.bulk_create(
        inks, update_conflicts=True, unique_fields=["answer"], update_fields=["reading", "model_id", "doubtful"]
    )
    if recut:
        Crop.objects.filter(answer__in=recut).delete()
    Crop.objects.bulk_create(crops)
    tally(work)


def _crops_of(answer: Answer, found: ReadAnswer) -> list[Crop]:
    """To train on and to read again. A doubtful crop may not show all that a teacher sees on the page."""
    if found.doubtful or not found.lines or not all(reading.sizes for _, reading in found.lines):
        return []
    import cv2  # Only a worker has lines, and the web process never loads this.

    return [
        Crop(answer=answer, image=cv2.imencode(".png", gray)[1].tobytes(), reading=reading.to_bytes())
        for gray, reading in found.lines
    ]

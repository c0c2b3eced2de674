"""Storing what was read on a page."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from gradebook.marking.marks import settle, tally
from gradebook.marking.models import Answer, Ink, Outcome
from gradebook.models import Page, Work
from recognition.reader.reading import Reading

SPOT_CHECKS_AN_ASSIGNMENT = 4
MOST_SPOT_CHECKED = 0.05


class ReadAnswer(NamedTuple):
    question: int
    box: tuple[float, float, float, float]
    reading: Reading
    doubtful: bool


def record_marks(work: Work, page: Page, found: Sequence[ReadAnswer], model_id: str) -> None:
    """The caller holds the work's lock. A decision keeps the very handwriting that it was made on."""
    questions = work.assignment.worksheet.questions.filter(variant=work.variant).in_bulk()
    earlier = {answer.question_id: answer for answer in work.answers.all()}
    chance = min(SPOT_CHECKS_AN_ASSIGNMENT / (work.assignment.works.count() * len(questions)), MOST_SPOT_CHECKED)
    answers, inks = [], []
    for each in found:
        answer = earlier.get(each.question) or Answer(work=work)
        if answer.decided and answer.page_id and answer.ruling != Outcome.ILLEGIBLE:
            continue
        if answer.page_id and answer.ruling == Outcome.ILLEGIBLE:
            answer.ask_again = True  # The new photo may be clearer.
        answer.question, answer.page = questions[each.question], page
        answer.box = [round(edge, 4) for edge in each.box]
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
    tally(work)

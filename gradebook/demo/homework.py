"""The sample children do their tests, and the photos go through the same upload and marking as any others."""

import random
import time
import zipfile
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from gradebook.demo.term import TERM, USERNAME, misspellings, pile_path
from gradebook.demo.writing import photos_of
from gradebook.intake.receiving import receive
from gradebook.marking import queue
from gradebook.marking.decisions import Decision, decide
from gradebook.marking.models import Action
from gradebook.models import Assignment, Page, Work
from gradebook.spelling.diagnosis import diagnose

ABSENT = 0.04
SKIPPED = 0.01
GONE_OVER = 0.12  # Part of the word is written twice, which leaves the teacher something to check.
# The share of the class that finds each pattern hard.
FOUND_HARD = {"silent-letter": 0.5, "doubling": 0.35, "vowel-team": 0.3, "reversal": 0.1}
USUALLY_FOUND_HARD = 0.14


def hand_in_the_term() -> None:
    """Newest first. The teacher has kept up with the older tests, so their doubtful answers are settled."""
    teacher = User.objects.get(username=USERNAME)
    unmarked, newest, *older = Assignment.objects.filter(pk__lte=len(TERM["tests"]))
    _hand_in(teacher, newest)
    _make_pile(unmarked)
    for assignment in older:
        _hand_in(teacher, assignment)
        while Page.objects.filter(state=Page.State.WAITING).exists():
            time.sleep(0.2)
        for answer in queue.answers_in(assignment).filter(queue.DOUBTFUL | queue.UNSURE_LETTERS).select_related("work"):
            text = _written(answer.work)[answer.question_id]
            decide(teacher, {answer.pk: answer.version}, Decision(Action.TEXT if text else Action.BLANK, text))


def _hand_in(teacher: User, assignment: Assignment) -> None:
    batch = uuid4()
    for work in assignment.works.all():
        if random.Random(f"absent {work.pk}").random() > ABSENT:
            receive(teacher, batch, f"synthetic-{work.pk}.jpg", ContentFile(_photo(work)))


def _make_pile(assignment: Assignment) -> None:
    draft = pile_path().with_suffix(".part")
    with zipfile.ZipFile(draft, "w") as pile:
        for work in assignment.works.all():
            pile.writestr(f"synthetic-{work.pk}.jpg", _photo(work))
    draft.rename(pile_path())


def _photo(work: Work) -> bytes:
    luck, written = random.Random(f"messy {work.pk}"), _written(work)
    for question, text in written.items():
        if text and luck.random() < GONE_OVER:
            written[question] = f"{text}|{text[: luck.randint(2, 3)]}"
    return photos_of(work, written, hand=work.student_id, seed=work.pk)[0]


def _written(work: Work) -> dict[int, str]:
    """Each child has patterns that they find hard, and slips less as the term goes on."""
    luck = random.Random(work.pk)
    shakiness = 0.95 - 0.04 * work.assignment_id
    slips = misspellings(work.assignment.worksheet.title)
    written = {}
    for question in work.questions():
        word = question.keys[0]
        made = [
            slip
            for slip in slips.get(word, [])
            if luck.random() < (shakiness if _finds_hard(work.student_id, word, slip) else 0.03)
        ]
        written[question.pk] = "" if luck.random() < SKIPPED else made[0] if made else word
    return written


def _finds_hard(student: int, word: str, slip: str) -> bool:
    return any(
        random.Random(f"{student} {pattern}").random() < FOUND_HARD.get(pattern, USUALLY_FOUND_HARD)
        for pattern in diagnose(word, slip).patterns[:1]
    )

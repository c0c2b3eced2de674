"""The lines of a plain page: matched to a student's questions, stored, and matched again as the teacher says."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from django.contrib.auth.models import User
from django.db import transaction

from gradebook.marking.decisions import Decision, decide
from gradebook.marking.marks import locked
from gradebook.marking.models import Action
from gradebook.marking.recording import ReadAnswer, record_marks
from gradebook.models import Page, Work
from gradebook.retraining.cutouts import lines_seen
from recognition.books import matching
from recognition.books.line import Line, StoredLine
from recognition.reader.reading import Reading
from worksheets.models import Question


class StoredScan(TypedDict):
    model_id: str
    lines: list[StoredLine]
    match: dict[str, list[int]]  # For each question's id, the lines that answer it.


def match_for(work: Work, questions: Sequence[Question], lines: Sequence[Line]) -> matching.Match:
    worksheet = work.assignment.worksheet
    asked = [matching.Question(question.keys, worksheet.rules(question.kind)) for question in questions]
    if worksheet.passage:
        return matching.match_passage(lines, asked)
    return matching.match(lines, asked, [question.number for question in questions])


def matched(page: Page, work: Work, lines: Sequence[Line], model_id: str) -> list[ReadAnswer]:
    """The page's answers. Questions left out are matched too: the child may have written them."""
    questions = list(work.assignment.worksheet.questions.filter(variant=work.variant))
    answers = dict(zip((each.pk for each in questions), match_for(work, questions, lines).answers, strict=True))
    stored = [line.as_dict() for line in lines]
    _keep(page, StoredScan(model_id=model_id, lines=stored, match={str(pk): [*a.lines] for pk, a in answers.items()}))
    return [
        ReadAnswer(pk, each.box, each.reading, each.doubtful, lines_seen(each, lines)) for pk, each in answers.items()
    ]


def _keep(page: Page, scan: StoredScan) -> None:
    page.scan = scan
    page.question_ids = [int(pk) for pk, own in scan["match"].items() if own]


def lines_of(scan: StoredScan) -> list[Line]:
    return [Line.from_dict(stored) for stored in scan["lines"]]


@transaction.atomic
def mend_match(teacher: User, page: Page, chosen: Mapping[int, list[int]]) -> None:
    """`chosen` has each question's lines. A decision about an answer that moves was about other ink, so it goes."""
    assert page.work_id
    [work] = locked(Work.objects.filter(pk=page.work_id))
    page.refresh_from_db()
    assert page.scan
    scan: StoredScan = page.scan
    lines, answers = lines_of(scan), {answer.question_id: answer for answer in work.answers.all()}
    moved = [pk for pk, own in chosen.items() if own != scan["match"].get(str(pk), [])]
    stale = {answers[pk].pk: answers[pk].version for pk in moved if pk in answers and answers[pk].decided}
    decide(teacher, stale, Decision(Action.RESET))

    found = []
    for pk, own in chosen.items():
        earlier = answers.get(pk)
        if own and (pk in moved or (earlier and earlier.page_id == page.pk)):
            answer = matching.Answer.on(lines, own)
            found.append(ReadAnswer(pk, answer.box, answer.reading, answer.doubtful))
        elif earlier and earlier.page_id == page.pk and earlier.box:
            found.append(ReadAnswer(pk, (0, 0, 1, 1) if pk in moved else earlier.box, Reading(), doubtful=False))
    scan["match"] |= {str(pk): own for pk, own in chosen.items()}
    _keep(page, scan)
    page.save(update_fields=["scan", "question_ids"])
    record_marks(work, page, found, scan["model_id"])

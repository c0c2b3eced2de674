"""What teachers say about answers. Nothing is changed on the strength of a stale screen."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.access import visible
from gradebook.marking.marks import locked, remark, rules_for, settle, tally
from gradebook.marking.models import Action, Answer, Change, Outcome
from gradebook.models import Work
from gradebook.retraining import drift
from gradebook.retraining.samples import relabel
from recognition.reader.rules import tidy
from recognition.reader.verdict import Verdict, judge_text
from worksheets.keys import check_keys
from worksheets.models import Question


class Said(TypedDict):
    """All that a person can have said about an answer."""

    verified_text: str | None
    ruling: str
    credit: float | None
    ask_again: bool


NOTHING_SAID = Said(verified_text=None, ruling="", credit=None, ask_again=False)


@dataclass(frozen=True)
class Decision:
    action: Action
    text: str = ""
    points: float = 0


@dataclass(frozen=True)
class Result:
    changes: list[Change]
    conflicts: list[str]  # One sentence for each answer that was left as someone else had it.


@transaction.atomic
def decide(teacher: User, seen: Mapping[int, int], decision: Decision) -> Result:
    """`seen` has the version of each answer that the teacher was looking at."""
    answers = _lock_answers(teacher, seen, whole_worksheet=decision.action == Action.ACCEPT_FOR_ALL)
    fresh = [answer for answer in answers if answer.version == seen[answer.pk]]
    conflicts = [_conflict(answer) for answer in answers if answer not in fresh]
    added = _add_key(fresh, tidy(decision.text)) if fresh and decision.action == Action.ACCEPT_FOR_ALL else ""
    changes = [_apply(answer, teacher, decision.action, _said_after(answer, decision), added) for answer in fresh]
    _finish(fresh, rekeyed=[fresh[0].question] if added else [])
    return Result(changes, conflicts)


@transaction.atomic
def enter_mark(teacher: User, work: Work, question: Question, decision: Decision) -> Result:
    """For a question that had no answer when the teacher looked. If a photo has come since, its version has moved."""
    locked(Work.objects.filter(pk=work.pk))
    answer, _ = work.answers.get_or_create(question=question, defaults={"outcome": Outcome.REVIEW})
    return decide(teacher, {answer.pk: 0}, decision)


@transaction.atomic
def undo(teacher: User, change_ids: Iterable[int]) -> Result:
    """The latest first. A change that no longer stands is left alone."""
    changes = list(visible(Change, teacher).filter(pk__in=change_ids, teacher=teacher).order_by("-pk"))
    touches_keys = any(change.added_key for change in changes)
    answers = {each.pk: each for each in _lock_answers(teacher, [c.answer_id for c in changes], touches_keys)}
    undone, rekeyed = [], set()
    for change in changes:
        answer = answers[change.answer_id]
        if _said(answer) == change.after:
            if change.added_key:
                _take_out_key(answer.question, change.added_key)
                rekeyed.add(answer.question)
            undone.append(_apply(answer, teacher, Action.UNDO, change.before))
    restored = {change.answer for change in undone}
    _finish(restored, rekeyed)
    return Result(undone, [_conflict(answer) for answer in answers.values() if answer not in restored])


def _lock_answers(teacher: User, ids: Iterable[int], whole_worksheet: bool) -> list[Answer]:
    answers = visible(Answer, teacher).filter(pk__in=list(ids))
    if whole_worksheet:
        works = locked(Work.objects.filter(assignment__worksheet__in=answers.values("question__worksheet")))
    else:
        works = locked(Work.objects.filter(pk__in=answers.values("work")))
    by_id = {work.pk: work for work in works}
    found = list(answers.select_related("question", "ink"))
    questions = {answer.question_id: answer.question for answer in found}  # One of each, as its key may change.
    for answer in found:
        answer.work, answer.question = by_id[answer.work_id], questions[answer.question_id]
    return found


def _said(answer: Answer) -> Said:
    return Said(
        verified_text=answer.verified_text, ruling=answer.ruling, credit=answer.credit, ask_again=answer.ask_again
    )


def _said_after(answer: Answer, decision: Decision) -> Said:
    keys, rules = answer.question.keys, rules_for(answer)
    said = NOTHING_SAID.copy()
    match decision.action:
        case Action.RIGHT:
            said["ruling"] = Outcome.RIGHT.value
            said["verified_text"] = judge_text(answer.text, keys, rules).key
        case Action.WRONG if answer.verified_text and judge_text(answer.text, keys, rules).verdict == Verdict.WRONG:
            said["verified_text"], said["ruling"] = answer.verified_text, Outcome.WRONG.value
        case Action.WRONG | Action.ILLEGIBLE:
            said["ruling"] = decision.action.value
        case Action.TEXT | Action.ACCEPT_FOR_ALL | Action.BLANK:
            said["verified_text"] = "" if decision.action == Action.BLANK else tidy(decision.text)
        case Action.ACCEPT | Action.POINTS:
            if decision.points > answer.question.points:
                raise ValidationError(f"The most for this question is {answer.question.points}.")
            said = _said(answer)
            said["credit"] = 1.0 if decision.action == Action.ACCEPT else decision.points / answer.question.points
    return said


def _apply(answer: Answer, teacher: User, action: Action, said: Said, added_key: str = "") -> Change:
    before = _said(answer)
    for field, value in said.items():
        setattr(answer, field, value)
    answer.version += 1
    settle(answer)
    answer.save()
    if (before["verified_text"], before["ruling"]) != (answer.verified_text, answer.ruling):
        relabel(answer)
    return answer.changes.create(teacher=teacher, action=action, before=before, after=said, added_key=added_key)


def _add_key(answers: Sequence[Answer], spelling: str) -> str:
    """The spelling, if it was not in the key already."""
    question = answers[0].question
    if any(answer.question_id != question.pk for answer in answers):
        raise ValidationError("A spelling can be accepted for one question at a time.")
    rules = answers[0].work.assignment.worksheet.rules(question.kind)
    if judge_text(spelling, question.keys, rules).verdict == Verdict.RIGHT:
        return ""
    check_keys([*question.keys, spelling], rules)
    question.keys, question.let_pass = [*question.keys, spelling], [*question.let_pass, spelling]
    question.save(update_fields=["keys", "let_pass"])
    return spelling


def _take_out_key(question: Question, spelling: str) -> None:
    question.keys = [key for key in question.keys if key != spelling] or [spelling]
    question.let_pass = [key for key in question.let_pass if key != spelling]
    question.save(update_fields=["keys", "let_pass"])


def _finish(answers: Collection[Answer], rekeyed: Iterable[Question]) -> None:
    if any(answer.spot_check for answer in answers):
        transaction.on_commit(drift.watch, robust=True)
    for work in {answer.work for answer in answers}:
        tally(work)
    for question in rekeyed:
        remark(Work.objects.filter(assignment__worksheet=question.worksheet_id), [question.pk])


def _conflict(answer: Answer) -> str:
    last = answer.changes.select_related("teacher").last()
    cause = f"{last} first" if last and answer.decided else "it changed while you were looking"
    return f"{answer.work.student}, question {answer.question.number}: {cause}, so it was left as it is."

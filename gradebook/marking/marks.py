"""From the three facts about an answer to its mark, and from marks to a score."""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from gradebook.marking.models import Answer, Outcome
from gradebook.models import Work
from gradebook.spelling.diagnosis import diagnose
from gradebook.spelling.edits import MAX_LETTERS
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Rules, comparable
from recognition.reader.verdict import Judgement, Verdict, alternatives, judge, judge_text

NEAR_MISS_SHARE = 0.5
SHARES = {Outcome.RIGHT: 1.0, Outcome.NEAR: NEAR_MISS_SHARE}
SETTLED_FIELDS = [
    *("read_text", "confidence", "verdict", "other_readings", "ask_again"),
    *("outcome", "points", "key", "letters", "patterns"),
]


def locked(works: QuerySet[Work]) -> list[Work]:
    """Whoever changes a work's answers holds its row first, so teachers and workers take turns."""
    # Keys and settings are read afterwards, so that they are the ones in force once the wait is over.
    ids = list(works.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
    related = ("student", "assignment__worksheet", "assignment__school_class")
    return list(Work.objects.filter(pk__in=ids).select_related(*related))


def rules_for(answer: Answer) -> Rules:
    return answer.work.assignment.worksheet.rules(answer.question.kind, answer.work.student.forgive_reversals)


def settle(answer: Answer) -> None:
    """Works out everything that follows from what was read, what a person said and the key. It saves nothing."""
    rules = rules_for(answer)
    known = _judge_ink(answer, rules) if answer.page_id else None
    if answer.verified_text is not None:
        known = judge_text(answer.verified_text, answer.question.keys, rules)
    answer.outcome = _outcome(answer, known)
    answer.points = answer.question.points * (
        SHARES.get(Outcome(answer.outcome), 0) if answer.credit is None else answer.credit
    )
    _diagnose(answer, known, rules)


def _judge_ink(answer: Answer, rules: Rules) -> Judgement:
    reading = Reading.from_bytes(bytes(answer.ink.reading))
    judgement = judge(reading, answer.question.keys, rules)
    if answer.ink.doubtful or len(judgement.text) > MAX_LETTERS:
        judgement = replace(judgement, verdict=Verdict.REVIEW, sure=False)
    answer.read_text, answer.confidence, answer.verdict = judgement.text, judgement.confidence, judgement.verdict
    may_be_asked = answer.spot_check or not (judgement.sure or judgement.verdict == Verdict.RIGHT)
    answer.other_readings = alternatives(reading, answer.question.keys, rules) if may_be_asked else []
    return judgement


def _outcome(answer: Answer, known: Judgement | None) -> Outcome:
    if answer.ask_again and answer.credit is None:
        return Outcome.REVIEW
    if answer.ruling in (Outcome.WRONG, Outcome.ILLEGIBLE):
        outcome = Outcome(answer.ruling)
    elif known is None:
        outcome = Outcome.REVIEW
    else:
        outcome = Outcome.NEAR if known.verdict == Verdict.WRONG and known.near_miss else Outcome(known.verdict)
    if answer.credit is None or outcome == Outcome.RIGHT:
        return outcome
    return Outcome.ACCEPTED if answer.credit else Outcome.WRONG if outcome == Outcome.REVIEW else outcome


def _diagnose(answer: Answer, known: Judgement | None, rules: Rules) -> None:
    """Only letters that are sure or confirmed are ever analysed."""
    as_written = replace(rules, forgive_reversals=False)
    answer.key = comparable(known.key if known else answer.question.keys[0], as_written)
    answer.letters, answer.patterns = None, []
    if answer.outcome == Outcome.RIGHT:
        answer.letters = answer.key
    elif known and known.sure and known.verdict == Verdict.WRONG and answer.ruling != Outcome.ILLEGIBLE:
        answer.letters = comparable(known.text, as_written)
        answer.patterns = _patterns(answer, answer.letters, rules)


def _patterns(answer: Answer, letters: str, rules: Rules) -> list[str]:
    if rules.kind == Kind.NUMBER:
        return []
    found = diagnose(answer.key, letters, rules.language, answer.work.assignment.school_class.variety)
    return [each for each in found.patterns if not (each == "reversal" and rules.forgive_reversals)]


def tally(work: Work) -> None:
    worth = dict(work.questions().values_list("pk", "points"))
    marks = list(work.answers.filter(question__in=worth).values_list("outcome", "points"))
    work.handed_in = bool(marks)
    work.points = round(sum(points for _, points in marks), 2)
    work.out_of = sum(worth.values())
    work.to_check = sum(outcome == Outcome.REVIEW for outcome, _ in marks)
    work.missing = len(worth) - len(marks)
    work.save(update_fields=["handed_in", "points", "out_of", "to_check", "missing"])


@transaction.atomic
def remark(works: QuerySet[Work], question_ids: Collection[int] | None = None) -> None:
    """After a key or a setting has changed. It needs neither the photos nor the model."""
    for work in locked(works):
        answers = work.answers.select_related("question", "ink")
        for answer in answers if question_ids is None else answers.filter(question__in=question_ids):
            before = [getattr(answer, field) for field in SETTLED_FIELDS]
            _resettle(answer)
            if before != [getattr(answer, field) for field in SETTLED_FIELDS]:
                answer.save(update_fields=SETTLED_FIELDS)
        tally(work)


@transaction.atomic
def rediagnose(works: QuerySet[Work]) -> None:
    """After a class's variety of English has changed, which bears on the patterns in misspellings and on no mark."""
    held = {work.pk: work for work in locked(works)}
    misspelt = Answer.objects.filter(work__in=works, letters__isnull=False).exclude(outcome=Outcome.RIGHT)
    for answer in misspelt.select_related("question"):
        answer.work = held.get(answer.work_id) or answer.work
        if (patterns := _patterns(answer, answer.letters or "", rules_for(answer))) != answer.patterns:
            answer.patterns = patterns
            answer.save(update_fields=["patterns"])


def _resettle(answer: Answer) -> None:
    """A bare "right" or "wrong" was said of the old key. If the new one disagrees, ask: never overrule or guess."""
    looked_right, was_asking = answer.verdict == Verdict.RIGHT, answer.ask_again
    answer.ask_again = False
    settle(answer)
    if answer.ruling == Outcome.RIGHT:
        answer.ask_again = answer.outcome != Outcome.RIGHT
    elif answer.ruling == Outcome.WRONG:
        answer.ask_again = answer.verdict == Verdict.RIGHT and (was_asking or not looked_right)
    if answer.ask_again:
        settle(answer)

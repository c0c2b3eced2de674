"""Where each student stands with each word that they have missed. Nothing is stored, so a correction changes it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache, cached_property

from django.db.models import Q, QuerySet

from gradebook.marking.models import Outcome
from gradebook.models import Answer, Work
from gradebook.practice.attempts import Asked, Attempt, Target
from gradebook.spelling.diagnosis import Diagnosis, diagnose
from recognition.reader.rules import Kind, Rules, comparable, tidy
from worksheets.models import Question, Worksheet

WAITS = (timedelta(0), timedelta(2), timedelta(7))
"""How long a word rests after a miss, after its first right day, and after its second."""
DAYS_TO_MASTER = len(WAITS)

MISSED = Q(outcome__in=[Outcome.WRONG, Outcome.NEAR]) | Q(outcome=Outcome.ACCEPTED, letters__isnull=False)


@dataclass
class WordRecord:
    target: Target
    variety: str
    missed_on: date
    written: str | None
    """The latest misspelling whose letters are known. It is for finding the tricky letters, never for printing."""
    misses: int = 1
    right_days: list[date] = field(default_factory=list)
    """The separate days on which it has been right since it was last missed."""

    @property
    def word(self) -> str:
        return self.target.word

    @property
    def language(self) -> str:
        return self.target.rules.language

    @property
    def mastered_on(self) -> date | None:
        return self.right_days[DAYS_TO_MASTER - 1] if len(self.right_days) >= DAYS_TO_MASTER else None

    @property
    def due(self) -> date | None:
        """When to practise it next, until it is mastered."""
        return None if self.mastered_on else max([self.missed_on, *self.right_days]) + WAITS[len(self.right_days)]

    @cached_property
    def diagnosis(self) -> Diagnosis:
        key = comparable(self.word, self.target.rules)
        return diagnose(key, self.written or key, self.language, self.variety)

    def would_be_caught(self, rules: Rules) -> bool:
        """A test that ignores accents can't show that a missed accent has been learnt."""
        same_rules = rules == self.target.rules
        return same_rules or not self.written or comparable(self.written, rules) != comparable(self.word, rules)


def word_records(works: QuerySet[Work]) -> dict[int, list[WordRecord]]:
    """By student id, the words that they have missed in these works, the latest miss first."""
    records: dict[int, dict[tuple[str, str], WordRecord]] = defaultdict(dict)
    for student, day, variety, attempt in _attempts(works):
        target, own = attempt.target, records[student]
        name = target.rules.language, target.word.lower()
        record = own.get(name)
        if not attempt.right:
            known = record if record and attempt.written is None else attempt
            own[name] = WordRecord(known.target, variety, day, known.written, record.misses + 1 if record else 1)
        elif record and day > max([record.missed_on, *record.right_days]) and record.would_be_caught(target.rules):
            record.right_days.append(day)
    return {
        student: sorted(own.values(), key=lambda record: record.missed_on, reverse=True)
        for student, own in records.items()
    }


def _attempts(works: QuerySet[Work]) -> Iterator[tuple[int, date, str, Attempt]]:
    """Each try at a word, with its student, day and the class's variety, from the earliest day on."""
    counted = Work.objects.filter(pk__in=works.values("pk"), excused=False)
    columns = ("pk", "student", "assignment__date", "assignment__school_class__variety", "student__forgive_reversals")
    details = {pk: rest for pk, *rest in counted.values_list(*columns)}
    questions = _questions(Worksheet.objects.filter(pk__in=counted.values("assignment__worksheet")))

    @cache
    def tries(question: int, variety: str, forgive: bool, outcome: str, key: str, written: str | None) -> list[Attempt]:
        asked = replace(questions[question], variety=variety, forgive_reversals=forgive)
        found = asked.attempts(key, written, outcome == Outcome.RIGHT)
        if outcome != Outcome.ACCEPTED:
            return found
        # Credit makes no word right, and a synonym that was given credit is no misspelling.
        synonym = diagnose(key, written or "", asked.rules.language).different_word
        return [each for each in found if not (each.right or synonym)]

    answers = Answer.objects.filter(MISSED | Q(outcome=Outcome.RIGHT), work__in=counted).order_by("pk")
    rows = answers.values_list("work", "question", "outcome", "key", "letters")
    for work, question, *mark in sorted((row for row in rows if row[0] in details), key=lambda r: details[r[0]][1]):
        student, day, variety, forgive = details[work]
        for attempt in tries(question, variety, forgive, *mark) if question in questions else ():
            yield student, day, variety, attempt


def _questions(worksheets: QuerySet[Worksheet]) -> dict[int, Asked]:
    """Each question that asks for words, by its id."""
    by_id = {worksheet.pk: worksheet for worksheet in worksheets}
    questions = list(Question.objects.filter(worksheet__in=by_id))
    prompts = defaultdict(list)
    for question in questions:
        prompts[question.worksheet_id].append(question.prompt)
    printed = {pk: tidy(" ".join([each.title, each.instructions, *prompts[pk]])).lower() for pk, each in by_id.items()}
    return {
        question.pk: Asked(
            tuple(question.own_keys),
            question.prompt,
            by_id[question.worksheet_id].rules(question.kind),
            printed[question.worksheet_id],
        )
        for question in questions
        if question.kind != Kind.NUMBER and not question.left_out
    }

"""What a student is told about their work. The screen, the slips and the reports all say what is worked out here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.template.defaultfilters import floatformat, pluralize

from gradebook.feedback.comparison import Comparison
from gradebook.feedback.exercises import Exercises
from gradebook.marking.models import Outcome
from gradebook.models import Answer, Student, Work
from gradebook.practice.mastery import word_records
from recognition.reader.rules import Kind, Rules
from recognition.reader.verdict import judge_text
from worksheets.models import Question

GOOD = (Outcome.RIGHT, Outcome.ACCEPTED)
GENERAL_TIPS = {
    Outcome.BLANK: "Here is one to learn. Say it slowly and have a go.",
    Outcome.ILLEGIBLE: "This one was hard to read, so take your time with each letter.",
    Outcome.NEAR: "That is the right word. Now look closely at its letters.",
    Outcome.WRONG: "Look closely at each letter, and say it slowly.",
}


def marked(works: QuerySet[Work]) -> QuerySet[Work]:
    """Those with a score, the newest first."""
    return (
        works.filter(handed_in=True, excused=False)
        .select_related("student", "assignment__worksheet", "assignment__school_class")
        .order_by("-assignment__date", "-assignment_id", *Work._meta.ordering or ())
    )


def released_works(students: Iterable[Student]) -> QuerySet[Work]:
    """All that students may see. Every student's page finds its records through here."""
    return marked(Work.objects.filter(student__in=students, assignment__released=True))


def mastered_words(works: QuerySet[Work]) -> dict[int, list[str]]:
    """By student id, the latest first."""
    mastered = {}
    for student, records in word_records(works).items():
        dated = [(record.mastered_on, record.word) for record in records if record.mastered_on]
        mastered[student] = [word for _, word in sorted(dated, reverse=True)]
    return mastered


@dataclass
class Note:
    """One question. With no answer, or one that awaits review, it is neither right nor missed."""

    work: Work
    question: Question
    answer: Answer | None

    @property
    def right(self) -> bool:
        return self.answer is not None and self.answer.outcome in GOOD

    @property
    def missed(self) -> bool:
        return self.answer is not None and self.answer.outcome in GENERAL_TIPS

    @property
    def is_number(self) -> bool:
        return self.question.kind == Kind.NUMBER

    @property
    def rules(self) -> Rules:
        return self.work.assignment.worksheet.rules(self.question.kind, self.work.student.forgive_reversals)

    @cached_property
    def word(self) -> str:
        """The accepted answer that the student was nearest to."""
        keys = self.question.own_keys
        return judge_text(self.answer.key, keys, self.rules).key if self.answer and len(keys) > 1 else keys[0]

    @cached_property
    def comparison(self) -> Comparison:
        return self.compare(self.answer.letters if self.answer and self.missed else None)

    @cached_property
    def exercises(self) -> Exercises:
        return Exercises(self.comparison, self.question.prompt)

    @property
    def tip(self) -> str:
        if self.is_number or self.answer is None:
            return ""
        pattern = self.comparison.pattern
        return pattern.tip if pattern else GENERAL_TIPS[Outcome(self.answer.outcome)]

    def compare(self, written: str | None) -> Comparison:
        return Comparison(self.word, written, self.rules, self.work.assignment.school_class.variety)


@dataclass
class Feedback:
    work: Work
    notes: list[Note]

    @property
    def right(self) -> list[Note]:
        return [note for note in self.notes if note.right]

    @property
    def missed(self) -> list[Note]:
        return [note for note in self.notes if note.missed]

    @property
    def waiting(self) -> list[Note]:
        return [note for note in self.notes if not (note.right or note.missed)]

    @property
    def out_of(self) -> int:
        """Only of what has been marked, so that a waiting answer is not a lost point."""
        return sum(note.question.points for note in self.right + self.missed)

    @property
    def score(self) -> str:
        if not (self.right or self.missed):
            return "No score yet"
        return f"{floatformat(self.work.points, -2)} out of {self.out_of}{' so far' if self.waiting else ''}"

    @property
    def still_to_mark(self) -> str:
        count = len(self.waiting)
        return f"{count} answer{pluralize(count, ' is,s are')} still to be marked." if count else ""


def feedback_on(works: QuerySet[Work]) -> list[Feedback]:
    listed = list(works.prefetch_related("answers"))
    sets: dict[tuple[int, int], list[Question]] = defaultdict(list)
    for question in Question.objects.filter(worksheet__in={w.assignment.worksheet_id for w in listed}, left_out=False):
        sets[question.worksheet_id, question.variant].append(question)
    asked = {work: sets[work.assignment.worksheet_id, work.variant] for work in listed}
    answers = {(work.pk, answer.question_id): answer for work in listed for answer in work.answers.all()}
    return [
        Feedback(work, [Note(work, question, answers.get((work.pk, question.pk))) for question in questions])
        for work, questions in asked.items()
    ]

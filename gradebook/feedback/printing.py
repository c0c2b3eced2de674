"""From marked work to slips and parents' reports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from django.core.exceptions import ValidationError
from django.db.models import Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.dateformat import format as written_date

from gradebook.feedback.notes import Feedback, Note, feedback_on, marked, mastered_words, released_works
from gradebook.marking.handwriting import crop
from gradebook.models import Assignment, SchoolClass, Student, Work
from worksheets.paper.blocks import Correction
from worksheets.paper.content import Paper
from worksheets.paper.report import Report, Result, render_reports
from worksheets.paper.slips import Slip, render_slips

TESTS_REPORTED = 8
WORDS_REPORTED = 5
MASTERED_LISTED = 24


def print_slips(assignment: Assignment) -> bytes:
    """Handing a slip back shows the child this test, whether or not it is released, but no other that is not."""
    if not (works := marked(assignment.works.filter(student__has_left=False))).exists():
        raise ValidationError("Nothing has been marked yet, so there are no slips to print.")
    seen = Work.objects.filter(Q(assignment=assignment) | Q(assignment__released=True))
    mastered = mastered_words(marked(seen.filter(student__in=works.values("student"))))
    slips = (_slip(each, mastered.get(each.work.student_id, [])) for each in feedback_on(works))
    title = f"{assignment} · {assignment.school_class} · {written_date(assignment.date, 'j F Y')}"
    return render_slips(slips, title, Paper(assignment.school_class.paper))


def print_reports(school_class: SchoolClass, students: Sequence[Student]) -> bytes:
    works = released_works(students)
    mastered, tests = mastered_words(works), defaultdict(list)
    place = Window(RowNumber(), partition_by="student", order_by=["-assignment__date", "-assignment_id"])
    for feedback in feedback_on(works.annotate(place=place).filter(place__lte=TESTS_REPORTED)):
        tests[feedback.work.student_id].append(feedback)
    reports = (_report(student, tests[student.pk], mastered.get(student.pk, [])) for student in students)
    about = f"{school_class} · {written_date(timezone.localdate(), 'j F Y')}"
    return render_reports(reports, about, Paper(school_class.paper))


def _slip(feedback: Feedback, mastered: Sequence[str]) -> Slip:
    return Slip(
        name=str(feedback.work.student),
        score=feedback.score,
        still_to_mark=feedback.still_to_mark,
        comment=feedback.work.comment,
        right=" · ".join(note.word for note in feedback.right),
        corrections=[_correction(note, f"{note.question.number}.") for note in feedback.missed],
        mastered=_listed(mastered),
    )


def _report(student: Student, tests: Sequence[Feedback], mastered: Sequence[str]) -> Report:
    summary = "The newest is first." if tests else "No marked work has been handed back yet."
    if any(test.waiting for test in tests):
        summary += " “So far” leaves out answers that are still to be marked."
    comments = (f"{test.work.comment} ({test.work.assignment})" for test in tests if test.work.comment)
    return Report(
        name=str(student),
        summary=summary,
        results=[_result(test) for test in tests],
        comment=next(comments, ""),
        mastered=_listed(mastered),
        corrections=[_correction(note, "") for note in islice(_still_missed(tests), WORDS_REPORTED)],
    )


def _result(test: Feedback) -> Result:
    assignment = test.work.assignment
    share = test.work.points / test.out_of if test.out_of else None
    return Result(written_date(assignment.date, "j M Y"), str(assignment), test.score, share)


def _still_missed(tests: Sequence[Feedback]) -> Iterator[Note]:
    """Words that were missed the last time they were marked."""
    seen = set()
    for test in tests:
        for note in test.missed + test.right:
            word = (note.rules.language, note.word.lower())
            if note.missed and not note.is_number and word not in seen:
                yield note
            seen.add(word)


def _correction(note: Note, label: str) -> Correction:
    handwriting = crop(note.answer) if note.answer else None
    return Correction(label, note.question.prompt, handwriting, note.comparison.spelling, note.tip)


def _listed(words: Sequence[str]) -> str:
    more = len(words) - MASTERED_LISTED
    return " · ".join(words[:MASTERED_LISTED]) + (f" and {more} more" if more > 0 else "")

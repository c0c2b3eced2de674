"""Marks laid out for a person to read. Only a final score is a number, so no other can be added up or copied as one."""

from collections import defaultdict
from statistics import fmean

from gradebook.exchange.scores import Scores, is_final, percent
from gradebook.exchange.spreadsheets import Cell, Rows
from gradebook.marking.models import Outcome
from gradebook.models import Answer, Assignment, Student, Work
from worksheets.models import Question

WHO = ["Student", "Student ID", "Email"]


def class_rows(scores: Scores) -> Rows:
    titles = [f"{each.title} ({'%' if each.personal else f'out of {each.out_of}'})" for each in scores.columns]
    tests = [column for column in scores.columns if not column.is_retest]  # As on the dashboards.
    without = "" if tests == scores.columns else ", without retests"
    rows: list[list[Cell]] = [[*WHO, *titles, f"Average of final scores{without} (%)"]]
    for student in scores.students:
        works = scores.works(student)
        cells = [
            _score(work, column.score(work)) if work else None
            for column, work in zip(scores.columns, works, strict=True)
        ]
        final = [percent(work) for test in tests if (work := test.works.get(student.pk)) and is_final(work)]
        rows.append([*_who(student), *cells, round(fmean(final), 1) if final else None])
    return rows


def assignment_rows(assignment: Assignment, scores: Scores) -> Rows:
    """Each student's score, and then each answer. Where they had different questions, each key as well."""
    [column] = scores.columns
    asked: dict[int, dict[int, Question]] = defaultdict(dict)  # Each variant's `Work.questions()`, by number.
    for question in assignment.worksheet.counted_questions():
        asked[question.variant][question.number] = question
    marked = Answer.objects.filter(work__assignment=assignment)
    shown = marked.only("work", "question", "outcome", "points", "verified_text", "letters", "read_text")
    answers = {(answer.work_id, answer.question_id): answer for answer in shown}
    numbered = {number: question for questions in asked.values() for number, question in questions.items()}
    numbers = sorted(numbered)

    header: list[Cell] = [*WHO, "Points", "Out of", "Percent", "Status", "Comment"]
    for number in numbers:
        about = [f"Q{number} key", f"Q{number} written"] if column.personal else [f"Q{number}: {numbered[number]}"]
        header += [*about, f"Q{number} points"]
    rows = [header]
    for student in scores.students:
        work = column.works[student.pk]
        questions = asked[work.variant]
        row = [*_who(student), _score(work, work.points), sum(question.points for question in questions.values())]
        row += [_score(work, percent(work)) if work.has_score else None, _status(work), work.comment]
        for own in map(questions.get, numbers):
            row += [str(own or "")] if column.personal else []
            row += _answer(answers.get((work.pk, own.pk)) if own and not work.excused else None)
        rows.append(row)
    return rows


def _who(student: Student) -> list[Cell]:
    return [str(student), student.school_id, student.email]


def _score(work: Work, score: float) -> Cell:
    if is_final(work):
        return score
    return f"{score:g} (provisional)" if work.has_score else _status(work)


def _status(work: Work) -> str:
    if not work.has_score:
        return "Excused" if work.excused else "Not handed in"
    counts = {"to check": work.to_check, "not seen yet": work.missing}
    waiting = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return f"Provisional: {waiting}" if waiting else "Final"


def _answer(answer: Answer | None) -> list[Cell]:
    """What is written, and its points. A reading that may be a misreading says so."""
    if answer is None:
        return [None, None]
    if answer.verified_text is not None or not answer.text:
        written = answer.text
    else:
        written = f"{answer.text} (unsure)" if answer.letters is None else answer.letters
    return [written, "To check" if answer.outcome == Outcome.REVIEW else answer.points]

"""Marks as Canvas and Moodle import them. Neither can say "provisional", so they get final scores only."""

import re
from collections import Counter

from gradebook.exchange.scores import Column, Scores, is_final, percent
from gradebook.exchange.spreadsheets import Cell, Rows
from gradebook.models import Student, Work

_CANVAS_TOTAL = re.compile("(?:Current|Final|Override) (?:Score|Points|Grade)")  # It drops a column so titled.


def canvas_rows(scores: Scores) -> Rows:
    """Canvas finds a student by the first of its three IDs that it knows, and failing that by name."""
    columns = [column for column in scores.columns if any(map(is_final, column.works.values()))]
    titles = [_CANVAS_TOTAL.sub(lambda words: words[0].capitalize(), column.title) for column in columns]
    names, emails = Counter(student.name for student in scores.students), _unique(scores, "email")
    rows: list[list[Cell]] = []
    for student in _present(scores):
        marks = [_canvas_mark(column, column.works.get(student.pk)) for column in columns]
        if any(mark is not None for mark in marks):  # An empty row could only rub out marks that are there.
            # By name, Canvas would take namesakes for one child. With a number, it asks.
            name = f"{student.name} ({student.namesake})" if names[student.name] > 1 else student.name
            rows.append([name, student.canvas_id, student.school_id, emails.get(student), None, *marks])
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    possible: list[Cell] = ["Points Possible", None, None, None, None, *(column.scale for column in columns)]
    return [header, possible, *rows] if rows else []


def moodle_rows(scores: Scores) -> Rows:
    """Percentages, since a grade item that an import makes is out of 100. "-" is Moodle's "no grade"."""
    title, keys = moodle_keys(scores)
    columns = [column for column in scores.columns if any(map(is_final, column.works.values()))]
    rows: list[list[Cell]] = []
    for student, key in keys.items():
        marks = [_moodle_mark(column.works.get(student.pk)) for column in columns]
        if any(mark != "-" for mark in marks):
            rows.append([key, str(student), *marks])
    return [[title, "Full name", *(f"{column.title} (%)" for column in columns)], *rows] if rows else []


def moodle_keys(scores: Scores) -> tuple[str, dict[Student, str]]:
    """The column to find students by, and who has it. Moodle gives the marks of a row without it to the row above."""
    choices = [("Email address", _unique(scores, "email")), ("ID number", _unique(scores, "school_id"))]
    return max(choices, key=lambda choice: len(choice[1]))


def unknown_to_moodle(scores: Scores) -> list[Student]:
    _, keys = moodle_keys(scores)
    return [student for student in _present(scores) if student not in keys]


def _canvas_mark(column: Column, work: Work | None) -> Cell:
    if work and work.excused:
        return "EX"
    return column.score(work) if work and is_final(work) else None


def _moodle_mark(work: Work | None) -> Cell:
    return percent(work) if work and is_final(work) else "-"


def _present(scores: Scores) -> list[Student]:
    return [student for student in scores.students if not student.has_left]


def _unique(scores: Scores, field: str) -> dict[Student, str]:
    """Twins who share a parent's address can't be found by it."""
    values = {student: getattr(student, field) for student in _present(scores)}
    times = Counter(value.casefold() for value in values.values())
    return {student: value for student, value in values.items() if value and times[value.casefold()] == 1}

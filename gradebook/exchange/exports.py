"""Marks as a file to download."""

import io
import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet, TextChoices
from django.http import FileResponse

from gradebook.exchange import gradebooks, markbook
from gradebook.exchange.scores import Scores, gather
from gradebook.exchange.spreadsheets import Rows, excel_csv, plain_csv, xlsx
from gradebook.models import Assignment, SchoolClass, Work
from gradebook.privacy import audit

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
CSV_TYPE = "text/csv; charset=utf-8"


class Shape(TextChoices):
    XLSX = "xlsx", "Excel workbook"
    CSV = "csv", "CSV"
    CSV_SEMICOLON = "csv-semicolon", "CSV with semicolons"
    CANVAS = "canvas", "Canvas"
    MOODLE = "moodle", "Moodle"


class Download(NamedTuple):
    name: str
    content_type: str
    data: bytes

    def response(self) -> FileResponse:
        file = io.BytesIO(self.data)
        return FileResponse(file, as_attachment=True, filename=self.name, content_type=self.content_type)


def export_assignment(teacher: User, assignment: Assignment, shape: Shape) -> Download:
    scores = gather(Assignment.objects.filter(pk=assignment.pk))
    title = f"{assignment.school_class} - {scores.columns[0].title}"
    download = _download(title, scores, Shape(shape), lambda scores: markbook.assignment_rows(assignment, scores))
    audit.record(teacher, f"exported one test's marks ({Shape(shape).label}) from", assignment.school_class)
    return download


def export_class(
    teacher: User, school_class: SchoolClass, shape: Shape, since: date | None = None, until: date | None = None
) -> Download:
    scores = gather(marked_between(school_class, since, until))
    if not scores.columns:
        raise ValidationError("Nothing was marked between these dates.")
    download = _download(f"{school_class} - marks", scores, Shape(shape), markbook.class_rows)
    audit.record(teacher, f"exported the marks ({Shape(shape).label}) of", school_class)
    return download


def marked_between(school_class: SchoolClass, since: date | None, until: date | None) -> QuerySet[Assignment]:
    handed_in = Work.objects.filter(assignment__school_class=school_class, handed_in=True).values("assignment")
    return school_class.assignments.filter(pk__in=handed_in, date__range=(since or date.min, until or date.max))


def _download(title: str, scores: Scores, shape: Shape, laid_out: Callable[[Scores], Rows]) -> Download:
    name = re.sub(r'[\\/:*?"<>|]', "-", title)
    if shape == Shape.XLSX:
        return Download(f"{name}.xlsx", XLSX_TYPE, xlsx(laid_out(scores)))
    if shape in (Shape.CSV, Shape.CSV_SEMICOLON):
        return Download(f"{name}.csv", CSV_TYPE, excel_csv(laid_out(scores), shape == Shape.CSV_SEMICOLON))
    if shape == Shape.MOODLE and not gradebooks.moodle_keys(scores)[1]:
        raise ValidationError("Moodle needs each student's e-mail address or ID. Add them from its grades first.")
    rows = gradebooks.canvas_rows(scores) if shape == Shape.CANVAS else gradebooks.moodle_rows(scores)
    if not rows:
        raise ValidationError(f"{shape.label} takes only final scores, and there are none yet.")
    return Download(f"{name} for {shape.label}.csv", CSV_TYPE, plain_csv(rows))

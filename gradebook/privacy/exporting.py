"""Everything about one child, as a ZIP that opens with no Penmark."""

import json
import tempfile
import zipfile
from typing import IO

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import render_to_string
from django.utils import timezone

from gradebook.marking.handwriting import crop
from gradebook.models import Answer, Card, Page, Student, Work
from gradebook.practice.plans import Plan
from gradebook.privacy import audit
from gradebook.privacy.deleting import records_of
from gradebook.retraining.models import Crop

VERSION = 1
Facts = dict[str, object]


def export_student(teacher: User, student: Student) -> IO[bytes]:
    """File names and the odds of whose a page is are left out, as they may name other children."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (whoever sends it closes it)
    with zipfile.ZipFile(file, "w") as archive:
        records = records_of(teacher, student).select_related("school_class").order_by("pk")
        facts = {
            "version": VERSION,
            "name": student.name,
            "exported": timezone.now(),
            "classes": [_in_class(archive, record) for record in records],
        }
        data = json.dumps(facts, cls=DjangoJSONEncoder, indent=1, ensure_ascii=False)
        archive.writestr("Open this.html", render_to_string("privacy/export.html", facts), zipfile.ZIP_DEFLATED)
        archive.writestr("data.json", data, zipfile.ZIP_DEFLATED)
    audit.record(teacher, "exported everything about", student)
    file.seek(0)
    return file


def _in_class(archive: zipfile.ZipFile, student: Student) -> Facts:
    card = Card.objects.filter(student=student).first()
    works = student.works.select_related("assignment__worksheet").order_by("assignment__date", "pk")
    sheets = student.practice_sheets.select_related("practice").order_by("practice__date")
    return {
        "class": student.school_class.name,
        "name": student.name,
        "student_id": student.school_id,
        "email": student.email,
        "canvas_id": student.canvas_id,
        "has_left": student.has_left,
        "reversals_forgiven": student.forgive_reversals,
        "has_card": card is not None,
        "card_last_used": card and card.last_used,
        "training_samples": Crop.objects.filter(answer__work__student=student).count(),
        "work": [_work(archive, work) for work in works],
        "practice": [
            {"date": sheet.practice.date, "words": [word.text for word in Plan.from_dict(sheet.plan).words]}
            for sheet in sheets
        ],
    }


def _work(archive: zipfile.ZipFile, work: Work) -> Facts:
    folder = f"pictures/{work.assignment.date}-{work.pk}"
    answers = work.answers.select_related("question", "page").prefetch_related("changes__teacher")
    # A second photo, waiting or set aside, may turn out to be another child's.
    pages = work.pages.filter(state=Page.State.MARKED).exclude(picture="")
    pictures = []
    for number, page in enumerate(pages, 1):
        with page.picture.open("rb") as picture:
            pictures.append(_added(archive, f"{folder}/page-{number}.jpg", picture.read()))
    return {
        "title": work.assignment.worksheet.title,
        "date": work.assignment.date,
        "handed_in": work.handed_in,
        "excused": work.excused,
        "points": work.points,
        "out_of": work.out_of,
        "provisional": work.provisional,
        "shown_to_student": work.assignment.released,
        "comment": work.comment,
        "pages": pictures,
        "answers": [_answer(archive, folder, answer) for answer in answers.order_by("question__number", "pk")],
    }


def _answer(archive: zipfile.ZipFile, folder: str, answer: Answer) -> Facts:
    handwriting = crop(answer)
    return {
        "number": answer.question.number,
        "question": answer.question.prompt,
        "key": answer.key,
        "handwriting": handwriting and _added(archive, f"{folder}/answer-{answer.pk}.jpg", handwriting),
        "read_by_penmark": answer.read_text,
        "confirmed_by_teacher": answer.verified_text,
        "mark": answer.get_outcome_display(),
        "points": answer.points,
        "spelling_patterns": answer.patterns,
        "changes": [
            {"at": change.at, "what": str(change), "before": change.before, "after": change.after}
            for change in answer.changes.all()
        ],
    }


def _added(archive: zipfile.ZipFile, name: str, data: bytes) -> str:
    archive.writestr(name, data)
    return name

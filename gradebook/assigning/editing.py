"""Changing a key, and taking back what was made by mistake. A refusal is a ValidationError."""

from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.assigning.models import HAS_RECORDS
from gradebook.marking.marks import remark
from gradebook.models import Assignment, Work
from worksheets.forms import BaseQuestionForms, SettingsForm
from worksheets.models import Worksheet


@transaction.atomic
def save_key(settings: SettingsForm, questions: BaseQuestionForms, variant: int) -> None:
    """Both forms are valid. Whatever the changes bear on is marked again."""
    changed = [each.instance.pk for each in questions.initial_forms if each.has_changed()]
    works = Work.objects.filter(assignment__worksheet=settings.save())
    questions.store(variant)
    remark(works, None if set(settings.changed_data) - {"title", "instructions"} else changed)


def delete_unused(worksheet: Worksheet) -> None:
    if worksheet.assignments.exists():
        raise ValidationError("This worksheet has been given to a class, so it is kept.")
    worksheet.delete()


@transaction.atomic
def withdraw(assignment: Assignment) -> None:
    if assignment.works.filter(HAS_RECORDS).exists():
        raise ValidationError("Work has been handed in for this, so it is kept.")
    assignment.delete()
    if assignment.worksheet.personal:
        assignment.worksheet.delete()

"""Students moving between classes, and classes being put away at the end of a year."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from gradebook.access import managed
from gradebook.models import Card, SchoolClass, Student
from gradebook.privacy import audit
from gradebook.retraining.models import LeftOut, Writer
from gradebook.roster.enrolling import check_ids_are_free, check_room, free_namesake

CARRIED_OVER = ("name", "forgive_reversals", "school_id", "email", "canvas_id")


def destinations(teacher: User) -> QuerySet[SchoolClass]:
    return managed(SchoolClass, teacher).filter(archived=None)


@transaction.atomic
def move_students(teacher: User, students: Iterable[Student], to: SchoolClass) -> list[Student]:
    return [move_student(teacher, student, to) for student in students]


@transaction.atomic
def move_student(teacher: User, student: Student, to: SchoolClass) -> Student:
    """Their record in the new class. The old one keeps its work, for the teachers who set it."""
    if not destinations(teacher).select_for_update().filter(pk=to.pk):
        raise ValidationError("Students can move only to a class of yours that is not archived.")
    student = Student.objects.select_for_update().get(pk=student.pk)
    if student.records().filter(school_class=to, has_left=False) or student.school_class_id == to.pk:
        raise ValidationError(f"{student} is already in {to}.")
    if student.is_in_another_class():
        raise ValidationError(f"{student} has already moved to another class. Move them from there.")
    check_room(to, 1)
    student.first_id, student.has_left = student.first_id or student.pk, True
    student.save(update_fields=["first_id", "has_left"])

    moved = student.records().filter(school_class=to).first() or Student(school_class=to, first_id=student.first_id)
    if moved.name != student.name:
        # Only the names, as whole records, loaded again for each mover, would take most of a big class's move.
        classmates = to.students.order_by().values_list("name", "namesake", named=True)
        moved.namesake = free_namesake(student.name, classmates)
    for field in CARRIED_OVER if moved.pk is None else ("name",):
        setattr(moved, field, getattr(student, field))
    check_ids_are_free(moved)
    moved.has_left = False
    moved.save()
    Card.objects.filter(student=moved).delete()
    Card.objects.filter(student=student).update(student=moved)
    _keep_place_in_training(student, moved)
    audit.record(teacher, "changed the class of", moved)
    return moved


def _keep_place_in_training(student: Student, moved: Student) -> None:
    """A child who was left out stays out, and one whose handwriting tests readers never trains one."""
    if LeftOut.objects.filter(Q(student=student) | Q(school_class=student.school_class_id)).exists():
        LeftOut.objects.get_or_create(student=moved)
    if writer := Writer.objects.filter(student=student).first():
        Writer.objects.get_or_create(student=moved, defaults={"held_out": writer.held_out})


@transaction.atomic
def set_archived(teacher: User, school_class: SchoolClass, archived: bool) -> None:
    if archived != bool(school_class.archived):
        school_class.archived = timezone.localdate() if archived else None
        school_class.save(update_fields=["archived"])
        audit.record(teacher, "archived" if archived else "brought back", school_class)

"""Making the changes that a roster calls for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.exchange.matching import Change, updates
from gradebook.exchange.rosters import IDENTIFIERS
from gradebook.privacy import audit
from gradebook.roster.enrolling import check_ids_differ, check_may_come_back, enrol, free_namesake
from gradebook.roster.models import SchoolClass, Student


class Imported(NamedTuple):
    added: list[Student]
    updated: list[Student]
    left: list[Student]

    def __str__(self) -> str:
        counts = zip(map(len, self), ("added", "updated", "marked as left"), strict=True)
        return ", ".join(f"{count} {what}" for count, what in counts if count) or "nothing changed"


@transaction.atomic
def apply(
    teacher: User, school_class: SchoolClass, changes: Sequence[Change], leaving: Iterable[Student] = ()
) -> Imported:
    """All of it or, with a ValidationError, none. Nobody is deleted: those `leaving` keep their marks."""
    school_class.lock()
    students = {student.pk: student for student in school_class.students.all()}
    known = [(change, students[change.student.pk]) for change in changes if change.student]
    left = [students[student.pk] for student in leaving]
    for student, times in Counter([*(student for _, student in known), *left]).items():
        if times > 1:
            raise ValidationError(f"{student} is chosen more than once.")
    updated = [student for change, student in known if _update(student, change, students.values())]
    for student in left:
        student.has_left = True
    Student.objects.bulk_update(updated + left, ["name", "namesake", "has_left", *IDENTIFIERS], batch_size=100)
    added = enrol(school_class, [change.listed for change in changes if not change.student])
    check_ids_differ([student for student in (*students.values(), *added) if not student.has_left])
    done = Imported(added, updated, left)
    audit.record(teacher, f"imported a roster ({done}) into", school_class)
    return done


def _update(student: Student, change: Change, classmates: Iterable[Student]) -> bool:
    """Whether anything changed. It saves nothing."""
    if student.has_left:
        check_may_come_back(student)
    name, identifiers = change.listed.name, updates(change.listed, student)
    changed = bool(identifiers) or name != student.name or student.has_left
    if name.casefold() != student.name.casefold():
        student.namesake = free_namesake(name, classmates)
    student.name, student.has_left = name, False
    for field, value in identifiers.items():
        setattr(student, field, value)
    return changed

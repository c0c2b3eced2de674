"""Who teaches a class."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.models import SchoolClass
from gradebook.privacy import audit


@transaction.atomic
def add_teacher(by: User, school_class: SchoolClass, teacher: User) -> None:
    if not teacher.is_active:
        raise ValidationError(f"{teacher}'s account is deactivated.")
    school_class.teachers.add(teacher)
    audit.record(by, f"added {teacher} as a teacher of", school_class)


@transaction.atomic
def remove_teacher(by: User, school_class: SchoolClass, teacher: User) -> None:
    school_class.lock()
    if not school_class.teachers.filter(is_active=True).exclude(pk=teacher.pk).exists():
        raise ValidationError("A class needs a teacher. Add another one first.")
    school_class.teachers.remove(teacher)
    audit.record(by, f"removed {teacher} as a teacher of", school_class)

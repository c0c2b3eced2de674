"""Who may be in a class, whether they are added, imported, moved or brought back. A refusal is a ValidationError."""

from collections.abc import Iterable
from typing import Protocol

from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.roster.models import MAX_STUDENTS, SchoolClass, Student
from gradebook.roster.names import Listed

UNIQUE_IDS = ("canvas_id", "school_id")  # Twins may share an e-mail address.


@transaction.atomic
def enrol(school_class: SchoolClass, newcomers: Iterable[str | Listed]) -> list[Student]:
    school_class.lock()
    listed = [Listed(each) if isinstance(each, str) else each for each in newcomers]
    check_room(school_class, len(listed))
    students = list(school_class.students.all())
    known = len(students)
    for each in listed:
        student = Student(name=each.name, school_id=each.school_id, email=each.email, canvas_id=each.canvas_id)
        student.school_class, student.namesake = school_class, free_namesake(each.name, students)
        students.append(student)
    return Student.objects.bulk_create(students[known:])


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def namesake(self) -> int: ...


def free_namesake(name: str, classmates: Iterable[Named]) -> int:
    folded = name.casefold()
    return 1 + max((each.namesake for each in classmates if each.name.casefold() == folded), default=0)


def check_room(school_class: SchoolClass, newcomers: int) -> None:
    if school_class.current_students().count() + newcomers > MAX_STUDENTS:
        raise ValidationError(f"A class holds at most {MAX_STUDENTS} students.")


def check_may_come_back(student: Student) -> None:
    """A child is in one class at a time, as their card opens the work of every class that they have been in."""
    if student.is_in_another_class():
        raise ValidationError(f"{student} is in another class now. Move them back from there.")


def check_ids_differ(students: Iterable[Listed | Student]) -> None:
    """A gradebook would give one child's marks to the other."""
    first: dict[tuple[str, str], Listed | Student] = {}
    for student in students:
        for field in UNIQUE_IDS:
            if (value := getattr(student, field)) and first.setdefault((field, value), student) is not student:
                raise ValidationError(f"{first[field, value].name} and {student.name} both have the ID {value}.")


def check_ids_are_free(student: Student) -> None:
    for field in UNIQUE_IDS:
        if value := getattr(student, field):
            holders = student.school_class.current_students().filter(**{field: value}).exclude(pk=student.pk)
            check_ids_differ([*holders, student])

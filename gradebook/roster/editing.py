"""Saving a class's or a student's details, and what follows from a change."""

from django.db import transaction

from gradebook.assigning.models import HAS_RECORDS
from gradebook.marking.marks import rediagnose, remark
from gradebook.models import SchoolClass, Student, Work
from gradebook.roster.enrolling import free_namesake
from gradebook.roster.forms import ClassForm, StudentForm


@transaction.atomic
def save_class(form: ClassForm) -> SchoolClass:
    school_class: SchoolClass = form.save()
    if "variety" in form.changed_data:
        rediagnose(Work.objects.filter(assignment__school_class=school_class))
    return school_class


@transaction.atomic
def save_student(form: StudentForm) -> Student:
    student: Student = form.instance
    if "name" in form.changed_data:
        student.namesake = free_namesake(student.name, student.school_class.students.exclude(pk=student.pk))
    student.save()
    if "forgive_reversals" in form.changed_data:
        remark(student.works.all())
    return student


def is_unused(whose: Student | SchoolClass) -> bool:
    works = whose.works.all() if isinstance(whose, Student) else Work.objects.filter(assignment__school_class=whose)
    return not works.filter(HAS_RECORDS).exists()

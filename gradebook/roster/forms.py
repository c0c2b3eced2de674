from collections.abc import Iterable

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.roster.models import MAX_STUDENTS, SchoolClass, Student
from gradebook.roster.names import Listed
from worksheets.forms import PrintedField


class ClassForm(forms.ModelForm):
    class Meta:
        model = SchoolClass
        fields = ["name", "variety", "paper"]
        field_classes = {"name": PrintedField}


@transaction.atomic
def enrol(school_class: SchoolClass, newcomers: Iterable[str | Listed]) -> list[Student]:
    """The one way into a class. Raises ValidationError if they would overfill it."""
    SchoolClass.objects.select_for_update(no_key=True).get(pk=school_class.pk)  # Two teachers take turns.
    students = list(school_class.students.all())
    known, places = len(students), MAX_STUDENTS - sum(not student.has_left for student in students)
    listed = [Listed(each) if isinstance(each, str) else each for each in newcomers]
    if len(listed) > places:
        raise ValidationError(f"A class holds at most {MAX_STUDENTS} students.")
    for each in listed:
        student = Student(name=each.name, school_id=each.school_id, email=each.email, canvas_id=each.canvas_id)
        student.school_class, student.namesake = school_class, free_namesake(each.name, students)
        students.append(student)
    return Student.objects.bulk_create(students[known:])


def free_namesake(name: str, classmates: Iterable[Student]) -> int:
    return 1 + max((each.namesake for each in classmates if each.name.casefold() == name.casefold()), default=0)


class StudentForm(forms.ModelForm):
    class Meta:
        model = Student
        fields = ["name", "school_id", "email", "forgive_reversals", "has_left"]
        field_classes = {"name": PrintedField}
        labels = {"email": "E-mail address"}
        help_texts = {
            "email": "This and the ID match them in rosters and gradebooks. Penmark sends no mail.",
            "forgive_reversals": "Their answers are marked again, past ones too.",
            "has_left": "Their marks are kept. They get no new sheets.",
        }

    def clean_school_id(self) -> str:
        school_id: str = self.cleaned_data["school_id"]
        classmates = Student.objects.filter(school_class=self.instance.school_class_id, has_left=False)
        if school_id and (other := classmates.filter(school_id=school_id).exclude(pk=self.instance.pk).first()):
            raise ValidationError(f"{other} has this ID.")
        return school_id

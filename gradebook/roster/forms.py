from collections import Counter
from collections.abc import Iterable

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.roster.models import MAX_NAME_LENGTH, MAX_STUDENTS, SchoolClass, Student
from gradebook.roster.names import Listed, names_in
from worksheets.forms import LIST_FILES, PrintedField, blaming
from worksheets.tables import MAX_FILE_BYTES, text_of


class ClassForm(forms.ModelForm):
    class Meta:
        model = SchoolClass
        fields = ["name", "variety", "paper"]
        field_classes = {"name": PrintedField}


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Students' names",
        required=False,
        strip=False,
        max_length=MAX_FILE_BYTES,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false"}),
        help_text="One on each line, or paste them from a spreadsheet.",
    )
    file = forms.FileField(label="Or choose a CSV or Excel file", required=False, widget=forms.FileInput(LIST_FILES))
    found: list[str]

    def clean(self) -> None:
        if self.errors:
            return
        file, typed = self.cleaned_data["file"], self.cleaned_data["names"]
        with blaming("file" if file else "names"):
            self.found = names_in(text_of(file)) if file else []
            if typed.strip() or not file:
                self.found += names_in(typed)


class PreviewRow(forms.Form):
    add = forms.BooleanField(required=False)
    name = PrintedField(max_length=MAX_NAME_LENGTH, required=False)


Preview = forms.formset_factory(PreviewRow, extra=0)


def preview_rows(names: Iterable[str], present: Iterable[Student]) -> list[dict[str, object]]:
    """Names that the class already has start unticked, so that the same register can be imported again."""
    already = Counter(student.name.casefold() for student in present)
    seen: Counter[str] = Counter()
    rows: list[dict[str, object]] = []
    for name in names:
        seen[name.casefold()] += 1
        new = seen[name.casefold()] > already[name.casefold()]
        note = "Already in the class" if not new else "Shares a name" if seen[name.casefold()] > 1 else ""
        rows.append({"name": name, "add": new, "note": note})
    return rows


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

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from django.utils.datastructures import MultiValueDict

from gradebook.access import current_classes
from gradebook.assigning.giving import assign
from gradebook.models import Assignment, SchoolClass, Student
from worksheets.forms import NewWorksheetForm
from worksheets.models import Worksheet


class NumberedWorksheetForm(NewWorksheetForm):
    """Only the words must be typed: with no title, a teacher's third worksheet is "Test 3"."""

    def __init__(self, teacher: User, posted: QueryDict, files: MultiValueDict, initial: dict[str, str]) -> None:
        super().__init__(posted or None, files or None, instance=Worksheet(owner=teacher), initial=initial)
        self.numbered = f"Test {teacher.worksheets.exclude(questions__variant__gt=0).count() + 1}"
        self.fields["title"].required = False
        self.fields["title"].help_text = f"Leave it empty for “{self.numbered}”."
        self.fields["words"].widget.attrs["autofocus"] = True

    def clean_title(self) -> str:
        return self.cleaned_data["title"] or self.numbered


class AssignForm(forms.Form):
    """Whole classes, single students, or both."""

    date = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def __init__(self, teacher: User, posted: QueryDict, asked: QueryDict, optional: bool = False) -> None:
        """`asked` is the page's query string, which can tick classes and students and set the date."""
        super().__init__(posted or None, initial={"date": asked.get("date") or timezone.localdate()})
        self.optional = optional
        self.ticked = posted or asked
        self.classes = current_classes(teacher)
        self.students = Student.objects.filter(school_class__in=self.classes, has_left=False)
        self.fields["classes"] = forms.ModelMultipleChoiceField(self.classes, required=False)
        self.fields["students"] = forms.ModelMultipleChoiceField(self.students, required=False)

    def choices(self) -> list[tuple[SchoolClass, bool, list[tuple[Student, bool]], bool]]:
        """Each class, whether it is ticked, its students likewise, and whether any of them is."""
        classes, students = set(self.ticked.getlist("classes")), set(self.ticked.getlist("students"))
        only_class = len(self.classes) == 1 and not self.is_bound and not students
        rows = []
        for each in self.classes:
            members = [(one, str(one.pk) in students) for one in self.students if one.school_class_id == each.pk]
            rows.append((each, only_class or str(each.pk) in classes, members, any(on for _, on in members)))
        return rows

    def clean(self) -> None:
        if not (self.optional or self.errors or self.cleaned_data["classes"] or self.cleaned_data["students"]):
            raise ValidationError("Tick a class, or some students.")

    def give(self, worksheet: Worksheet) -> list[Assignment]:
        """Where some of a class's students are ticked, it goes to those alone."""
        given = []
        for each in self.classes:
            group = [student for student in self.cleaned_data["students"] if student.school_class_id == each.pk]
            if group or each in self.cleaned_data["classes"]:
                given.append(assign(worksheet, each, group or each.current_students(), self.cleaned_data["date"]))
        return given

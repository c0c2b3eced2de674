from django import forms
from django.core.exceptions import ValidationError

from gradebook.roster.enrolling import check_may_come_back, check_room
from gradebook.roster.models import SchoolClass, Student
from worksheets.forms import PrintedField


class ClassForm(forms.ModelForm):
    class Meta:
        model = SchoolClass
        fields = ["name", "variety", "paper"]
        field_classes = {"name": PrintedField}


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

    def clean_has_left(self) -> bool:
        has_left: bool = self.cleaned_data["has_left"]
        if self.instance.has_left and not has_left:
            check_may_come_back(self.instance)
            check_room(self.instance.school_class, 1)
        return has_left

from django import forms

from gradebook.retraining.models import Schedule
from gradebook.retraining.runs import USUAL_SECONDS

LENGTHS = {180: "3 minutes", USUAL_SECONDS: "10 minutes", 1800: "30 minutes", 7200: "2 hours"}


class RunForm(forms.Form):
    seconds = forms.IntegerField(
        label="Train for at most", widget=forms.Select(choices=LENGTHS.items()), initial=USUAL_SECONDS
    )
    afresh = forms.BooleanField(
        label="Start from the reader that comes with Penmark",
        help_text="It then keeps nothing of samples that have since been deleted or left out.",
        required=False,
    )


class ScheduleForm(forms.ModelForm):
    new_samples = forms.IntegerField(label="Once there are this many new samples", min_value=1, max_value=100_000)

    class Meta:
        model = Schedule
        fields = ["days", "new_samples"]


class ImportForm(forms.Form):
    file = forms.FileField(label="A reader's file", widget=forms.FileInput({"accept": ".safetensors"}))

from django import forms
from django.core.exceptions import ValidationError

from gradebook.marking.decisions import Decision
from gradebook.marking.models import MAX_WRITTEN_LENGTH, Action
from recognition.reader.rules import tidy


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[choice for choice in Action.choices if choice[0] != Action.UNDO])
    text = forms.CharField(max_length=MAX_WRITTEN_LENGTH, required=False)
    points = forms.FloatField(min_value=0, required=False)

    def decision(self) -> Decision:
        """Raises ValidationError if the form does not make one."""
        if not self.is_valid():
            raise ValidationError([str(error) for errors in self.errors.values() for error in errors])
        action, text, points = (
            Action(self.cleaned_data["action"]),
            self.cleaned_data["text"],
            self.cleaned_data["points"],
        )
        if action in (Action.TEXT, Action.ACCEPT_FOR_ALL) and not tidy(text):
            raise ValidationError("Type what is written first.")
        if action == Action.POINTS and points is None:
            raise ValidationError("Type the points first.")
        return Decision(action, text, points or 0)

from django import forms

from worksheets.keys import check_printable
from worksheets.paper.fonts import printable_form

MAX_COMMENT_LENGTH = 500


class CommentForm(forms.Form):
    comment = forms.CharField(required=False, max_length=MAX_COMMENT_LENGTH, validators=[check_printable])

    def clean_comment(self) -> str:
        return printable_form(self.cleaned_data["comment"])

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from gradebook.models import SchoolClass
from gradebook.practice import bank
from gradebook.practice.attempts import LONGEST_WORD, WORD
from gradebook.practice.models import Mode
from recognition.reader.rules import LANGUAGES, Rules
from worksheets.keys import check_keys
from worksheets.paper.practice_content import MOST_WORDS


class PracticeForm(forms.Form):
    """With no students named, it is for the whole class."""

    mode = forms.TypedChoiceField(choices=Mode.choices, coerce=Mode)
    language = forms.ChoiceField(choices=LANGUAGES.items())
    pattern = forms.CharField(required=False)

    def __init__(self, school_class: SchoolClass, posted: QueryDict) -> None:
        super().__init__(posted or None)
        self.everyone = school_class.current_students()
        self.fields["students"] = forms.ModelMultipleChoiceField(self.everyone, required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            raise ValidationError("The class has changed since that page was shown. Please try again.")
        data["students"] = list(data["students"] or self.everyone)
        if not data["students"]:
            raise ValidationError("This class has no students yet.")
        if data["pattern"] not in bank.families(data["language"]):
            data["pattern"] = ""  # Such as missing words, which no list of words teaches.


class RetestForm(forms.Form):
    date = forms.DateField(label="Day of the retest", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


def typed_words(typed: list[str], language: str) -> list[str]:
    """A sheet's words, each once. They must be ones that a retest can mark."""
    words = list({word.lower(): word for word in typed if word}.values())
    if not 0 < len(words) <= MOST_WORDS:
        raise ValidationError(f"A sheet needs from 1 to {MOST_WORDS} words.")
    for word in words:
        if len(word) > LONGEST_WORD:
            raise ValidationError(f"“{word[:LONGEST_WORD]}…” is longer than {LONGEST_WORD} letters.")
        check_keys([word], Rules(language=language))
        if not WORD.search(word):
            raise ValidationError(f"“{word}” is not a word.")
    return words

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from recognition.reader.rules import Kind, Punctuation, tidy
from worksheets.keys import check_keys, check_printable
from worksheets.limits import MAX_FILE_BYTES, MAX_POINTS, MAX_QUESTIONS
from worksheets.models import KINDS, Question, Worksheet
from worksheets.passage import passage_entries, respelt
from worksheets.tables import text_of
from worksheets.wordlist import Entry, entries_in, split_keys

# A browser must not "correct" a key, nor what a child wrote.
VERBATIM = {"spellcheck": "false", "autocapitalize": "off", "autocorrect": "off", "autocomplete": "off"}
DICTATION = "dictation"
LIST_FILES = {"accept": ".csv,.tsv,.txt,.xlsx"}


class PrintedField(forms.CharField):
    """Text that ends up on paper."""

    default_validators = [check_printable]

    def to_python(self, value: object) -> str:
        return tidy(super().to_python(value) or "")


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Worksheet
        fields = ["title", "instructions", "language", "case_counts", "accents_count", "punctuation"]
        field_classes = {"title": PrintedField, "instructions": PrintedField}
        help_texts = {"instructions": "Printed under the title."}


class NewWorksheetForm(SettingsForm):
    words = forms.CharField(
        required=False,
        strip=False,
        max_length=MAX_FILE_BYTES,
        widget=forms.Textarea({"rows": 12, "class": "word", **VERBATIM, "spellcheck": "true"}),
        help_text="One on each line, or a whole passage for a dictation.",
    )
    file = forms.FileField(label="Or choose a file", required=False, widget=forms.FileInput(LIST_FILES))
    kind = forms.ChoiceField(
        label="Kind of test",
        choices=[*((kind.value, label) for kind, label in KINDS.items()), (DICTATION, "Dictation of a passage")],
        help_text="Vocabulary gives half marks for the right word, misspelt.",
    )
    entries: list[Entry]

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["file"] and data["words"].strip():
            raise ValidationError({"file": "There are words in the box as well. Use one or the other."})
        with blaming("file" if data["file"] else "words"):
            text = text_of(data["file"]) if data["file"] else data["words"]
            if data["kind"] == DICTATION:
                self.entries = passage_entries(text, punctuated=data["punctuation"] == Punctuation.COUNTS)
                self.instance.passage = "\n".join(filter(None, map(tidy, text.splitlines())))
                check_printable(self.instance.passage)
            else:
                self.entries = entries_in(text, Kind(data["kind"]), from_file=bool(data["file"]))
            worksheet = Worksheet(**{field: data[field] for field in self.Meta.fields})
            if problems := [problem for entry in self.entries for problem in _problems(entry, worksheet)]:
                raise ValidationError(problems)

    @transaction.atomic
    def create(self) -> Worksheet:
        worksheet: Worksheet = self.save()
        Question.objects.bulk_create(_question(each, worksheet, n) for n, each in enumerate(self.entries, 1))
        return worksheet


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Shows a problem beside the field that caused it."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from error


def _question(entry: Entry, worksheet: Worksheet, number: int) -> Question:
    return Question(
        worksheet=worksheet, number=number, kind=entry.kind, prompt=entry.prompt, keys=entry.keys, points=entry.points
    )


def _problems(entry: Entry, worksheet: Worksheet) -> list[str]:
    try:
        check_keys(entry.keys, worksheet.rules(entry.kind))
        QuestionForm.base_fields["prompt"].clean(entry.prompt)
    except ValidationError as error:
        return [f"Line {entry.line}: {message}" for message in error.messages]
    return []


class KeysField(forms.CharField):
    def prepare_value(self, value: list[str] | str | None) -> str | None:
        return " / ".join(value) if isinstance(value, list) else value

    def to_python(self, value: object) -> list[str]:  # type: ignore[override]
        return split_keys(super().to_python(value) or "")

    def has_changed(self, initial: list[str] | None, data: str | None) -> bool:
        """A spare row that was left empty is no change."""
        return (initial or []) != self.to_python(data)


class QuestionForm(forms.ModelForm):
    # The page carries the key that it showed, so that saving it does not undo a spelling accepted since.
    keys = KeysField(label="Answer", show_hidden_initial=True, widget=forms.TextInput({"class": "word", **VERBATIM}))
    points = forms.IntegerField(min_value=1, max_value=MAX_POINTS, initial=1)

    class Meta:
        model = Question
        fields = ["keys", "prompt", "kind", "points", "left_out"]
        field_classes = {"prompt": PrintedField}
        labels = {"left_out": "Leave out"}


class BaseQuestionForms(forms.BaseInlineFormSet):
    """Bind this to a worksheet that already holds its new settings: they decide which characters count."""

    def clean(self) -> None:
        for form in self.forms:
            if not form.errors and form.cleaned_data and not form.cleaned_data["left_out"]:
                try:
                    check_keys(form.cleaned_data["keys"], self.instance.rules(form.cleaned_data["kind"]))
                except ValidationError as error:
                    form.add_error("keys", error)
        if not any(self.errors) and not any(each and not each["left_out"] for each in self.cleaned_data):
            raise ValidationError("A worksheet needs at least one question.")

    def store(self, variant: int) -> None:
        """Numbers close up only while no sheet has been printed with them."""
        worksheet: Worksheet = self.instance
        questions = worksheet.questions.filter(variant=variant)
        last = max(questions.values_list("number", flat=True), default=0)
        for question in self.save(commit=False):
            if question.number is None:
                question.number = last = last + 1
                question.variant = variant
            question.save()
        if not worksheet.layouts.exists():
            questions.filter(left_out=True, answers=None).delete()
            for number, question in enumerate(questions.all(), 1):
                question.number = number
                question.save(update_fields=["number"])
        if worksheet.passage:
            worksheet.passage = respelt(worksheet.passage, [question.keys[0] for question in questions.all()])
            worksheet.save(update_fields=["passage"])


QuestionForms = forms.inlineformset_factory(
    Worksheet,
    Question,
    QuestionForm,
    BaseQuestionForms,
    extra=3,
    can_delete=False,
    max_num=MAX_QUESTIONS,
    validate_max=True,
)

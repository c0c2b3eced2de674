"""The two steps of taking in a roster: what to read, and what to do with each student in it."""

from collections.abc import Mapping, Sequence
from html import escape

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz import fuzz, process

from gradebook.exchange.matching import Change, Plan
from gradebook.exchange.rosters import EVERYONE, IDENTIFIERS, classes_in, one_class, read_roster
from gradebook.roster.models import MAX_NAME_LENGTH, MAX_STUDENTS, Student
from gradebook.roster.names import Listed
from worksheets.forms import LIST_FILES, PrintedField, blaming
from worksheets.limits import MAX_FILE_BYTES

MOST_OFFERED = 40  # Students offered as the one that a row means.


class RosterForm(forms.Form):
    """Once valid it has either the students `found`, or `classes` to choose between."""

    names = forms.CharField(
        label="Students' names",
        required=False,
        strip=False,
        max_length=MAX_FILE_BYTES,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false"}),
        help_text="One on each line, or paste them from a spreadsheet.",
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        widget=forms.FileInput({"accept": LIST_FILES["accept"] + ",.zip"}),
        help_text="An Excel or CSV list, the grades from Google Classroom, Canvas or Moodle, or a OneRoster export.",
    )
    found: Sequence[Listed] = ()
    classes: Sequence[tuple[str, str]] = ()

    def clean(self) -> None:
        if self.errors:
            return
        file, group = self.cleaned_data["file"], self.data.get("group", "")
        with blaming("file" if file else "names"):
            listed = read_roster(file, self.cleaned_data["names"])
            if (sizes := classes_in(listed)) and group not in (*sizes, EVERYONE):
                self.classes = [(name, f"{name} ({size})") for name, size in sizes.items()]
                self.classes.append((EVERYONE, "Everyone in it"))
                self.fields["file"].widget.attrs["hx-preserve"] = True  # So that it need not be chosen again.
            else:
                self.found = one_class(listed, group)


class PreviewRow(forms.Form):
    add = forms.BooleanField(required=False)
    name = PrintedField(max_length=MAX_NAME_LENGTH, required=False)
    student = forms.IntegerField(required=False, widget=forms.HiddenInput)
    school_id = Student._meta.get_field("school_id").formfield(widget=forms.HiddenInput)
    canvas_id = Student._meta.get_field("canvas_id").formfield(widget=forms.HiddenInput)
    email = forms.CharField(max_length=254, required=False, widget=forms.HiddenInput)


Preview = forms.formset_factory(PreviewRow, extra=0, max_num=MAX_STUDENTS, absolute_max=MAX_STUDENTS, validate_max=True)


class SameChild(forms.Widget):
    """A big roster has 20,000 options, which Django's Select would take seconds to draw, a template at a time."""

    def __init__(self, offered: Sequence[Student]) -> None:
        super().__init__()
        self.offered = offered

    def render(
        self, name: str, value: object, attrs: Mapping[str, str] | None = None, renderer: object = None
    ) -> SafeString:
        options = "".join(
            f'<option value="{each.pk}"{" selected" * (each.pk == value)}>'
            f"The same child as {escape(str(each))}</option>"
            for each in self.offered
        )
        select = '<select name="{}"{}><option value="">A new student</option>{}</select>'
        return format_html(select, name, flatatt(dict(attrs or {})), mark_safe(options))


def preview_of(plan: Plan) -> forms.BaseFormSet:
    """Where nothing settles who a row is, the teacher can say: a child's name may have changed."""
    preview = Preview(initial=[_shown(change) for change in plan.changes])
    undecided = [change.student for change in plan.changes if change.student and not change.sure]
    students = list(dict.fromkeys([*undecided, *plan.absent]))
    names = [_in_any_order(student.name) for student in students]
    for row, change in zip(preview, plan.changes, strict=True):
        if names and not (change.student and change.sure):
            name = change.student.name if change.student else change.listed.name
            likely = process.extract(_in_any_order(name), names, scorer=fuzz.ratio, limit=MOST_OFFERED)
            row.fields["student"].widget = SameChild([students[at] for _, _, at in likely])
    return preview


def _in_any_order(name: str) -> str:
    return " ".join(sorted(name.split()))


def _shown(change: Change) -> dict[str, object]:
    student = change.student.pk if change.student else ""
    return change.listed._asdict() | {"add": change.sure, "student": student, "note": change.note}


def decided(data: QueryDict, students: Sequence[Student]) -> tuple[list[Change], list[Student]]:
    """The changes that were ticked, and who is leaving. Raises ValidationError."""
    preview, by_key = Preview(data), {str(student.pk): student for student in students}
    if not preview.is_valid():
        problems = [str(error) for row in preview for errors in row.errors.values() for error in errors]
        raise ValidationError(problems or "This page came back incomplete. Start again.")
    rows = [row for row in preview.cleaned_data if row.get("add") and row["name"]]
    meant = {str(row["student"]) for row in rows if row["student"]} | set(data.getlist("leaving"))
    # Sending the same preview twice would add its newcomers twice.
    if meant - set(by_key) or data.get("size", "0") != str(len(students)):
        raise ValidationError("The class has changed since this preview. Start again.")
    changes = [
        Change(Listed(row["name"], **{field: row[field] for field in IDENTIFIERS}), by_key.get(str(row["student"])))
        for row in rows
    ]
    return changes, [by_key[key] for key in data.getlist("leaving")]

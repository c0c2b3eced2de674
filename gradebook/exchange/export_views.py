from collections.abc import Callable

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from gradebook.access import find, teacher_of
from gradebook.exchange.exports import Download, Shape, export_assignment, export_class, marked_between
from gradebook.exchange.gradebooks import unknown_to_moodle
from gradebook.exchange.scores import gather
from gradebook.models import Assignment, SchoolClass


class ShapeForm(forms.Form):
    shape = forms.ChoiceField(choices=Shape.choices, required=False, widget=forms.HiddenInput)


class DatesForm(ShapeForm):
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))


def assignment_marks(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    given = find(request, Assignment, pk, "worksheet", "school_class")
    form, one = ShapeForm(request.GET), Assignment.objects.filter(pk=pk)
    context: dict[str, object] = {"school_class": given.school_class, "assignment": given}
    return _offer(request, form, one, lambda shape: export_assignment(teacher_of(request), given, shape), context)


def class_marks(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    school_class, form = find(request, SchoolClass, pk), DatesForm(request.GET)
    dates = (form.cleaned_data["since"], form.cleaned_data["until"]) if form.is_valid() else (None, None)
    return _offer(
        request,
        form,
        marked_between(school_class, *dates),
        lambda shape: export_class(teacher_of(request), school_class, shape, *dates),
        {"school_class": school_class},
    )


def _offer(
    request: HttpRequest,
    form: ShapeForm,
    assignments: QuerySet[Assignment],
    export: Callable[[Shape], Download],
    context: dict[str, object],
) -> FileResponse | HttpResponse:
    """The file if a shape is asked for, and otherwise the choice of them, with what each would leave out."""
    if form.is_valid() and form.cleaned_data["shape"]:
        try:
            return export(Shape(form.cleaned_data["shape"])).response()
        except ValidationError as error:
            form.add_error(None, error)
    scores = gather(assignments)
    context |= {"form": form, "scores": scores, "unknown": unknown_to_moodle(scores)}
    return render(request, "exchange/export.html", context)

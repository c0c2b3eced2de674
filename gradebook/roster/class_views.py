"""A class's teachers, its students moving on, and the end of its year."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from gradebook.access import find_managed, managed, teacher_of
from gradebook.accounts.forms import TeacherChoice
from gradebook.models import SchoolClass
from gradebook.responses import refusals_shown
from gradebook.roster import moving, sharing


class ClassChoice(forms.ModelChoiceField):
    def label_from_instance(self, school_class: SchoolClass) -> str:
        return f"{school_class} ({', '.join(map(str, school_class.teachers.all()))})"


def class_teachers(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find_managed(request, SchoolClass, pk)
    teachers = school_class.teachers.order_by("username")
    form = TeacherChoice(request.POST or None).leaving_out(teachers)
    if form.is_valid():
        sharing.add_teacher(teacher_of(request), school_class, form.cleaned_data["teacher"])
        return redirect("class-teachers", pk)
    return render(request, "roster/teachers.html", {"school_class": school_class, "teachers": teachers, "form": form})


@require_POST
def remove_teacher(request: HttpRequest, pk: int, teacher_id: int) -> HttpResponse:
    by, school_class = teacher_of(request), find_managed(request, SchoolClass, pk)
    with refusals_shown(request):
        sharing.remove_teacher(by, school_class, get_object_or_404(school_class.teachers, pk=teacher_id))
    return redirect("class-teachers", pk) if managed(SchoolClass, by).filter(pk=pk).exists() else redirect("home")


def move_students(request: HttpRequest, pk: int) -> HttpResponse:
    teacher, school_class = teacher_of(request), find_managed(request, SchoolClass, pk)
    students, others = school_class.current_students(), moving.destinations(teacher).exclude(pk=pk)
    form = forms.Form(request.POST or None)
    form.fields["students"] = forms.ModelMultipleChoiceField(students, error_messages={"required": "Tick who moves."})
    form.fields["to"] = ClassChoice(others.prefetch_related("teachers"), label="Move to", empty_label="Choose a class")
    if form.is_valid():
        to = form.cleaned_data["to"]
        with refusals_shown(request):
            count = len(moving.move_students(teacher, form.cleaned_data["students"], to))
            messages.success(request, f"{count} student{pluralize(count, ' is,s are')} now in {to}.")
            return redirect("move-students", pk)
    ticked = (request.POST or request.GET).getlist("students")
    rows = [(each, "everyone" in request.GET or str(each.pk) in ticked) for each in students]
    context = {"school_class": school_class, "form": form, "rows": rows, "somewhere": others.exists()}
    return render(request, "roster/move.html", context)


def archive(request: HttpRequest) -> HttpResponse:
    """A teacher's own classes or, for an admin who asks, the whole school's."""
    teacher = teacher_of(request)
    classes = managed(SchoolClass, teacher)
    if request.method == "POST":
        chosen = forms.Form(request.POST)
        chosen.fields["classes"] = forms.ModelMultipleChoiceField(classes)
        if chosen.is_valid():
            for school_class in chosen.cleaned_data["classes"]:
                moving.set_archived(teacher, school_class, "bring-back" not in request.POST)
        else:
            messages.error(request, "Tick the classes to archive.")
        return redirect(request.get_full_path())
    whole_school = teacher.is_superuser and "school" in request.GET
    shown = list((classes if whole_school else classes.filter(teachers=teacher)).prefetch_related("teachers"))
    context = {
        "current": [each for each in shown if not each.archived],
        "archived": [each for each in shown if each.archived],
        "whole_school": whole_school,
    }
    return render(request, "roster/archive.html", context)

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from gradebook.access import find, teacher_of
from gradebook.exchange.importing import apply
from gradebook.exchange.matching import plan
from gradebook.exchange.roster_forms import RosterForm, decided, preview_of
from gradebook.models import SchoolClass
from gradebook.roster.forms import ClassForm


def add_students(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Makes a class, or brings one up to date: first the roster, then a preview of what it will change."""
    school_class = find(request, SchoolClass, pk) if pk else None
    details = None if school_class else ClassForm(request.POST or None)
    form = RosterForm(request.POST or None, request.FILES or None)
    context: dict[str, object] = {"school_class": school_class, "details": details}
    if request.method == "POST" and (not details or details.is_valid()):
        if "confirmed" in request.POST:
            return _confirm(request, school_class or details.instance)  # type: ignore[union-attr]
        if form.is_valid() and form.found:
            students = list(school_class.students.all()) if school_class else []
            planned = plan(form.found, students)
            context |= {"preview": preview_of(planned), "plan": planned, "size": len(students)}
            return render(request, "exchange/preview.html", context)
    return render(request, "exchange/roster.html", context | {"form": form})


def _confirm(request: HttpRequest, school_class: SchoolClass) -> HttpResponse:
    teacher, is_new = teacher_of(request), school_class.pk is None
    try:
        with transaction.atomic():
            if is_new:
                school_class.save()
                school_class.teachers.add(teacher)
            school_class.lock()
            done = apply(teacher, school_class, *decided(request.POST, list(school_class.students.all())))
    except ValidationError as error:
        return render(request, "exchange/_problems.html", {"problems": error.messages})
    if not is_new:
        messages.success(request, f"Students: {done}.")
    onward = school_class.get_absolute_url()
    if is_new and not teacher.worksheets.exists():
        messages.success(request, f"{school_class} is ready. Now give them a first test.")
        onward = f"{reverse('new-worksheet')}?classes={school_class.pk}"
    if request.headers.get("HX-Request"):
        return HttpResponse(headers={"HX-Redirect": onward})
    return redirect(onward)

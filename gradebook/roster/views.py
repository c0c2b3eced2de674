from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradebook.access import current_classes, find, teacher_of
from gradebook.models import SchoolClass, Student, Work
from gradebook.roster.editing import save_class, save_student
from gradebook.roster.forms import ClassForm, NamesForm, Preview, StudentForm, enrol, preview_rows
from gradebook.roster.models import MAX_STUDENTS


def home(request: HttpRequest) -> HttpResponse:
    classes = current_classes(teacher_of(request))
    waiting = Work.objects.filter(assignment__school_class__in=classes, excused=False, to_check__gt=0).order_by()
    to_check = dict(waiting.values_list("assignment__school_class").annotate(Sum("to_check")))
    sized = classes.annotate(size=Count("students", filter=Q(students__has_left=False))).order_by("name")
    context = {
        "classes": [(each, to_check.get(each.pk, 0)) for each in sized],
        "archived": teacher_of(request).classes.exclude(archived=None).count(),
    }
    return render(request, "roster/home.html", context)


def add_students(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Makes a class, or adds to one: first the names, then a preview of them."""
    school_class = find(request, SchoolClass, pk) if pk else None
    present = list(school_class.current_students()) if school_class else []
    details = None if school_class else ClassForm(request.POST or None)
    names = NamesForm(request.POST or None, request.FILES or None)
    context = {"school_class": school_class, "details": details, "form": names}
    if request.method != "POST" or (details and not details.is_valid()):
        return render(request, "roster/names.html", context)
    if "confirmed" not in request.POST:
        if not names.is_valid():
            return render(request, "roster/names.html", context)
        preview = Preview(initial=preview_rows(names.found, present))
        return render(request, "roster/preview.html", context | {"preview": preview})
    preview = Preview(request.POST)
    if preview.is_valid():
        chosen = [row["name"] for row in preview.cleaned_data if row.get("add") and row["name"]]
        if len(present) + len(chosen) <= MAX_STUDENTS:
            with transaction.atomic():
                if details:
                    school_class = details.save()
                assert school_class
                school_class.teachers.add(teacher_of(request))
                enrol(school_class, chosen)
            return redirect(school_class)
        messages.error(request, f"A class holds at most {MAX_STUDENTS} students.")
    return render(request, "roster/preview.html", context | {"preview": preview})


def class_settings(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find(request, SchoolClass, pk)
    form = ClassForm(request.POST or None, instance=school_class)
    if form.is_valid():
        return redirect(save_class(form))
    return render(request, "roster/settings.html", {"school_class": school_class, "form": form})


def edit_student(request: HttpRequest, pk: int) -> HttpResponse:
    student = find(request, Student, pk, "school_class")
    form = StudentForm(request.POST or None, instance=student)
    if form.is_valid():
        return redirect("class-settings", save_student(form).school_class_id)
    return render(request, "roster/student.html", {"student": student, "form": form})

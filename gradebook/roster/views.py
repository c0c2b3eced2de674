from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradebook.access import current_classes, find, teacher_of
from gradebook.models import SchoolClass, Student
from gradebook.roster.editing import save_class, save_student
from gradebook.roster.forms import ClassForm, StudentForm


def home(request: HttpRequest) -> HttpResponse:
    classes = current_classes(teacher_of(request))
    sized = classes.annotate(size=Count("students", filter=Q(students__has_left=False))).order_by("name")
    context = {
        "classes": sized,
        "archived": teacher_of(request).classes.exclude(archived=None).count(),
    }
    return render(request, "roster/home.html", context)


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

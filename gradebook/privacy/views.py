from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradebook.access import admin_only, find_managed, teacher_of, visible
from gradebook.models import Page, SchoolClass, Student, Work
from gradebook.privacy import audit, deleting, exporting, retention
from gradebook.privacy.models import Entry
from gradebook.responses import refusals_shown
from gradebook.roster.editing import is_unused
from recognition.reader.rules import tidy

MOST_FOUND = 50


class RetentionForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Keep pictures of children's work",
        choices=[
            ("", "Until someone deletes them"),
            *((days, f"For {span}") for days, span in retention.SPANS.items()),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )


@admin_only
def privacy(request: HttpRequest) -> HttpResponse:
    form = RetentionForm(request.POST if "days" in request.POST else None, initial={"days": retention.image_days()})
    doomed = 0
    if form.is_valid():
        days = form.cleaned_data["days"]
        doomed = retention.older_than(days).count() if days else 0
        if not doomed or request.POST.get("confirmed") == str(days):
            retention.keep_images_for(teacher_of(request), days)
            messages.success(request, "Saved.")
            return redirect("privacy")
    name = tidy(request.POST.get("name", "").replace("\0", ""))[:80]  # Posted, as a proxy logs addresses.
    found = Student.objects.filter(name__icontains=name).select_related("school_class")[:MOST_FOUND] if name else []
    return render(request, "privacy/privacy.html", {"form": form, "doomed": doomed, "name": name, "found": found})


@admin_only
def audit_log(request: HttpRequest) -> HttpResponse:
    page = Paginator(Entry.objects.select_related("teacher"), 100).get_page(request.GET.get("page"))
    return render(request, "privacy/audit.html", {"page": page, "lines": audit.with_subjects(list(page))})


def export_student(request: HttpRequest, pk: int) -> FileResponse:
    student = find_managed(request, Student, pk)
    archive = exporting.export_student(teacher_of(request), student)
    return FileResponse(archive, as_attachment=True, filename=f"{student.name.replace('/', '-')}.zip")


def remove_student(request: HttpRequest, pk: int) -> HttpResponse:
    teacher, student = teacher_of(request), find_managed(request, Student, pk)
    records = deleting.records_of(teacher, student).select_related("school_class")
    unused = all(is_unused(each) for each in records)
    if _confirmed(request, student.name, unused):
        with refusals_shown(request):
            deleting.delete_student(teacher, student)
            messages.success(request, "The student is deleted, with all their work.")
            own = visible(SchoolClass, teacher).filter(pk=student.school_class_id).exists()
            return redirect("class-settings", student.school_class_id) if own else redirect("privacy")
    context = {"student": student, "records": records, "elsewhere": student.records().count() - len(records)}
    return _ask(request, student.name, unused, Work.objects.filter(student__in=records).count(), context)


def remove_class(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find_managed(request, SchoolClass, pk)
    unused = is_unused(school_class)
    if _confirmed(request, school_class.name, unused):
        with refusals_shown(request):
            deleting.delete_class(teacher_of(request), school_class)
            messages.success(request, "The class is deleted, with its students and all their work.")
            return redirect("home")
    works = Work.objects.filter(assignment__school_class=school_class).count()
    return _ask(request, school_class.name, unused, works, {"school_class": school_class})


def _confirmed(request: HttpRequest, name: str, unused: bool) -> bool:
    """Where marks would be lost, the teacher types the name."""
    if request.method != "POST":
        return False
    if unused or tidy(request.POST.get("name", "")).casefold() == tidy(name).casefold():
        return True
    messages.error(request, "That is not the name, so nothing was deleted.")
    return False


def _ask(request: HttpRequest, name: str, unused: bool, works: int, context: dict[str, object]) -> HttpResponse:
    unowned = visible(Page, teacher_of(request)).filter(work=None, state__in=Page.IN_TRAY).count()
    facts = {"name": name, "unused": unused, "works": works, "unowned": unowned}
    return render(request, "privacy/delete.html", context | facts)

"""The admin's pages for samples, which name no student, and the two choices that are a teacher's."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from gradebook.access import admin_only, find, find_managed, teacher_of
from gradebook.marking.models import MAX_WRITTEN_LENGTH
from gradebook.models import Assignment, SchoolClass
from gradebook.retraining import exporting, samples
from gradebook.retraining.comparison import shortfall
from gradebook.retraining.models import Crop, LeftOut
from gradebook.retraining.rereads import ask_to_reread

A_PAGE = 36


def _labelled() -> QuerySet[Crop]:
    return samples.usable_crops().filter(labelled__isnull=False).defer("image").select_related("answer__question")


def _ids(request: HttpRequest, name: str) -> set[int]:
    return {int(each) for each in request.POST.getlist(name) if each.isdecimal() and len(each) < 19}


@admin_only
def browse(request: HttpRequest) -> HttpResponse:
    shown, version = _labelled(), request.GET.get("version", "")
    if version.isdecimal():
        shown = shown.filter(versions=int(version[:18]))
    else:
        shown = shown.filter(excluded="excluded" in request.GET)
    context = {
        "page": Paginator(shown.order_by("-doubt", "-pk"), A_PAGE).get_page(request.GET.get("page")),
        "max_length": MAX_WRITTEN_LENGTH,
        "classes": SchoolClass.objects.all(),
    }
    return render(request, "retraining/samples.html", context)


@admin_only
def crop_image(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(bytes(get_object_or_404(samples.usable_crops(), pk=pk).image), content_type="image/png")


@require_POST
@admin_only
def mend(request: HttpRequest, pk: int) -> HttpResponse:
    crop, problems = get_object_or_404(_labelled(), pk=pk), []
    try:
        if (choice := request.POST.get("excluded")) is not None:
            crop.excluded = choice == "yes"
            crop.save(update_fields=["excluded"])
        else:
            samples.mend(crop, request.POST.get("label", ""))
    except ValidationError as error:
        problems = error.messages
    if "HX-Request" not in request.headers:
        return redirect("reader-samples")
    context = {"crop": crop, "problems": problems, "saved": not problems, "max_length": MAX_WRITTEN_LENGTH}
    return render(request, "retraining/_sample.html", context)


@admin_only
def confirm(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        count = samples.confirm(_ids(request, "shown"), _ids(request, "right"))
        messages.success(request, f"{count} more sample{pluralize(count)}.")
        return redirect("reader-confirm")
    context = {"offered": samples.offer(A_PAGE), "needed": shortfall(samples.stock())}
    return render(request, "retraining/confirm.html", context)


@admin_only
def export_samples(request: HttpRequest) -> FileResponse:
    return FileResponse(
        exporting.export_samples(teacher_of(request)), as_attachment=True, filename="penmark-samples.parquet"
    )


def leave_out(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find_managed(request, SchoolClass, pk)
    if request.method == "POST":
        students = school_class.students.filter(pk__in=_ids(request, "student"))
        samples.leave_out(teacher_of(request), school_class, "whole_class" in request.POST, students)
        messages.success(request, "Saved.")
        return redirect("leave-out", pk)
    context = {
        "school_class": school_class,
        "students": school_class.students.all(),
        "whole_class": LeftOut.objects.filter(school_class=school_class).exists(),
        "left_out": set(LeftOut.objects.filter(student__school_class=school_class).values_list("student", flat=True)),
    }
    return render(request, "retraining/leave_out.html", context)


@require_POST
def reread(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk)
    ask_to_reread(assignment)
    return redirect(assignment)

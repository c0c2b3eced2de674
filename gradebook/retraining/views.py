"""The admin's pages for runs and versions."""

from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from gradebook.access import admin_only, teacher_of
from gradebook.responses import refusals_shown
from gradebook.retraining import charts, drift, runs, versions
from gradebook.retraining.comparison import Comparison, shortfall
from gradebook.retraining.forms import ImportForm, RunForm, ScheduleForm
from gradebook.retraining.models import Notice, Run, Schedule, Version
from gradebook.retraining.samples import samples, stock

LONG_WAIT = timedelta(minutes=1)


def _valid(form: BaseForm) -> dict:
    if not form.is_valid():
        raise ValidationError([f"{field.label}: {error}" for field in form for error in field.errors])
    return form.cleaned_data


@admin_only
def reader(request: HttpRequest) -> HttpResponse:
    Notice.objects.filter(kind=Notice.Kind.RUN).delete()  # This page says the same.
    have, months, last_run = stock(), drift.months(), Run.objects.select_related("version").first()
    context = {
        "in_use": versions.in_use(),
        "promotion": versions.standing(),
        "stock": have,
        "needed": shortfall(have),
        "new_samples": runs.new_samples(),
        "last_run": last_run,
        "offered": last_run and last_run.version and not last_run.version.promotions.exists(),
        "versions": Version.objects.select_related("parent"),
        "drift": Notice.objects.filter(kind=Notice.Kind.DRIFT).first(),
        "months": months,
        "wrong_chart": charts.by_month(months, [month.wrong_percent for month in months]),
        "review_chart": charts.by_month(months, [month.review_percent for month in months]),
        "run_form": RunForm(),
        "schedule_form": ScheduleForm(instance=Schedule.objects.first()),
        "import_form": ImportForm(),
    }
    return render(request, "retraining/reader.html", context | _progress())


def _progress() -> dict[str, object]:
    run = runs.unfinished().last()
    if run is None:
        return {}
    return {
        "run": run,
        "curve": charts.curve(run),
        "trained": run.curve[-1][0] if run.curve else 0,
        "minutes_left": round((run.seconds_left or 0) / 60),
        "no_trainer": (run.claimed_until or run.created) < timezone.now() - LONG_WAIT,
    }


@admin_only
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    context = _progress()
    if context.get("run") != get_object_or_404(Run, pk=pk):
        return HttpResponseClientRefresh()
    return render(request, "retraining/_progress.html", context)


@require_POST
@admin_only
def start_run(request: HttpRequest) -> HttpResponse:
    with refusals_shown(request):
        asked = _valid(RunForm(request.POST))
        runs.start_run(teacher_of(request), asked["seconds"], asked["afresh"])
    return redirect("reader")


@require_POST
@admin_only
def cancel_run(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_shown(request):
        runs.cancel(teacher_of(request), get_object_or_404(Run, pk=pk))
        messages.success(request, "Cancelled. The reader in use is unchanged.")
    return redirect("reader")


@require_POST
@admin_only
def set_schedule(request: HttpRequest) -> HttpResponse:
    with refusals_shown(request):
        Schedule.objects.update_or_create(pk=1, defaults=_valid(ScheduleForm(request.POST)))
        messages.success(request, "The schedule is saved.")
    return redirect("reader")


@require_POST
@admin_only
def import_model(request: HttpRequest) -> HttpResponse:
    with refusals_shown(request):
        runs.import_model(teacher_of(request), _valid(ImportForm(request.POST, request.FILES))["file"])
    return redirect("reader")


@admin_only
def version(request: HttpRequest, pk: int) -> HttpResponse:
    shown, current = get_object_or_404(Version.objects.select_related("parent"), pk=pk), versions.in_use()
    examples = list(shown.examples.filter(crop__in=samples()).select_related("crop"))
    comparison = Comparison.from_dict(shown.figures)
    context = {
        "version": shown,
        "is_in_use": shown == current,
        "obstacle": versions.obstacle(shown),
        "is_stale": shown.compared_with != versions.id_of(current),
        "rival": Version.objects.filter(model_id=shown.compared_with).exclude(pk=shown.pk).first(),
        "comparison": comparison,
        "rows": [
            ("Letters misread", "letters that teachers verified", comparison.letters),
            ("Wrong marks", "answers that teachers verified", comparison.wrong_marks),
            ("Answers to check", "recent answers", comparison.review),
            ("Misspellings read as the right word", "in synthetic handwriting", comparison.corrected),
            ("Misspellings marked right", "in synthetic handwriting", comparison.let_through),
        ],
        "examples": {
            "Now read better": [each for each in examples if each.better],
            "Now read worse": [each for each in examples if not each.better],
        }.items(),
    }
    return render(request, "retraining/version.html", context)


@require_POST
@admin_only
def promote(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    with refusals_shown(request):
        versions.promote(teacher_of(request), None if pk is None else get_object_or_404(Version, pk=pk))
        messages.success(request, "It reads every photo from now on. No mark that was already given has changed.")
    return redirect("reader")


@require_POST
@admin_only
def roll_back(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_shown(request):
        restored = versions.roll_back(teacher_of(request), seen=pk)
        messages.success(request, f"Rolled back to {restored or 'the reader that comes with Penmark'}.")
    return redirect("reader")


@require_POST
@admin_only
def check_again(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_shown(request):
        runs.check_again(teacher_of(request), get_object_or_404(Version, pk=pk))
    return redirect("reader")


@admin_only
def export_model(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    with refusals_shown(request):
        file, name = versions.export_model(teacher_of(request), get_object_or_404(Version, pk=pk))
        return FileResponse(file, as_attachment=True, filename=name)
    return redirect("reader")


@require_POST
@admin_only
def dismiss_notices(request: HttpRequest) -> HttpResponse:
    Notice.objects.update(seen=True)
    return redirect("reader")

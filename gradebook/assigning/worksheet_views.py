from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of, visible
from gradebook.assigning.editing import delete_unused, save_key
from gradebook.assigning.forms import AssignForm, NumberedWorksheetForm
from gradebook.assigning.giving import copy_worksheet, print_answer_copy, with_totals
from gradebook.models import Assignment, SchoolClass, Work
from gradebook.practice.starters import starters
from gradebook.responses import pdf, refusals_shown
from worksheets.forms import QuestionForms, SettingsForm
from worksheets.models import Worksheet


def worksheet_list(request: HttpRequest) -> HttpResponse:
    size = Count("questions", filter=Q(questions__left_out=False))
    worksheets = (
        visible(Worksheet, teacher_of(request)).exclude(questions__variant__gt=0).annotate(size=size).order_by("-pk")
    )
    return render(
        request, "worksheets/list.html", {"page": Paginator(worksheets, 50).get_page(request.GET.get("page"))}
    )


def new_worksheet(request: HttpRequest) -> HttpResponse:
    teacher = teacher_of(request)
    form = NumberedWorksheetForm(teacher, request.POST, request.FILES, _starter(request))
    giving = AssignForm(teacher, request.POST, request.GET, optional=True)
    if form.is_valid() and giving.is_valid():
        with transaction.atomic():
            worksheet = form.create()
            return _after_giving(worksheet, giving.give(worksheet))
    return render(request, "worksheets/new.html", {"form": form, "giving": giving, "starters": starters()})


def _starter(request: HttpRequest) -> dict[str, str]:
    """The ready-made list that was picked, if any, spelt as the ticked class or else the teacher's first spells."""
    if not (starter := starters().get(request.GET.get("starter", ""))):
        return {}
    varieties = {str(each.pk): each.variety for each in visible(SchoolClass, teacher_of(request))}
    return starter.form_data(varieties.get(request.GET.get("classes", "")) or next(iter(varieties.values()), "british"))


def worksheet(request: HttpRequest, pk: int) -> HttpResponse:
    shown = find(request, Worksheet, pk)
    if shown.personal:
        return redirect(_only_assignment(request, shown))
    giving = AssignForm(teacher_of(request), request.POST, request.GET)
    if giving.is_valid():
        return _after_giving(shown, giving.give(shown))
    given = with_totals(visible(Assignment, teacher_of(request)).filter(worksheet=shown))
    return render(request, "worksheets/worksheet.html", {"worksheet": shown, "giving": giving, "assignments": given})


def _only_assignment(request: HttpRequest, personal: Worksheet) -> Assignment:
    """A worksheet of each student's own questions is made for one assignment, and can't be given to others."""
    return get_object_or_404(visible(Assignment, teacher_of(request)), worksheet=personal)


def _after_giving(given: Worksheet, assignments: Sequence[Assignment]) -> HttpResponse:
    return redirect(assignments[0] if len(assignments) == 1 else given)


def edit_worksheet(request: HttpRequest, pk: int) -> HttpResponse:
    edited = find(request, Worksheet, pk)
    form = SettingsForm(request.POST or None, instance=edited)
    # Where students have their own questions, one student's are edited at a time.
    students = list(_only_assignment(request, edited).works.select_related("student")) if edited.personal else []
    asked = [each.variant for each in students if str(each.variant) == request.GET.get("variant")]
    variant = next(iter(asked or [each.variant for each in students]), 0)
    questions = QuestionForms(request.POST or None, instance=edited, queryset=edited.questions.filter(variant=variant))
    marked = Work.objects.filter(assignment__worksheet=edited, handed_in=True).count()
    if form.is_valid() and questions.is_valid():
        save_key(form, questions, variant)
        messages.success(request, "Saved. The marks now follow this key." if marked else "Saved.")
        given = {str(each.pk): each for each in visible(Assignment, teacher_of(request)).filter(worksheet=edited)}
        return redirect(given.get(request.GET.get("assignment", ""), edited))
    context = {"worksheet": edited, "form": form, "questions": questions, "marked": marked}
    return render(request, "worksheets/edit.html", context | {"works": students, "variant": variant})


@require_POST
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    original = find(request, Worksheet, pk)
    with refusals_shown(request):
        made = copy_worksheet(original, teacher_of(request))
        if made.blanks.exists():
            messages.info(request, "Your own sheet was copied too. If its print changes, upload the new one instead.")
        return redirect("edit-worksheet", made.pk)
    return redirect(original)


@require_POST
def delete_worksheet(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = find(request, Worksheet, pk)
    with refusals_shown(request):
        delete_unused(doomed)
        return redirect("worksheets")
    return redirect(doomed)


def answer_copy(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    shown = find(request, Worksheet, pk)
    if shown.personal:
        return redirect("read-out", _only_assignment(request, shown).pk)
    return pdf(print_answer_copy(shown, teacher_of(request)), f"{shown} answers")

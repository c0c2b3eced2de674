from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of, visible
from gradebook.address import shared_address
from gradebook.assigning.editing import withdraw
from gradebook.assigning.giving import print_class_sheets, print_sheets, print_unnamed_sheet, with_totals
from gradebook.marking.queue import waiting
from gradebook.models import Assignment, Page, Sheet, Work
from gradebook.responses import pdf, refusals_shown
from worksheets.paper.content import Paper


def assignment(request: HttpRequest, pk: int) -> HttpResponse:
    shown = with_totals(Assignment.objects.filter(pk=find(request, Assignment, pk).pk)).get()
    context = {
        "assignment": shown,
        "works": shown.works.select_related("student"),
        "questions": shown.worksheet.counted_questions(),
        "spot_checks": waiting(shown, letters=False).count(),
        "practice": shown.practices.first(),
        "own_sheet": shown.worksheet.blanks.filter(saved=True).exists(),
        "printed": Sheet.objects.filter(work__assignment=shown).exists(),
        "only_here": not shared_address(),
        "still_marking": visible(Page, teacher_of(request)).filter(state=Page.State.WAITING).exists(),
    }
    return render(request, "assigning/assignment.html", context)


def class_sheets(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    given = find(request, Assignment, pk, "worksheet", "school_class")
    with refusals_shown(request):
        return pdf(print_class_sheets(given, _paper(request, given)), f"{given} - {given.school_class}")
    return redirect(given)


def student_sheets(request: HttpRequest, pk: int) -> FileResponse:
    work = find(request, Work, pk, "student", "assignment__worksheet", "assignment__school_class")
    return pdf(print_sheets(work.assignment, [work], _paper(request, work.assignment)), str(work.assignment))


def unnamed_sheet(request: HttpRequest, pk: int) -> FileResponse:
    given = find(request, Assignment, pk, "worksheet", "school_class")
    if given.worksheet.personal:
        raise Http404
    return pdf(print_unnamed_sheet(given, _paper(request, given)), str(given))


def _paper(request: HttpRequest, given: Assignment) -> Paper:
    asked = request.GET.get("paper", "")
    return Paper(asked if asked in set(Paper) else given.school_class.paper)


@require_POST
def excuse(request: HttpRequest, pk: int) -> HttpResponse:
    work = find(request, Work, pk)
    work.excused = "excused" in request.POST
    work.save(update_fields=["excused"])
    return redirect(work.assignment)


@require_POST
def take_back(request: HttpRequest, pk: int) -> HttpResponse:
    given = find(request, Assignment, pk)
    with refusals_shown(request):
        withdraw(given)
        return redirect(given.school_class)
    return redirect(given)

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of
from gradebook.assigning.giving import with_totals
from gradebook.insights.evidence import left_out
from gradebook.models import Assignment, Practice, SchoolClass, Work
from gradebook.practice.forms import PracticeForm, RetestForm, typed_words
from gradebook.practice.results import outcomes
from gradebook.practice.retests import print_read_out, set_retest
from gradebook.practice.rounds import Group, change_words, discard, groups_of, make_practice, print_practice
from gradebook.responses import pdf, refusals_shown
from recognition.reader.rules import LANGUAGES, tidy
from worksheets.paper.practice_content import MOST_WORDS

RECENT_TESTS = 4


def class_practice(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find(request, SchoolClass, pk)
    form = PracticeForm(school_class, request.POST)
    if form.is_valid():
        return redirect(make_practice(school_class, day=timezone.localdate(), **form.cleaned_data))
    latest_first = school_class.assignments.values_list("worksheet__language", flat=True)
    context = {
        "school_class": school_class,
        "form": form,
        "left_out": left_out(Work.objects.filter(assignment__in=school_class.assignments.all()[:RECENT_TESTS])),
        "languages": {code: LANGUAGES[code] for code in latest_first or ["en"]},
        "practices": school_class.practices.annotate(
            size=Count("sheets", distinct=True), retested=Count("retests", distinct=True)
        ).order_by("-date", "-pk"),
    }
    return render(request, "practice/class.html", context)


def practice(request: HttpRequest, pk: int) -> HttpResponse:
    shown = find(request, Practice, pk, "school_class")
    groups = groups_of(shown)
    form = RetestForm(request.POST or None, initial={"date": timezone.localdate()})
    if groups and form.is_valid():
        if already := shown.retests.filter(date=form.cleaned_data["date"]).first():
            messages.info(request, "This retest was already set for that day. To change its words, change the key.")
        return redirect(already or set_retest(shown, teacher_of(request), form.cleaned_data["date"]))
    results = outcomes(shown, groups)
    context = {
        "practice": shown,
        "groups": groups,
        "form": form,
        "most_words": MOST_WORDS,
        "assignments": with_totals(shown.retests.all()),
        "outcomes": results if any(each.after.chances for each in results) else [],
    }
    return render(request, "practice/practice.html", context)


@require_POST
def change_sheet(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    changed, problems = find(request, Practice, pk, "school_class"), []
    group, typed = _group(changed, number), list(map(tidy, request.POST.getlist("word")))
    swap = next((text for row, text in enumerate(typed, 1) if str(row) == request.POST.get("swap")), "")
    try:
        change_words(changed, group, typed_words(typed, changed.language), swap, "redraw" in request.POST)
    except ValidationError as error:
        problems = error.messages
    if "HX-Request" not in request.headers:
        for problem in problems:
            messages.error(request, problem)
        return redirect(changed)
    context = {"practice": changed, "group": _group(changed, number), "most_words": MOST_WORDS, "problems": problems}
    return render(request, "practice/_sheet.html", context | {"saved": not problems})


def sheets(request: HttpRequest, pk: int, number: int | None = None) -> FileResponse:
    shown = find(request, Practice, pk, "school_class")
    groups = groups_of(shown) if number is None else [_group(shown, number)]
    if not groups:
        raise Http404("Everyone whom these sheets were for has left the class.")
    return pdf(print_practice(shown, groups), f"{shown} - {shown.school_class}")


@require_POST
def delete_practice(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = find(request, Practice, pk)
    with refusals_shown(request):
        discard(doomed)
        return redirect("class-practice", doomed.school_class_id)
    return redirect(doomed)


def read_out(request: HttpRequest, pk: int) -> FileResponse:
    given = find(request, Assignment, pk, "worksheet", "school_class")
    return pdf(print_read_out(given), f"{given} to read out")


def _group(shown: Practice, number: int) -> Group:
    for group in groups_of(shown):
        if group.number == number:
            return group
    raise Http404("There is no such sheet.")

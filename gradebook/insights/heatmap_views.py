"""The four heatmaps, and the handwriting behind their cells."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from gradebook.access import find
from gradebook.insights import heatmaps
from gradebook.insights.evidence import left_out, scripts
from gradebook.insights.focus import FocusForm
from gradebook.insights.letters import confusions, word_letters
from gradebook.insights.period import PeriodForm, class_works
from gradebook.insights.rates import pattern_rates
from gradebook.insights.views import handwriting_link
from gradebook.marking.views import with_history
from gradebook.models import Answer, Assignment, SchoolClass, Student

ANSWERS_A_PAGE, COMMONEST_SWAPS = 24, 6


def questions(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk, "worksheet", "school_class")
    context = {
        "assignment": assignment,
        "heatmap": heatmaps.questions_map(assignment),
        "doubtful": sum(assignment.works.filter(excused=False).values_list("to_check", flat=True)),
    }
    return render(request, "insights/questions.html", context)


def words(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk, "worksheet", "school_class")
    works = assignment.works.all()
    link = handwriting_link(assignment.school_class_id, assignment=pk, since="", language=assignment.worksheet.language)
    context = {
        "assignment": assignment,
        "words": [(word, heatmaps.word_cells(word, link)) for word in word_letters(scripts(works))],
        "left_out": left_out(works),
    }
    return render(request, "insights/words.html", context)


def patterns(request: HttpRequest, pk: int) -> HttpResponse:
    school_class, period = _class_and_period(request, pk)
    link = handwriting_link(pk, **period.query())
    context = {
        "school_class": school_class,
        "period": period,
        "heatmap": heatmaps.patterns_map(pattern_rates(period.works()), school_class.current_students(), link),
        "left_out": left_out(period.works()),
    }
    return render(request, "insights/patterns.html", context)


def letters(request: HttpRequest, pk: int) -> HttpResponse:
    school_class, period = _class_and_period(request, pk)
    found, link = confusions(scripts(period.works())), handwriting_link(pk, **period.query())
    context = {
        "school_class": school_class,
        "period": period,
        "heatmap": heatmaps.confusions_map(found, link),
        "commonest": [heatmaps.swap_cell(found, *pair, link) for pair, _ in found.counts.most_common(COMMONEST_SWAPS)],
        "left_out": left_out(period.works()),
    }
    return render(request, "insights/letters.html", context)


def evidence(request: HttpRequest, pk: int) -> HttpResponse:
    asked = FocusForm(request.GET)
    if not asked.is_valid():
        raise Http404
    school_class = find(request, SchoolClass, pk)
    works = class_works(school_class)
    subject: Student | Assignment | None = None
    if id := asked.cleaned_data["student"]:
        works = (subject := get_object_or_404(school_class.students, pk=id)).works.all()
    elif id := asked.cleaned_data["assignment"]:
        works = (subject := get_object_or_404(school_class.assignments.select_related("worksheet"), pk=id)).works.all()
    period = PeriodForm(request.GET, works)
    if not period.is_valid() or not (focus := asked.focus(period.cleaned_data["language"])):
        raise Http404
    errors, avoided = focus.answer_ids(scripts(period.works()))
    shows_errors = bool(errors) and "avoided" not in request.GET
    page = Paginator(errors if shows_errors else avoided, ANSWERS_A_PAGE).get_page(request.GET.get("page"))
    answers = with_history(Answer.objects.select_related("question", "work__student")).in_bulk(list(page))
    context = {
        "school_class": school_class,
        "subject": subject,
        "period": period,
        "title": focus.title,
        "errors": len(errors),
        "avoided": len(avoided),
        "shows_errors": shows_errors,
        "page": page,
        "answers": [answers[id] for id in page if id in answers],
        "left_out": left_out(period.works()),
    }
    return render(request, "insights/evidence.html", context)


def _class_and_period(request: HttpRequest, pk: int) -> tuple[SchoolClass, PeriodForm]:
    school_class = find(request, SchoolClass, pk)
    return school_class, PeriodForm(request.GET, class_works(school_class))

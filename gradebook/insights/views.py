"""The pages of a class and of a student."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from gradebook.access import find
from gradebook.assigning.giving import with_totals
from gradebook.insights import charts, heatmaps, progress, teaching
from gradebook.insights.evidence import left_out
from gradebook.insights.period import RECENT, PeriodForm, first_day
from gradebook.insights.rates import pattern_rates
from gradebook.models import Answer, Assignment, SchoolClass, Student, Work

LESSONS, EXAMPLES, WORDS_A_PAGE = 4, 4, 24


def handwriting_link(class_id: int, **query: object) -> str:
    return f"{reverse('evidence', args=[class_id])}?{urlencode(query)}"


def class_page(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find(request, SchoolClass, pk)
    assignments = list(with_totals(school_class.assignments.all()))
    students = {each.pk: each for each in school_class.students.all()}
    works = Work.objects.filter(assignment__school_class=school_class)
    scores = progress.scores(works)
    averages = progress.class_averages(scores)
    marked = [each for each in reversed(assignments) if each.pk in averages]
    latest = school_class.assignments.filter(works__handed_in=True, works__excused=False).first()
    waiting = progress.not_handed_in(works.filter(assignment__date__lte=timezone.localdate()))
    context = {
        "school_class": school_class,
        "assignments": assignments,
        "latest": latest,
        "chart": charts.line(marked, averages),
        "students": [_trend(each, marked, scores.get(each.pk, {})) for each in students.values() if not each.has_left],
        "waiting": [
            (each, [(work, students[student]) for work, student in waiting[each.pk]])
            for each in assignments
            if each.pk in waiting
        ],
    }
    if latest:
        since = first_day(RECENT, latest.date)
        recent = works.filter(assignment__date__gte=since, student__has_left=False)
        lessons = teaching.lessons(recent)[:LESSONS]
        examples = _answers(id for lesson in lessons for id in lesson.example_ids[:EXAMPLES])
        context["left_out"] = left_out(recent)
        context["lessons"] = [
            {
                "lesson": lesson,
                "group": [students[id] for id in lesson.student_ids],
                "examples": [examples[id] for id in lesson.example_ids[:EXAMPLES] if id in examples],
                "link": handwriting_link(pk, since=since, language=lesson.topic.language, pattern=lesson.topic.id),
            }
            for lesson in lessons
        ]
    return render(request, "insights/class.html", context)


def _trend(student: Student, marked: list[Assignment], scores: dict[int, progress.Score]) -> dict[str, object]:
    series = [scores.get(each.pk) for each in marked]
    latest = next(filter(None, reversed(series)), None)
    return {
        "student": student,
        "spark": charts.spark(series),
        "latest": latest,
        "average": progress.average(scores.values()),
    }


def _answers(ids: Iterable[int]) -> dict[int, Answer]:
    return Answer.objects.select_related("work__student").in_bulk(list(ids))


def student_page(request: HttpRequest, pk: int) -> HttpResponse:
    student = find(request, Student, pk, "school_class")
    works = list(student.works.select_related("assignment__worksheet").order_by("-assignment__date", "-assignment_id"))
    scores = progress.scores(Work.objects.filter(assignment__school_class=student.school_class))
    averages = progress.class_averages(scores)
    marked = [work.assignment for work in reversed(works) if work.assignment_id in averages]
    period = PeriodForm(request.GET, student.works.all())
    rates = pattern_rates(period.works()).get(pk, {})
    link = handwriting_link(student.school_class_id, student=pk, **period.query())
    words = Paginator(progress.missed_words(period.works()), WORDS_A_PAGE).get_page(request.GET.get("page"))
    answers = _answers(word.answer_id for word in words)
    context = {
        "student": student,
        "school_class": student.school_class,
        "works": works,
        "average": progress.average(scores.get(pk, {}).values()),
        "chart": charts.line(marked, scores.get(pk, {})),
        "class_chart": charts.line(marked, averages),
        "period": period,
        "patterns": [
            (topic.pattern, rates[topic], heatmaps.rate_cell(rates[topic], f"{link}&pattern={topic.id}"))
            for topic in heatmaps.troubling(rates)
        ],
        "page": words,
        "words": [(word, answers.get(word.answer_id)) for word in words],
        "left_out": left_out(period.works()),
    }
    return render(request, "insights/student.html", context)

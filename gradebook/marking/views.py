from django.core.exceptions import ValidationError
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of
from gradebook.marking.decisions import decide, enter_mark
from gradebook.marking.forms import DecisionForm
from gradebook.marking.handwriting import crop_response
from gradebook.models import Answer, Assignment, Change, Page, Work


def with_history(answers: QuerySet[Answer]) -> QuerySet[Answer]:
    return answers.prefetch_related(Prefetch("changes", Change.objects.select_related("teacher")))


def student_work(request: HttpRequest, pk: int) -> HttpResponse:
    work = find(request, Work, pk, "student", "assignment__worksheet", "assignment__school_class")
    answers = {answer.question_id: answer for answer in with_history(work.answers.all())}
    order = list(work.assignment.works.values_list("pk", flat=True))
    at = order.index(work.pk)
    context = {
        "work": work,
        "rows": [(question, answers.get(question.pk)) for question in work.questions()],
        "pages": work.pages.filter(state=Page.State.MARKED).order_by("layout__number"),
        "previous": order[at - 1] if at else None,
        "next": order[at + 1] if at + 1 < len(order) else None,
    }
    return render(request, "marking/work.html", context)


def question_answers(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    assignment = find(request, Assignment, pk, "worksheet", "school_class")
    counted = assignment.worksheet.counted_questions()
    numbered = get_list_or_404(counted, number=number)  # Several, where each student has their own words.
    answers = Answer.objects.filter(question__in=numbered, work__assignment=assignment)
    answers = with_history(answers.select_related("work__student", "question"))
    context = {
        "assignment": assignment,
        "questions": {each.number: each for each in counted}.values(),
        "question": numbered[0],
        "answers": sorted(answers, key=lambda each: (each.outcome == "right", each.outcome, each.letters or "")),
    }
    return render(request, "marking/question.html", context)


@require_POST
def correct(request: HttpRequest, pk: int, question_id: int) -> HttpResponse:
    """Takes one decision about one answer, and gives back its card as it now stands."""
    work = find(request, Work, pk, "student", "assignment__worksheet")
    question = get_object_or_404(work.questions(), pk=question_id)
    answer = work.answers.filter(question=question).first()
    version = request.POST.get("version", "")
    try:
        decision = DecisionForm(request.POST).decision()
        if answer and version.isdecimal():
            result = decide(teacher_of(request), {answer.pk: int(version)}, decision)
        else:
            result = enter_mark(teacher_of(request), work, question, decision)
    except ValidationError as error:
        problems, key_changed = error.messages, False
    else:
        problems, key_changed = result.conflicts, any(change.added_key for change in result.changes)
    if "HX-Request" not in request.headers:
        return redirect(work)
    work.refresh_from_db()
    answer = with_history(work.answers.filter(question=question)).first()
    context = {"work": work, "question": question, "answer": answer, "problems": problems}
    response = render(request, "marking/_corrected.html", context | {"by_student": "by_student" in request.POST})
    if key_changed:
        response["HX-Refresh"] = "true"  # Other answers on the page may have changed too.
    return response


def handwriting(request: HttpRequest, pk: int) -> HttpResponse:
    return crop_response(find(request, Answer, pk, "page"))

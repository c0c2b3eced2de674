from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of
from gradebook.marking import queue
from gradebook.marking.decisions import Result, decide, undo
from gradebook.marking.forms import DecisionForm
from gradebook.marking.models import MAX_WRITTEN_LENGTH
from gradebook.models import Answer, Assignment


def review(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk, "worksheet", "school_class")
    letters = "letters" in request.GET
    context = {
        "assignment": assignment,
        "letters": letters,
        "groups": queue.groups(assignment, letters),
        "max_length": MAX_WRITTEN_LENGTH,
    }
    return render(request, "marking/review.html", context)


def review_summary(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk, "school_class")
    answers = queue.answers_in(assignment)
    checked, mismarked = queue.spot_check_record(
        Answer.objects.filter(work__assignment__school_class=assignment.school_class)
    )
    context = {
        "assignment": assignment,
        "doubtful": answers.filter(queue.DOUBTFUL).count(),
        "unsure_letters": answers.filter(queue.UNSURE_LETTERS).count(),
        "checked": checked,
        "mismarked": mismarked,
    }
    return render(request, "marking/_summary.html", context)


@require_POST
def settle_group(request: HttpRequest, pk: int) -> JsonResponse:
    """Each `answer` is an id and the version that was shown, as "12:3"."""
    assignment = find(request, Assignment, pk)
    try:
        seen = {int(id): int(version) for id, version in (each.split(":") for each in request.POST.getlist("answer"))}
        result = decide(teacher_of(request), seen, DecisionForm(request.POST).decision())
    except ValidationError as error:
        return JsonResponse({"problems": error.messages}, status=400)
    except ValueError:
        return JsonResponse({"problems": ["Those answers were not understood. Reload the page."]}, status=400)
    return _outcome(request, assignment, result)


@require_POST
def undo_changes(request: HttpRequest, pk: int) -> JsonResponse:
    assignment = find(request, Assignment, pk)
    changes = [int(each) for each in request.POST.getlist("change") if each.isdecimal()]
    return _outcome(request, assignment, undo(teacher_of(request), changes))


def _outcome(request: HttpRequest, assignment: Assignment, result: Result) -> JsonResponse:
    """`waiting` lets the page drop what a colleague or a new key has settled meanwhile."""
    waiting = queue.waiting(assignment, "letters" in request.GET)
    return JsonResponse(
        {
            "changes": [change.pk for change in result.changes],
            "versions": {change.answer_id: change.answer.version for change in result.changes},
            "problems": result.conflicts,
            "waiting": list(waiting.values_list("pk", flat=True)),
            "keys": dict(assignment.worksheet.questions.values_list("pk", "keys")),
        }
    )

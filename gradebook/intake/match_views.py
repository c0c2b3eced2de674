"""Which writing on a plain page answers which question, drawn on the photo."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradebook.access import find, teacher_of
from gradebook.intake.lines import lines_of, mend_match
from gradebook.models import Page


def show_match(request: HttpRequest, pk: int) -> HttpResponse:
    page = find(request, Page, pk, "work__student", "work__assignment__worksheet")
    if not (page.scan and page.picture and page.work and page.state == Page.State.MARKED):
        raise Http404
    lines, questions = lines_of(page.scan), list(page.work.questions())
    dictation = bool(page.work.assignment.worksheet.passage)
    if request.method == "POST" and not dictation:
        picks = request.POST.getlist("line")[: len(lines)]
        chosen = {each.pk: [at for at, pick in enumerate(picks) if pick == str(each.pk)] for each in questions}
        mend_match(teacher_of(request), page, chosen)
        messages.success(request, "The marks now follow your match.")
        return redirect(page.work)
    owner = {at: int(question) for question, own in page.scan["match"].items() for at in own}
    words = page.answers.select_related("question") if dictation else []
    context = {
        "page": page,
        "work": page.work,
        "questions": questions,
        "lines": [] if dictation else [(line, _place(line.box), owner.get(at)) for at, line in enumerate(lines)],
        "words": [(answer, _place(answer.box)) for answer in words if answer.box],
    }
    return render(request, "intake/match.html", context)


def _place(box: Sequence[float]) -> dict[str, str]:
    left, top, right, bottom = box
    return {"x": f"{left:.2%}", "y": f"{top:.2%}", "width": f"{right - left:.2%}", "height": f"{bottom - top:.2%}"}

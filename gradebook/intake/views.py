from collections import Counter
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of, visible
from gradebook.assigning.giving import with_totals
from gradebook.assigning.models import typed_code
from gradebook.intake import tray
from gradebook.intake.filing import earlier_photos
from gradebook.intake.receiving import MAX_FILE_BYTES, TOO_LARGE, receive
from gradebook.models import Assignment, Page, Sheet

TRAY_PAGES_SHOWN = 20
RECENT_ASSIGNMENTS = 6


def new_batch(request: HttpRequest) -> HttpResponse:
    return redirect("batch", uuid4())


def batch(request: HttpRequest, key: UUID) -> HttpResponse:
    teacher = teacher_of(request)
    if request.method == "POST":
        for file in request.FILES.getlist("files"):
            receive(teacher, key, file.name or "Unnamed file", file)
        return redirect("batch", key) if request.accepts("text/html") else HttpResponse(status=204)
    context = {"key": key, "max_bytes": MAX_FILE_BYTES, "too_large": TOO_LARGE}
    return render(request, "intake/batch.html", context | _progress(request, key))


def progress(request: HttpRequest, key: UUID) -> HttpResponse:
    return render(request, "intake/_progress.html", {"key": key} | _progress(request, key))


def _progress(request: HttpRequest, key: UUID) -> dict[str, object]:
    mine = visible(Page, teacher_of(request)).filter(upload__batch=key, upload__teacher=teacher_of(request))
    pages = list(mine.select_related("upload", "work__student"))
    states = Counter(page.state for page in pages)
    return {
        "pages": sorted(pages, key=lambda page: page.state not in Page.IN_TRAY),
        "waiting": states[Page.State.WAITING],
        "done": len(pages) - states[Page.State.WAITING],
        "marked": states[Page.State.MARKED],
        "in_tray": sum(states[state] for state in Page.IN_TRAY),
        "assignments": with_totals(Assignment.objects.filter(pk__in={p.work.assignment_id for p in pages if p.work})),
    }


def page_tray(request: HttpRequest) -> HttpResponse:
    teacher = teacher_of(request)
    mine = visible(Page, teacher)
    pages = list(
        mine.filter(state__in=Page.IN_TRAY).select_related("upload", "layout", "work__student")[:TRAY_PAGES_SHOWN]
    )
    sheets = visible(Sheet, teacher)
    recent = visible(Assignment, teacher).filter(pk__in=sheets.values("work__assignment"))[:RECENT_ASSIGNMENTS]
    choices = sheets.filter(work__assignment__in=list(recent)).order_by(
        "-work__assignment__date", "work__assignment", "work__handed_in", "work__student__name", "layout__number", "-pk"
    )
    related = ("layout", "work__student", "work__assignment__worksheet", "work__assignment__school_class")
    context = {
        "pages": [(page, earlier_photos(page) if page.state == Page.State.SECOND else []) for page in pages],
        "sheets": choices.select_related(*related).defer("layout__stored"),
        "waiting": mine.filter(state=Page.State.WAITING).count(),
    }
    return render(request, "intake/tray.html", context)


@require_POST
def assign_page(request: HttpRequest, pk: int) -> HttpResponse:
    page = find(request, Page, pk)
    code = typed_code(request.POST.get("sheet", "").rpartition(":")[2])  # A choice from the list ends in its code.
    if sheet := visible(Sheet, teacher_of(request)).filter(code=code).first():
        tray.assign(page, sheet)
        messages.success(request, f"{page} will be marked for {sheet.work.student}.")
    else:
        messages.error(request, f"None of your sheets has the code {code}. Check it, or pick a name from the list.")
    return redirect("tray")


@require_POST
def settle_page(request: HttpRequest, pk: int) -> HttpResponse:
    choices = {"use": tray.use_instead, "retry": tray.try_again, "set-aside": tray.set_aside, "disown": tray.disown}
    page = find(request, Page, pk)
    if (choice := choices.get(request.POST.get("choice", ""))) is None:
        raise Http404
    choice(page)
    return redirect("tray")


def picture(request: HttpRequest, pk: int) -> FileResponse:
    page = find(request, Page, pk)
    if not page.picture:
        raise Http404
    return FileResponse(page.picture.open("rb"), content_type="image/jpeg", filename=f"page-{pk}.jpg")

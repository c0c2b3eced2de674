import re
from collections import Counter
from uuid import UUID, uuid4

from django.contrib import messages
from django.db.models import Count, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of, visible
from gradebook.assigning.giving import with_totals
from gradebook.intake import owners, tray
from gradebook.intake.filing import earlier_photos
from gradebook.intake.receiving import MAX_FILE_BYTES, TOO_LARGE, receive
from gradebook.models import Assignment, Page, Work

TRAY_PAGES_SHOWN = 20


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
    """Every open upload page asks often, so the table is drawn again only once another page has been read."""
    pages = Page.objects.filter(upload__batch=key, upload__teacher=teacher_of(request))
    counts = pages.aggregate(all=Count("pk"), waiting=Count("pk", filter=Q(state=Page.State.WAITING)))
    if counts["waiting"] and request.GET.get("done") == str(counts["all"] - counts["waiting"]):
        return HttpResponse(status=204)
    return render(request, "intake/_progress.html", {"key": key} | _progress(request, key))


def _progress(request: HttpRequest, key: UUID) -> dict[str, object]:
    mine = visible(Page, teacher_of(request)).filter(upload__batch=key, upload__teacher=teacher_of(request))
    pages = list(mine.select_related("upload", "work__student").defer("scan"))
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
    mine = visible(Page, teacher_of(request))
    in_tray = mine.filter(state__in=Page.IN_TRAY).select_related("upload", "work__student").defer("scan")
    pages = list(in_tray[:TRAY_PAGES_SHOWN])
    works = {work.pk: work for work in owners.open_works(teacher_of(request))} if pages else {}
    context = {
        "pages": [
            (page, earlier_photos(page) if page.state == Page.State.SECOND else [], owners.suggestions(page, works))
            for page in pages
        ],
        "works": works.values(),
        "waiting": mine.filter(state=Page.State.WAITING).count(),
    }
    return render(request, "intake/tray.html", context)


@require_POST
def assign_page(request: HttpRequest, pk: int) -> HttpResponse:
    """`whose` is a sheet's short code, or a choice that ends in # and a work's id."""
    page = find(request, Page, pk)
    whose = request.POST.get("whose", "")
    chosen = re.search(r"#(\d{1,15})$", whose)
    work = find(request, Work, int(chosen[1])) if chosen else tray.work_with_code(teacher_of(request), whose)
    if work is None:
        messages.error(request, f"None of your sheets has the code “{whose}”. Check it, or pick a name from the list.")
        return redirect("tray")
    tray.assign(page, work)
    messages.success(request, f"{page} will be marked for {work.student}.")
    return redirect("tray")


@require_POST
def settle_page(request: HttpRequest, pk: int) -> HttpResponse:
    page = find(request, Page, pk)
    if (choice := request.POST.get("choice", "")) not in tray.CHOICES:
        raise Http404
    tray.settle(teacher_of(request), page, choice)
    return redirect("tray")


def picture(request: HttpRequest, pk: int) -> FileResponse:
    page = find(request, Page, pk)
    if not page.picture:
        raise Http404
    return FileResponse(page.picture.open("rb"), content_type="image/jpeg", filename=f"page-{pk}.jpg")

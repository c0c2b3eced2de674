from uuid import uuid4

from django.contrib import messages
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find, teacher_of
from gradebook.blanks import editing
from gradebook.intake.receiving import receive
from gradebook.intake.tasks import wake_workers
from gradebook.models import Blank, Page
from worksheets.models import Worksheet


def own_worksheet(request: HttpRequest, pk: int) -> HttpResponse:
    worksheet = _worksheet(request, pk)
    blanks = _blanks(worksheet)
    pages = Page.objects.filter(upload__blank_for=worksheet).select_related("upload")
    context = {
        "worksheet": worksheet,
        "blanks": blanks,
        "waiting": pages.filter(state=Page.State.WAITING).exists(),
        "failed": pages.filter(state=Page.State.FAILED),
        "unsaved": not all(blank.saved for blank in blanks),
        "version": editing.version_of(blanks),
        "editor": editing.for_editor(worksheet, blanks),
    }
    return render(request, "blanks/own.html", context)


@require_POST
def upload_blank(request: HttpRequest, pk: int) -> HttpResponse:
    worksheet, batch = _worksheet(request, pk), uuid4()
    _discard(worksheet, Page.objects.filter(upload__blank_for=worksheet, state=Page.State.FAILED))
    for file in request.FILES.getlist("files"):
        receive(teacher_of(request), batch, file.name or "Unnamed file", file, blank_for=worksheet)
    return redirect("own-worksheet", pk)


@require_POST
def save_regions(request: HttpRequest, pk: int) -> HttpResponse:
    worksheet = _worksheet(request, pk)
    blanks = _blanks(worksheet)
    try:
        if request.POST.get("version") != editing.version_of(blanks):
            raise editing.CannotSave(editing.OUT_OF_DATE)
        editing.save_regions(worksheet, blanks, request.POST.get("regions", ""))
    except editing.CannotSave as error:
        messages.error(request, str(error))
        return redirect("own-worksheet", pk)
    messages.success(request, "Saved. Upload the filled copies like any other photos.")
    if missing := editing.without_a_region(worksheet, blanks):
        numbers = ", ".join(str(question.number) for question in missing)
        messages.warning(request, f"These questions have no box, so you will have to mark them yourself: {numbers}.")
    return redirect(worksheet)


@require_POST
@transaction.atomic
def turn_blank(request: HttpRequest, pk: int, blank_pk: int) -> HttpResponse:
    blank = _blank(request, pk, blank_pk)
    Blank.objects.filter(pk=blank.pk).update(turns=(F("turns") + 1) % 4)
    Page.objects.filter(pk=blank.page_id).update(state=Page.State.WAITING, attempts=0, claim=None, claimed_until=None)
    wake_workers()
    return redirect("own-worksheet", pk)


@require_POST
def remove_blank(request: HttpRequest, pk: int, blank_pk: int) -> HttpResponse:
    blank = _blank(request, pk, blank_pk)
    _discard(blank.worksheet, Page.objects.filter(pk=blank.page_id))
    return redirect("own-worksheet", pk)


def blank_picture(request: HttpRequest, pk: int, blank_pk: int) -> HttpResponse:
    return HttpResponse(bytes(_blank(request, pk, blank_pk).picture), content_type="image/jpeg")


def _discard(worksheet: Worksheet, pages: QuerySet[Page]) -> None:
    """A file goes with the last of its pages."""
    pages.delete()
    worksheet.uploads.filter(pages=None).delete()


def _worksheet(request: HttpRequest, pk: int) -> Worksheet:
    worksheet = find(request, Worksheet, pk)
    if worksheet.personal:  # One blank can't serve students who each have their own questions.
        raise Http404
    return worksheet


def _blanks(worksheet: Worksheet) -> list[Blank]:
    return list(worksheet.blanks.defer("picture").select_related("page__upload"))


def _blank(request: HttpRequest, pk: int, blank_pk: int) -> Blank:
    return get_object_or_404(_worksheet(request, pk).blanks, pk=blank_pk)

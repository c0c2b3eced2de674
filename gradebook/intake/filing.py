"""The end of a page's journey. Each ending is one transaction, and counts only while the worker's claim stands."""

from collections.abc import Sequence

from django.core.files.base import ContentFile
from django.db import transaction

from gradebook.intake.claims import still_ours
from gradebook.marking.marks import locked
from gradebook.marking.recording import ReadAnswer, record_marks
from gradebook.models import Page, Work


@transaction.atomic
def finish(page: Page, state: Page.State, problem: str = "", picture: bytes = b"") -> bool:
    if not still_ours(page):
        return False
    if picture:
        if old := page.picture.name:
            transaction.on_commit(lambda: page.picture.storage.delete(old))
        page.picture.save("picture", ContentFile(picture), save=False)
    page.state, page.problem = state, problem
    page.save()
    return True


@transaction.atomic
def file_marks(page: Page, picture: bytes, found: Sequence[ReadAnswer], model_id: str) -> None:
    assert page.work_id
    [work] = locked(Work.objects.filter(pk=page.work_id))
    earlier = earlier_photos(page)
    if earlier and not page.replaces:
        finish(page, Page.State.SECOND, picture=picture)
    elif finish(page, Page.State.MARKED, picture=picture):
        record_marks(work, page, found, model_id)
        covered = [other.pk for other in earlier if _questions(other) <= _questions(page)]
        Page.objects.filter(pk__in=covered).update(state=Page.State.SET_ASIDE)


def earlier_photos(page: Page) -> list[Page]:
    """The student's marked pages that hold any of the same questions."""
    marked = Page.objects.filter(work=page.work_id, state=Page.State.MARKED).select_related("layout")
    return [other for other in marked if _questions(other) & _questions(page)]


def _questions(page: Page) -> set[int]:
    return page.layout.question_ids if page.layout else set()

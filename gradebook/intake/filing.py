"""The end of a page's journey. Each ending is one transaction, and counts only while the worker's claim stands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile
from django.db import transaction

from gradebook.intake import owners
from gradebook.intake.claims import still_ours
from gradebook.intake.lines import matched
from gradebook.marking.marks import locked
from gradebook.marking.recording import ReadAnswer, record_marks
from gradebook.models import Page, Work
from gradebook.operating.drafts import store
from gradebook.privacy.files import discard
from recognition.books.line import Line
from recognition.pages.layout import NAME, Box

if TYPE_CHECKING:
    from gradebook.intake.papers import Cut

NO_NAME = "Penmark is not sure whose name is on this page."
WHICH_WEEK = "Several worksheets use this paper, and these do not look like answers to the latest."
NO_WORKSHEET = "This page does not clearly match any worksheet that you have given lately."


def finish(page: Page, state: Page.State, problem: str = "", picture: bytes = b"") -> bool:
    if picture:
        store(page.picture, ContentFile(picture))
    return _end(page, state, problem)


@transaction.atomic
def _end(page: Page, state: Page.State, problem: str = "") -> bool:
    ours = still_ours(page)
    standing = Page.objects.filter(pk=page.pk).values_list("picture", flat=True).first()
    if standing != page.picture.name:
        discard([standing if ours else page.picture.name])
    if ours:
        page.state, page.problem = state, problem
        page.save()
    return ours


def file_answers(page: Page, cut: "Cut", found: Sequence[ReadAnswer], model_id: str) -> None:
    """For printed paper, where each answer has a known place."""
    answers, problem = [each for each in found if each.question != NAME], NO_NAME
    if page.work is None:
        name = [Line(Box(*each.box), each.reading) for each in found if each.question == NAME]
        if cut.may_be_another and not owners.follow_their_keys(answers):
            owners.find_owner(page, name, owners.open_works(page.upload.teacher))
            page.work, problem = None, WHICH_WEEK
        else:
            owners.find_owner(page, name, owners.open_works(page.upload.teacher, cut.worksheet_id))
    page.question_ids = [each.question for each in answers]
    store(page.picture, ContentFile(cut.picture))
    _file(page, answers, model_id, problem)


def file_lines(page: Page, picture: bytes, lines: Sequence[Line], model_id: str) -> None:
    """For any other paper, where the lines must first be matched to a worksheet."""
    problem = NO_NAME
    if page.work is None:
        works = owners.open_works(page.upload.teacher)
        fitting, answering = owners.fitting_works(lines, works)
        # "Rose" at the top of a page with no name is the first answer, not a child.
        owners.find_owner(page, [line for at, line in enumerate(lines) if at not in answering], fitting or works)
        if not fitting:
            page.work, problem = None, NO_WORKSHEET
    answers = matched(page, page.work, lines, model_id) if page.work else []
    store(page.picture, ContentFile(picture))
    _file(page, answers, model_id, problem)


@transaction.atomic
def _file(page: Page, found: Sequence[ReadAnswer], model_id: str, if_unowned: str) -> None:
    if page.work_id is None:
        _end(page, Page.State.UNPLACED, if_unowned)
        return
    [work] = locked(Work.objects.filter(pk=page.work_id))
    earlier = earlier_photos(page)
    if earlier and not page.replaces:
        _end(page, Page.State.SECOND)
    elif _end(page, Page.State.MARKED):
        # A line missing from a book's page is no reason to drop what its other page, or an earlier photo, showed.
        elsewhere = set(work.answers.exclude(page=None).values_list("question", flat=True)) - set(page.question_ids)
        record_marks(work, page, [each for each in found if each.question not in elsewhere], model_id)
        covered = [other.pk for other in earlier if set(other.question_ids) <= set(page.question_ids)]
        Page.objects.filter(pk__in=covered).update(state=Page.State.SET_ASIDE)


def earlier_photos(page: Page) -> list[Page]:
    """The student's marked pages that answer any of the same questions."""
    marked = Page.objects.filter(work=page.work_id, state=Page.State.MARKED).defer("scan")
    return [other for other in marked if set(other.question_ids) & set(page.question_ids)]

"""What a teacher can do with a page that needs them."""

from django.contrib.auth.models import User
from django.db import transaction

from gradebook.access import visible
from gradebook.assigning.models import typed_code
from gradebook.intake.tasks import wake_workers
from gradebook.marking.marks import locked, tally
from gradebook.models import Page, Upload, Work
from worksheets.models import PrintedLayout

# Each choice, and the states in which a page offers it.
CHOICES: dict[str, tuple[Page.State, ...]] = {
    "use": (Page.State.SECOND,),
    "retry": Page.IN_TRAY,
    "set-aside": Page.IN_TRAY,
    "disown": (Page.State.MARKED, Page.State.SECOND),
}


@transaction.atomic
def settle(teacher: User, page: Page, choice: str) -> None:
    """Does nothing if the page has moved on since the choice was offered."""
    if page.state in CHOICES[choice]:
        {"use": use_instead, "retry": try_again, "set-aside": set_aside, "disown": disown}[choice](page)
        if choice == "disown":
            _hand_to(teacher, page)


def work_with_code(teacher: User, typed: str) -> Work | None:
    """By the short code that is printed on a sheet."""
    return visible(Work, teacher).filter(sheets__code=typed_code(typed)).first()


def assign(page: Page, work: Work) -> None:
    _queue(page, work=work, layout=_layout_for(page, work), replaces=False, odds=[])


def _layout_for(page: Page, work: Work) -> PrintedLayout | None:
    """None leaves the worker to tell from the photo."""
    if page.layout is None or page.layout.worksheet_id != work.assignment.worksheet_id:
        return None
    theirs = work.assignment.worksheet.questions.filter(variant=work.variant).values_list("pk", flat=True)
    if page.layout.question_ids <= set(theirs):
        return page.layout  # The paper may be an older printing than this student's own.
    # It is a classmate's sheet with other questions, so it is read as this student's page of the same number.
    return PrintedLayout.objects.filter(sheets__work=work, number=page.layout.number).last()


def use_instead(page: Page) -> None:
    _queue(page, replaces=True)


def try_again(page: Page) -> None:
    _queue(page)


def set_aside(page: Page) -> None:
    Page.objects.filter(pk=page.pk, state__in=Page.IN_TRAY).update(state=Page.State.SET_ASIDE)


@transaction.atomic
def disown(page: Page) -> None:
    """The page is another child's. Its marks leave this student, and it waits in the tray."""
    for work in locked(Work.objects.filter(pages=page)):
        page.answers.all().delete()
        problem = "This page was filed under one student, but someone else wrote it."
        odds = [[other.pk, 0] for other in work.assignment.works.exclude(pk=work.pk)]
        Page.objects.filter(pk=page.pk).update(
            state=Page.State.UNPLACED, work=None, replaces=False, odds=odds, problem=problem
        )
        tally(work)


def _hand_to(teacher: User, page: Page) -> None:
    """A page with no owner is seen only by its upload's teacher, who may be a colleague or may have left."""
    upload = Upload.objects.get(pages=page)
    if upload.teacher_id == teacher.pk:
        return
    received = upload.received
    if upload.pages.count() > 1:  # The rest of a scan stays theirs.
        upload.pk, upload.file = None, ""
        upload.save(force_insert=True)
        Page.objects.filter(pk=page.pk).update(upload=upload)
    Upload.objects.filter(pk=upload.pk).update(teacher=teacher, received=received)


def _queue(page: Page, **changes: object) -> None:
    in_tray = Page.objects.filter(pk=page.pk, state__in=Page.IN_TRAY)
    in_tray.update(state=Page.State.WAITING, problem="", turn=0, attempts=0, claim=None, claimed_until=None, **changes)
    wake_workers()

"""Deleting a child or a class for good: rows, files, and the traces of them in other records."""

import logging
import re
import unicodedata
from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import OperationalError, connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from gradebook.access import managed
from gradebook.models import Answer, Assignment, Page, Practice, SchoolClass, Student, Upload, Work
from gradebook.privacy import audit, files
from worksheets.models import Question, Worksheet

log = logging.getLogger(__name__)

STILL_MARKING = "Some pages are still being marked, and may be theirs. Try again when those are done."
RENAMED = "A file"
LIKELY = 0.5  # The chance, by its name, from which a page with no owner is taken to be theirs.


def records_of(teacher: User, student: Student) -> QuerySet[Student]:
    """The child in each class that the teacher answers for."""
    return managed(Student, teacher).filter(pk__in=student.records().values("pk"))


@transaction.atomic
def delete_student(teacher: User, student: Student) -> None:
    records = records_of(teacher, student)
    for record in records:
        audit.record(teacher, "deleted", record)
    _erase(list(records))


@transaction.atomic
def delete_class(teacher: User, school_class: SchoolClass) -> None:
    """Students who have moved on keep their records in other classes."""
    audit.record(teacher, "deleted", school_class)
    _erase(list(school_class.students.all()))
    school_class.delete()


def _erase(students: list[Student]) -> None:
    works = set(
        Work.objects.filter(student__in=students).select_for_update().order_by("pk").values_list("pk", flat=True)
    )
    classes = {student.school_class_id for student in students}
    # A page reaches a class through anyone who teaches it, or did.
    senders = User.objects.filter(classes__in=classes).values("pk")
    sent = Page.objects.filter(work__assignment__school_class__in=classes).values("upload__teacher")
    uploads = Upload.objects.filter(Q(teacher__in=senders) | Q(teacher__in=sent), blank_for=None)
    near = Page.objects.filter(upload__in=uploads)
    if works and near.filter(Q(work=None) | Q(work__in=works), state=Page.State.WAITING).exists():
        raise ValidationError(STILL_MARKING)

    unplaced = _forget_odds(near, works)
    # Nobody can open a page that was set aside with no owner, and so nobody could tell whose it is.
    discarded = Q(work=None, state__in=[Page.State.SET_ASIDE, Page.State.BLANK])
    theirs = near.filter(Q(work__in=works) | Q(pk__in=unplaced) | discarded) if works else near.none()
    digests = set(theirs.exclude(upload__digest="").values_list("upload__digest", flat=True))
    holding = list(
        uploads.filter(Q(pk__in=theirs.values("upload")) | Q(digest__in=digests)).values_list("pk", flat=True)
    )
    retests = list(Worksheet.objects.filter(assignments__works__in=works, assignments__practices__isnull=False))

    Answer.objects.filter(work__in=works).delete()
    for field in files.file_fields(Page):  # In one go, as a file at a time would mean a commit for each.
        files.empty(theirs, field)
    theirs.delete()
    Page.objects.filter(upload__in=holding, state=Page.State.REPEAT).delete()
    Upload.objects.filter(pk__in=holding, pages=None).delete()
    files.empty(Upload.objects.filter(pk__in=holding), "file")
    _forget_names(uploads, students)
    Student.objects.filter(pk__in=[student.pk for student in students]).delete()
    for retest in set(retests):
        _drop_unused_words(retest)
    Practice.objects.filter(school_class__in=classes, sheets=None).delete()
    transaction.on_commit(_wipe_free_space)


def _forget_odds(pages: QuerySet[Page], works: Collection[int]) -> list[int]:
    """Takes these works out of every page's odds. Gives the pages with no owner that are most likely theirs."""
    likely: list[int] = []
    for pk, work, odds in list(pages.exclude(odds=[]).exclude(work__in=works).values_list("pk", "work", "odds")):
        others = [each for each in odds if each[0] not in works]
        if work is None and sum(chance for of, chance in odds if of in works) > LIKELY:
            likely.append(pk)
        elif others != odds:
            Page.objects.filter(pk=pk).update(odds=others)
    return likely


def _forget_names(uploads: QuerySet[Upload], students: Collection[Student]) -> None:
    """A file's name is only a label, so it goes if it has any word of a child's name."""
    words = {word for each in students for word in re.findall(r"[^\W\d_]{2,}", _folded(each.name))}
    words |= {_folded(text) for each in students for text in (each.name, each.school_id) if text}
    # "Jo" is in too many words to count unless it stands alone.
    parts = [re.escape(word) if len(word) > 2 else rf"(?<![a-z\d]){re.escape(word)}(?![a-z])" for word in words]
    if parts:
        named = re.compile("|".join(parts))
        found = [pk for pk, name in uploads.values_list("pk", "name") if named.search(_folded(name))]
        Upload.objects.filter(pk__in=found).update(name=RENAMED)
    for student in students:  # The first release named the student in a disowned page's problem.
        naming = Page.objects.filter(upload__in=uploads, problem__startswith=f"This page was filed under {student},")
        naming.update(problem="This page was filed under the wrong student.")


def _folded(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _drop_unused_words(retest: Worksheet) -> None:
    """A retest lists the words that each child got wrong."""
    sitting = Work.objects.filter(assignment__worksheet=retest)
    if sitting.exists():
        unused = ~Exists(sitting.filter(variant=OuterRef("variant")))
        Question.objects.filter(unused, worksheet=retest, answers=None).delete()
    else:
        Assignment.objects.filter(worksheet=retest).delete()
        retest.delete()


def _wipe_free_space() -> None:
    """SQLite leaves old copies of rows in its write-ahead log, and in pages that it has rearranged."""
    if connection.vendor == "sqlite":
        try:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except OperationalError as error:
            log.warning("The database's free space could not be wiped after a deletion: %s", error)

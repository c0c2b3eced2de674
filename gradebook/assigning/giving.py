"""Giving a worksheet to students, and printing it for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Avg, Count, F, Q, QuerySet, Sum

from gradebook.access import current_classes, visible
from gradebook.assigning.models import Assignment, Sheet, Work, random_code, unused_code
from gradebook.blanks.copying import copy_blanks
from gradebook.roster.models import SchoolClass, Student
from recognition.pages.layout import MARKER_SETS, marker_set
from worksheets.models import PrintedLayout, Question, Worksheet
from worksheets.paper.answer_copy import render_answer_copy
from worksheets.paper.content import Content, Copy, Paper, Stamp
from worksheets.paper.sheets import plan, render_sheets
from worksheets.passage import sentences_of


@transaction.atomic
def assign(worksheet: Worksheet, school_class: SchoolClass, students: Iterable[Student], day: date) -> Assignment:
    """Giving it again on the same day only adds the students who did not have it."""
    assignment, _ = Assignment.objects.get_or_create(worksheet=worksheet, school_class=school_class, date=day)
    Work.objects.bulk_create([Work(assignment=assignment, student=each) for each in students], ignore_conflicts=True)
    return assignment


def with_totals(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Adds how many were `given` it and have `handed_in`, the answers `to_check`, and the `average` percentage."""
    counted = Q(works__excused=False)
    scored = counted & Q(works__handed_in=True, works__out_of__gt=0)
    return (
        assignments.select_related("worksheet", "school_class")
        .annotate(
            given=Count("works", filter=counted),
            handed_in=Count("works", filter=scored),
            to_check=Sum("works__to_check", filter=counted, default=0),
            missing=Sum("works__missing", filter=scored, default=0),
            average=Avg(100 * F("works__points") / F("works__out_of"), filter=scored),
        )
        .order_by("-date", "-pk")
    )


def unchecked(teacher: User) -> QuerySet[Assignment]:
    """The latest few with answers `to_check`."""
    doubtful = Q(school_class__in=current_classes(teacher), works__excused=False, works__to_check__gt=0)
    found = Assignment.objects.filter(doubtful).annotate(to_check=Sum("works__to_check"))
    return found.select_related("worksheet", "school_class").order_by("-date", "-pk")[:5]


@transaction.atomic
def copy_worksheet(original: Worksheet, owner: User) -> Worksheet:
    if original.personal:
        raise ValidationError("Each student has their own words on this one. Set another retest instead.")
    copy = Worksheet.objects.get(pk=original.pk)
    copy.pk, copy.owner, copy.title = None, owner, f"Copy of {original.title}"[:100]
    copy.save(force_insert=True)
    questions = {question.pk: question for question in original.counted_questions()}
    for number, question in enumerate(questions.values(), 1):
        question.pk, question.worksheet, question.number = None, copy, number
        question.save(force_insert=True)
    copy_blanks(original, copy, {old: question.pk for old, question in questions.items()})
    return copy


def print_answer_copy(worksheet: Worksheet, teacher: User) -> bytes:
    paper = visible(SchoolClass, teacher).values_list("paper", flat=True).first() or Paper.A4
    content = worksheet.content(worksheet.counted_questions())
    if worksheet.passage:
        content = replace(content, items=sentences_of(worksheet.passage))
    return render_answer_copy(content, Paper(paper))


def print_class_sheets(assignment: Assignment, paper: Paper) -> bytes:
    if not (works := list(assignment.works.filter(excused=False, student__has_left=False).select_related("student"))):
        raise ValidationError("There is nobody to print this for.")
    return print_sheets(assignment, works, paper)


def print_sheets(assignment: Assignment, works: Sequence[Work], paper: Paper) -> bytes:
    """Printing again gives the same codes, unless the pages have since been laid out differently."""
    worksheet = assignment.worksheet
    with transaction.atomic():
        printed = {(each.work_id, each.layout_id): each for each in Sheet.objects.filter(work__assignment=assignment)}
        variants: dict[int, tuple[Content, list[PrintedLayout]]] = {}
        copies = []
        for work in works:
            if work.variant not in variants:
                variants[work.variant] = _laid_out(worksheet, work.questions(), paper)
            content, layouts = variants[work.variant]
            sheets = [printed.get((work.pk, layout.pk)) or _new_sheet(work, layout) for layout in layouts]
            stamps = [Stamp(sheet.token, sheet.printed_code) for sheet in sheets]
            copies.append(Copy(str(work.student), assignment.school_class.name, stamps, content.items))
    return render_sheets(worksheet.content([]), paper, copies)


def print_unnamed_sheet(assignment: Assignment, paper: Paper) -> bytes:
    """One copy to photocopy. Each child writes their name, and is found by it."""
    worksheet = assignment.worksheet
    with transaction.atomic():
        content, layouts = _laid_out(worksheet, worksheet.counted_questions(), paper, unnamed=True)
        for layout in layouts:
            PrintedLayout.objects.filter(pk=layout.pk, token=None).update(token=random_code(16))
            layout.refresh_from_db()
    stamps = [Stamp(layout.token or "", "") for layout in layouts]
    return render_sheets(content, paper, [Copy("", assignment.school_class.name, stamps)])


def _laid_out(
    worksheet: Worksheet, questions: Iterable[Question], paper: Paper, unnamed: bool = False
) -> tuple[Content, list[PrintedLayout]]:
    content = worksheet.content(questions)
    pages = enumerate(plan(content, paper, unnamed), 1)
    return content, [PrintedLayout.keep(worksheet, number, page) for number, page in pages]


def _new_sheet(work: Work, layout: PrintedLayout) -> Sheet:
    # A student's pages all get different corner markers, which tell them apart if a QR code is spoilt.
    taken = {marker_set(token) for token in work.sheets.values_list("token", flat=True)[: MARKER_SETS // 2]}
    while marker_set(token := random_code(16)) in taken:
        pass
    codes = {"token": token, "code": unused_code(Sheet, 6)}
    return Sheet.objects.get_or_create(work=work, layout=layout, defaults=codes)[0]

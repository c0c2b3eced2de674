"""A round of practice: who shares a sheet, changing its words, and printing it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.models import Practice, PracticeSheet, SchoolClass, Student, Work
from gradebook.practice.activities import Source
from gradebook.practice.attempts import WORD
from gradebook.practice.choosing import Need, needs_on, patterns_needed, plan_sheet, with_activities
from gradebook.practice.mastery import word_records
from gradebook.practice.models import Mode
from gradebook.practice.plans import Plan, PlannedWord, Reason
from gradebook.spelling.patterns import Pattern, catalogue
from recognition.reader.rules import Kind
from worksheets.models import Question
from worksheets.paper.content import Paper
from worksheets.paper.practice import render_practice
from worksheets.paper.practice_content import PracticePage

LEVEL_SAMPLE = 60  # The class's level is that of its latest test words.
PATTERNS_A_STUDENT = 2  # A student joins a group only for one of their commonest patterns.
STRETCH_TIP = "Ready for a challenge? Here are some trickier words."


@dataclass(frozen=True)
class Group:
    """The students who have one plan."""

    number: int
    students: list[Student]
    plan: Plan
    pattern: Pattern


def make_practice(
    school_class: SchoolClass, students: Sequence[Student], mode: Mode, language: str, day: date, pattern: str = ""
) -> Practice:
    works = Work.objects.filter(student__in=students, assignment__worksheet__language=language)
    records = word_records(works)
    needs = {each: needs_on(day, records.get(each.pk, []), each.forgive_reversals) for each in students}
    source = _source(school_class, language, Random(f"{day}{school_class.practices.count()}"))
    level = source.level_of(_latest_test_words(school_class, language))
    if mode == Mode.GROUP and not pattern:
        groups = _by_pattern(needs, source)
    else:
        groups = [([each], pattern) for each in students] if mode == Mode.STUDENT else [(list(students), pattern)]
    plans = [plan_sheet([needs[each] for each in group], source, level, focus).as_dict() for group, focus in groups]
    with transaction.atomic():
        practice = school_class.practices.create(language=language, mode=mode, date=day)
        PracticeSheet.objects.bulk_create(
            PracticeSheet(practice=practice, student=student, group=number, plan=plan)
            for number, ((group, _), plan) in enumerate(zip(groups, plans, strict=True), 1)
            for student in group
        )
    return practice


def _by_pattern(needs: Mapping[Student, Sequence[Need]], source: Source) -> list[tuple[list[Student], str]]:
    """The largest group first. Last come those whose errors have no pattern, and those who have no errors."""
    left = {each: dict(patterns_needed(own, source).most_common(PATTERNS_A_STUDENT)) for each, own in needs.items()}
    groups = []
    while shared := Counter(id for patterns in left.values() for id in patterns):
        pattern = max(shared, key=lambda id: (shared[id], sum(own.get(id, 0) for own in left.values())))
        groups.append(([each for each in left if pattern in left[each]], pattern))
        left = {each: patterns for each, patterns in left.items() if pattern not in patterns}
    groups += [([each for each in left if bool(needs[each]) == erring], "") for erring in (True, False)]
    return [(group, pattern) for group, pattern in groups if group]


def _source(school_class: SchoolClass, language: str, random: Random) -> Source:
    given = school_class.assignments.filter(worksheet__language=language).values("worksheet")
    keys = Question.objects.filter(worksheet__in=given).values_list("keys", flat=True)
    return Source(language, school_class.variety, {key.lower() for accepted in keys for key in accepted}, random)


def _latest_test_words(school_class: SchoolClass, language: str) -> list[str]:
    given = school_class.assignments.filter(worksheet__language=language, practices=None).values("worksheet")
    questions = Question.objects.filter(worksheet__in=given).exclude(kind=Kind.NUMBER).order_by("-pk")[:LEVEL_SAMPLE]
    return [max(WORD.findall(question.keys[0]), key=len, default="") for question in questions]


def groups_of(practice: Practice) -> list[Group]:
    """Students who have since left are passed over."""
    sheets = practice.sheets.filter(student__has_left=False).select_related("student")
    groups = []
    for number, together in groupby(sheets, key=lambda sheet: sheet.group):
        own = list(together)
        plan = Plan.from_dict(own[0].plan)
        groups.append(Group(number, [each.student for each in own], plan, catalogue(practice.language)[plan.pattern]))
    return groups


def change_words(practice: Practice, group: Group, texts: Sequence[str], swap: str = "", redraw: bool = False) -> None:
    """Sets the sheet's words. `swap` is one to trade for another from the bank, and `redraw` renews the activities."""
    plan, source = group.plan, _source(practice.school_class, practice.language, Random())
    had = {word.text: word for word in plan.words}
    words = [
        had.get(text) or PlannedWord(text, source.tricky(text, plan.pattern), Reason.CHOSEN.value) for text in texts
    ]
    if swap in texts:
        at = texts.index(swap)
        near, reason = source.near(plan.pattern, plan.own_words), Reason.STRETCH if plan.stretch else Reason.FRESH
        words[at] = next(source.fresh(plan.pattern, plan.level, near, [*texts, *plan.sort.words], reason), words[at])
    plan = replace(plan, words=words)
    if redraw:
        plan = with_activities(plan, source)
    practice.sheets.filter(group=group.number).update(plan=plan.as_dict())


def discard(practice: Practice) -> None:
    if practice.retests.exists():
        raise ValidationError("A retest has been set from these sheets, so they are kept.")
    practice.delete()


def print_practice(practice: Practice, groups: Sequence[Group]) -> bytes:
    school_class = practice.school_class
    footer = f"{school_class} · {practice.date.isoformat()}"
    pages = []
    for group in groups:
        plan = group.plan
        tip = STRETCH_TIP if plan.stretch else group.pattern.tip
        tip = tip if practice.language in ("en", "pinyin") else ""  # Tips are written in English.
        parts = (tip, plan.words, plan.sort, plan.pairs, plan.choices)
        pages += [PracticePage(str(student), footer, *parts) for student in group.students]
    return render_practice(str(practice), practice.language, pages, Paper(school_class.paper))

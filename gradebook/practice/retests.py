"""Retests: real worksheets of each student's practice words, with lists for someone else to read out."""

import re
from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from gradebook.models import Assignment, Practice, Work
from gradebook.practice import bank
from gradebook.practice.plans import Plan
from gradebook.practice.rounds import groups_of
from gradebook.spelling.words import homophones_of
from worksheets.models import Question, Worksheet
from worksheets.paper.answer_copy import render_lists
from worksheets.paper.content import Content, Item, Paper
from worksheets.paper.practice_content import wording

HOW_TO_READ = "Say each word, then its sentence if it has one, then the word again. Keep this out of sight."


@transaction.atomic
def set_retest(practice: Practice, teacher: User, day: date) -> Assignment:
    """Its sheets have only numbered lines, so there is nothing on them to copy."""
    groups = groups_of(practice)
    number = Assignment.objects.filter(practices__school_class=practice.school_class).count() + 1
    worksheet = Worksheet.objects.create(
        owner=teacher,
        title=f"{wording(practice.language).retest} {number}",
        language=practice.language,
        case_counts=any(word.capital_missed for group in groups for word in group.plan.words),
    )
    assignment = practice.retests.create(worksheet=worksheet, school_class=practice.school_class, date=day)
    variants = [(group.number if len(groups) > 1 else 0, group) for group in groups]
    Question.objects.bulk_create(
        Question(worksheet=worksheet, variant=variant, number=at, keys=[word.text, *word.also_right])
        for variant, group in variants
        for at, word in enumerate(group.plan.words, 1)
    )
    Work.objects.bulk_create(
        Work(assignment=assignment, student=student, variant=variant)
        for variant, group in variants
        for student in group.students
    )
    return assignment


def print_read_out(assignment: Assignment) -> bytes:
    """A page for each student, or a single one where all have the same words. It follows the key as it is now."""
    worksheet, school_class = assignment.worksheet, assignment.school_class
    plans = assignment.practices.values_list("sheets__plan", flat=True)
    clues = {word.text: word.clue for plan in plans if plan for word in Plan.from_dict(plan).words if word.clue}
    works = list(assignment.works.filter(excused=False, student__has_left=False).select_related("student"))
    named = {str(work.student): work.questions() for work in works} if worksheet.personal else {}
    lists = []
    for name, questions in (named or {school_class.name: worksheet.counted_questions()}).items():
        items = [
            replace(item, prompt=_sentence(item, clues, worksheet.language, school_class.variety))
            for item in worksheet.content(questions).items
        ]
        lists.append(Content(f"{name}: {worksheet.title}", HOW_TO_READ, worksheet.language, items))
    return render_lists(f"{worksheet.title} (to read out)", "To read out", lists, Paper(school_class.paper))


def _sentence(item: Item, clues: dict[str, str], language: str, variety: str) -> str:
    """What shows which word is meant. A homophone is never left without."""
    word = item.answers[0]
    if sentence := bank.sentences(language).get(word.lower()):
        return sentence.replace("[", "").replace("]", "")
    if clue := item.prompt or clues.get(word):
        return re.sub("_{3,}", lambda _: word, clue)
    alike = sorted(homophones_of(word.lower(), language, variety))
    return f"Say it in a sentence of your own: it sounds like “{alike[0]}”." if alike else ""

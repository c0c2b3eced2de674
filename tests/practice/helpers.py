from datetime import timedelta

import pypdfium2

from gradebook.models import Work
from gradebook.practice.mastery import word_records
from gradebook.practice.models import Mode
from gradebook.practice.rounds import groups_of, make_practice
from tests.classroom import DAY, give, type_in


def on(days):
    return DAY + timedelta(days)


def sit(school_class, words, day=0, **written):
    """A test of these words. A keyword with a capital is a student, and what they wrote; any other is a setting."""
    settings = {name: value for name, value in written.items() if name.islower()}
    assignment = give(school_class, words.replace(", ", "\n"), on(day), **settings)
    answers = {}
    for work in assignment.works.all():
        if work.student.name in written:
            answers[work.student.name] = type_in(work, written[work.student.name].split(", "))
    return answers


def records(name="Ada"):
    found = word_records(Work.objects.filter(student__name=name))
    return {record.word: record for own in found.values() for record in own}


def practise(school_class, mode="student", day=0, language="en", pattern=""):
    return make_practice(school_class, list(school_class.current_students()), Mode(mode), language, on(day), pattern)


def plans(practice):
    return {student.name: group.plan for group in groups_of(practice) for student in group.students}


def words(plan, *reasons):
    return [word.text for word in plan.words if not reasons or word.reason in reasons]


def page_texts(pdf):
    data = pdf if isinstance(pdf, bytes) else pdf.getvalue()
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]

"""Samples are crops whose text a person verified. Credit, a bare "wrong" and an unchecked reading label nothing."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import BigIntegerField, Count, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from gradebook.marking.marks import rules_for
from gradebook.marking.models import MAX_WRITTEN_LENGTH
from gradebook.marking.queue import UNDECIDED
from gradebook.models import Answer, SchoolClass, Student
from gradebook.privacy import audit
from gradebook.retraining.labels import doubt_of, labels_for, text_of
from gradebook.retraining.models import Crop, LeftOut, Writer
from recognition.reader.modelfile import model_info
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rules import comparable, tidy

ONE_HELD_OUT_IN = 5
CONFIDENT = 0.95
OFFERED_FROM = 5_000  # The latest crops.
UNLABELLED_KEPT = timedelta(days=120)
# Whose a crop is, by one number however many classes they have been in.
CHILD = Coalesce("answer__work__student__first_id", "answer__work__student", output_field=BigIntegerField())
HELD_OUT = Q(answer__work__student__writer__held_out=True)


class Stock(NamedTuple):
    to_train: int
    held_out: int
    held_out_students: int


def usable_crops() -> QuerySet[Crop]:
    students = LeftOut.objects.exclude(student=None).values("student")
    classes = LeftOut.objects.exclude(school_class=None).values("school_class")
    allowed = Student.objects.exclude(pk__in=students).exclude(school_class__in=classes)
    return Crop.objects.filter(answer__work__student__in=allowed, answer__ask_again=False)


def samples() -> QuerySet[Crop]:
    return usable_crops().filter(labelled__isnull=False, excluded=False)


def stock() -> Stock:
    counts = samples().aggregate(
        to_train=Count("pk", filter=~HELD_OUT),
        held_out=Count("pk", filter=HELD_OUT),
        held_out_students=Count(CHILD, filter=HELD_OUT, distinct=True),
    )
    return Stock(**counts)


def relabel(answer: Answer) -> None:
    """After a teacher has said something new about what is written."""
    crops = list(answer.crops.defer("image"))
    labels = []
    if crops and answer.verified_text:
        lines = [Reading.from_bytes(crop.reading) for crop in crops]
        labels = labels_for(answer.verified_text, lines, rules_for(answer), typed=answer.ruling != "right")
    for crop, label in zip(crops, labels or [""] * len(crops), strict=True):
        _set_label(crop, "" if _unknown_in(label) else label)


def mend(crop: Crop, text: str) -> None:
    """An admin's word on what is written. It changes no mark."""
    if not (text := tidy(text)):
        raise ValidationError("Type what is written, or exclude the sample.")
    if len(text) > MAX_WRITTEN_LENGTH:
        raise ValidationError(f"A label can have at most {MAX_WRITTEN_LENGTH} characters.")
    if unknown := _unknown_in(text):
        raise ValidationError(f"The reader has no {' or '.join(unknown)}, so exclude this sample instead.")
    _set_label(crop, text, doubted=False)


def _set_label(crop: Crop, label: str, doubted: bool = True) -> None:
    crop.label, crop.labelled, crop.doubt = label, timezone.now() if label else None, 0
    if label:
        _take_side(crop.answer.work.student)
    if label and doubted:
        # The commonest wrong label is the key, given to a misspelling by a teacher in a hurry.
        is_key = comparable(label, rules_for(crop.answer)) == crop.answer.key
        crop.doubt = doubt_of(label, Reading.from_bytes(crop.reading)) * (2 if is_key else 1)
    crop.save(update_fields=["label", "labelled", "doubt"])


def _unknown_in(text: str) -> list[str]:
    alphabet = set(model_info().alphabet)
    return [char for char in dict.fromkeys(text) if not alphabet.issuperset(unicodedata.normalize("NFD", char))]


def _take_side(student: Student) -> None:
    """A child who has moved class has several records, and is on the same side in each."""
    if not Writer.objects.filter(student=student).exists():
        held_out = Writer.objects.filter(student__in=student.records()).values_list("held_out", flat=True).first()
        if held_out is None:  # The second child, the seventh, and so on.
            held_out = Writer.objects.filter(held_out=True).count() * ONE_HELD_OUT_IN < Writer.objects.count()
        sides = [Writer(student=record, held_out=held_out) for record in student.records()]
        Writer.objects.bulk_create(sides, ignore_conflicts=True)


def to_confirm() -> QuerySet[Crop]:
    undecided = Answer.objects.filter(UNDECIDED, confidence__gte=CONFIDENT)
    return usable_crops().filter(labelled=None, excluded=False, answer__in=undecided)


def offer(count: int) -> list[tuple[Crop, str]]:
    """Confident readings for an admin to confirm, spread over the students with the fewest samples."""
    have = Counter(samples().values_list(CHILD, flat=True))
    turns = {}
    for pk, student in to_confirm().order_by("-pk").values_list("pk", CHILD)[:OFFERED_FROM]:
        turns[pk] = have[student]
        have[student] += 1
    crops = Crop.objects.filter(pk__in=sorted(turns, key=turns.__getitem__)[:count]).defer("image")
    return [(crop, text_of(Reading.from_bytes(crop.reading))) for crop in crops]


@transaction.atomic
def confirm(shown: Collection[int], right: Collection[int]) -> int:
    """The rest of what was shown is not offered again. Whatever a teacher has decided meanwhile stands."""
    confirmed = 0
    for crop in to_confirm().filter(pk__in=shown).defer("image").select_related("answer__work__student"):
        text = text_of(Reading.from_bytes(crop.reading))
        if crop.pk in right and text.replace(CROSSED_OUT, "").strip():
            _set_label(crop, text, doubted=False)
            confirmed += 1
        else:
            Crop.objects.filter(pk=crop.pk).update(excluded=True)
    return confirmed


@transaction.atomic
def leave_out(teacher: User, school_class: SchoolClass, whole_class: bool, students: Iterable[Student]) -> None:
    """Ticking or unticking a student does so in every class that they have been in. The others' stay as they are."""
    ticked = set(students)
    for student in school_class.students.filter(pk__in=LeftOut.objects.values("student")):
        if student not in ticked:
            LeftOut.objects.filter(student__in=student.records()).delete()
    records = Student.objects.filter(pk__in=[record.pk for student in ticked for record in student.records()])
    LeftOut.objects.filter(Q(school_class=school_class) | Q(student__in=records)).delete()
    LeftOut.objects.bulk_create(LeftOut(student=record) for record in records)
    if whole_class:
        LeftOut.objects.create(school_class=school_class)
    audit.record(teacher, "chose who is left out of training in", school_class)


def forget_unlabelled() -> None:
    """By now nobody is going to verify them. An answer's lines go together, as its label is shared among them."""
    old = Crop.objects.filter(cut__lt=timezone.now() - UNLABELLED_KEPT)
    old.exclude(answer__in=old.filter(labelled__isnull=False).values("answer")).only("pk").delete()

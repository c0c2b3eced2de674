import secrets

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from gradebook.roster.models import SchoolClass, Student
from worksheets.models import PrintedLayout, Question, Worksheet

# No 0 or O, no 1, I or L, and no vowels to spell words with.
CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXYZ"
# Work that deleting would lose something of.
HAS_RECORDS = models.Q(answers__isnull=False) | models.Q(pages__isnull=False)


def random_code(length: int) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def unused_code(model: type[models.Model], length: int) -> str:
    while model._default_manager.filter(code=(code := random_code(length))).exists():
        pass
    return code


def typed_code(text: str) -> str:
    """A code as it is stored, from however it was typed."""
    return "".join(filter(str.isalnum, text)).upper()


class Assignment(models.Model):
    """A worksheet given to a class, or to some of it, on one day."""

    worksheet = models.ForeignKey(Worksheet, models.PROTECT, related_name="assignments")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="assignments")
    date = models.DateField()
    released = models.BooleanField(default=False)  # Students can see their marks.

    class Meta:
        ordering = ["-date", "-pk"]
        constraints = [models.UniqueConstraint(fields=["school_class", "date", "worksheet"], name="given_once_a_day")]

    def __str__(self) -> str:
        return self.worksheet.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])


class Work(models.Model):
    """One student's part in an assignment. Its figures are sums of its answers, kept up by `marking.marks.tally`."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="works")
    student = models.ForeignKey(Student, models.CASCADE, related_name="works")
    variant = models.PositiveSmallIntegerField(default=0)  # Which of the worksheet's questions are this student's.
    excused = models.BooleanField(default=False)
    comment = models.TextField(blank=True, default="")  # From the teacher to the student.

    handed_in = models.BooleanField(default=False)
    points = models.FloatField(default=0)
    out_of = models.PositiveIntegerField(default=0)
    to_check = models.PositiveSmallIntegerField(default=0)
    missing = models.PositiveSmallIntegerField(default=0)  # Questions with neither a photo nor a typed mark.

    class Meta:
        ordering = [Lower("student__name"), "student__namesake"]
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_work_each")]

    def __str__(self) -> str:
        return f"{self.student}: {self.assignment}"

    def get_absolute_url(self) -> str:
        return reverse("work", args=[self.pk])

    def questions(self) -> "models.QuerySet[Question]":
        return self.assignment.worksheet.counted_questions().filter(variant=self.variant)

    @property
    def has_score(self) -> bool:
        return self.handed_in and not self.excused

    @property
    def provisional(self) -> bool:
        return bool(self.to_check or self.missing)


class Sheet(models.Model):
    """One printed page with a student's name on it."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="sheets")
    layout = models.ForeignKey(PrintedLayout, models.PROTECT, related_name="sheets")
    token = models.CharField(max_length=16, unique=True)
    code = models.CharField(max_length=8, unique=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "layout"], name="one_sheet_each")]

    def __str__(self) -> str:
        return f"{self.work}, page {self.layout.number}"

    @property
    def printed_code(self) -> str:
        return f"{self.code[:3]}-{self.code[3:]}"

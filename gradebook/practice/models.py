from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from gradebook.assigning.models import Assignment
from gradebook.roster.models import SchoolClass, Student
from recognition.reader.rules import LANGUAGES


class Mode(models.TextChoices):
    STUDENT = "student", "A sheet for each student"
    GROUP = "group", "A sheet for each group"
    CLASS = "class", "One sheet for the class"


class Practice(models.Model):
    """One round of practice sheets, and the retests that were set from it."""

    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="practices")
    language = models.CharField(max_length=10, choices=LANGUAGES)
    mode = models.CharField(max_length=10, choices=Mode)
    date = models.DateField()
    retests = models.ManyToManyField(Assignment, related_name="practices")

    class Meta:
        ordering = ["-date", "-pk"]

    def __str__(self) -> str:
        return f"Practice of {self.date.day} {self.date:%B}"

    def get_absolute_url(self) -> str:
        return reverse("practice", args=[self.pk])


class PracticeSheet(models.Model):
    """One student's sheet. Students with the same group number have the same plan."""

    practice = models.ForeignKey(Practice, models.CASCADE, related_name="sheets")
    student = models.ForeignKey(Student, models.CASCADE, related_name="practice_sheets")
    group = models.PositiveSmallIntegerField()
    plan = models.JSONField()

    class Meta:
        ordering = ["group", Lower("student__name"), "student__namesake"]
        constraints = [models.UniqueConstraint(fields=["practice", "student"], name="one_practice_sheet_each")]

    def __str__(self) -> str:
        return f"{self.student}: {self.practice}"

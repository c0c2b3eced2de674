from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from worksheets.paper.content import Paper

MAX_STUDENTS = 500
MAX_NAME_LENGTH = 80


class SchoolClass(models.Model):
    name = models.CharField("class name", max_length=60)
    teachers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="classes")
    variety = models.CharField(
        "English spelling", max_length=10, choices={"british": "British", "american": "American"}, default="british"
    )
    paper = models.CharField(
        max_length=10, choices={Paper.A4.value: "A4", Paper.LETTER.value: "Letter"}, default=Paper.A4.value
    )
    archived = models.DateField(null=True)  # When its year was put away.

    class Meta:
        ordering = [Lower("name"), "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("class", args=[self.pk])

    def current_students(self) -> "models.QuerySet[Student]":
        return self.students.filter(has_left=False)

    def lock(self) -> None:
        """Until the transaction ends, so that those who change its students or its teachers take turns."""
        SchoolClass.objects.select_for_update(no_key=True).get(pk=self.pk)


class Student(models.Model):
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="students")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # 2 for the second student in the class with this name, so that their sheets can be told apart.
    namesake = models.PositiveSmallIntegerField(default=1)
    forgive_reversals = models.BooleanField("forgive b/d and p/q reversals", default=False)
    has_left = models.BooleanField("has left the class", default=False)
    # How the school's other systems know this student, as an imported roster gave it.
    school_id = models.CharField("student ID", max_length=100, blank=True)
    email = models.EmailField(blank=True)
    canvas_id = models.CharField(max_length=20, blank=True)
    # A child who moves has a record in each class. All of them then hold the id of the first.
    first_id = models.BigIntegerField(null=True, db_index=True)

    class Meta:
        ordering = [Lower("name"), "namesake"]

    def __str__(self) -> str:
        return self.name if self.namesake == 1 else f"{self.name} ({self.namesake})"

    def get_absolute_url(self) -> str:
        return reverse("student", args=[self.pk])

    def records(self) -> "models.QuerySet[Student]":
        """This child in every class that they have been in."""
        return Student.objects.filter(first_id=self.first_id) if self.first_id else Student.objects.filter(pk=self.pk)

    def is_in_another_class(self) -> bool:
        return self.records().exclude(pk=self.pk).filter(has_left=False).exists()

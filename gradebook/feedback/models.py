from django.db import models

from gradebook.roster.models import Student

CODE_LENGTH = 9  # A worksheet's code has six characters, so the two can never be the same.


class Card(models.Model):
    """What a student signs in with. Cancelling a card deletes it, and its sessions end with it."""

    student = models.OneToOneField(Student, models.CASCADE, related_name="card")
    token = models.CharField(max_length=32, unique=True)
    code = models.CharField(max_length=CODE_LENGTH, unique=True)
    last_used = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Card of {self.student}"

    @property
    def printed_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:6]} {self.code[6:]}"


class WrongCode(models.Model):
    """A typed code that was nobody's, kept for a few minutes to slow down guessing."""

    browser = models.CharField(max_length=64)
    known_by = models.ForeignKey(Card, models.CASCADE, null=True, related_name="+")  # The last card used there.
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Wrong code at {self.at}"

from django.conf import settings
from django.db import models

LONGEST_ACTION = 200


class Entry(models.Model):
    """One line of the audit log. It points at its subject by number, so it outlives the subject but not the name."""

    at = models.DateTimeField(auto_now_add=True)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=LONGEST_ACTION)
    kind = models.CharField(max_length=60, blank=True)  # A model's label, such as "gradebook.student".
    number = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.action


class Policy(models.Model):
    """What the school's admins have chosen. There is at most one row."""

    image_days = models.PositiveSmallIntegerField(null=True)  # Null keeps pictures until someone deletes them.

    def __str__(self) -> str:
        return f"Pictures are kept for {self.image_days} days" if self.image_days else "Pictures are kept"


class Discarded(models.Model):
    """A stored file that no record needs any more. The row stays until the file has gone, so a crash leaves none."""

    name = models.CharField(max_length=255)

    def __str__(self) -> str:
        return self.name


class Hold(models.Model):
    """A backup is copying files, so none may be removed."""

    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Hold until {self.until}"

from django.conf import settings
from django.db import models


class Entry(models.Model):
    """One line of the audit log. It points at its subject by number, so it outlives the subject but not the name."""

    at = models.DateTimeField(auto_now_add=True)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=200)
    kind = models.CharField(max_length=60, blank=True)  # A model's label, such as "gradebook.student".
    number = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.action

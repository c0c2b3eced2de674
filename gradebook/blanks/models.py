from django.db import models

from gradebook.intake.models import Page
from recognition.blanks.regions import Regions
from worksheets.models import Worksheet


class Blank(models.Model):
    """One page of the teacher's own worksheet, with nothing written on it."""

    worksheet = models.ForeignKey(Worksheet, models.CASCADE, related_name="blanks")
    page = models.OneToOneField(Page, models.CASCADE, related_name="blank")
    turns = models.PositiveSmallIntegerField(default=0)  # Quarters, clockwise, as the teacher asked.
    picture = models.BinaryField()  # A JPEG, flat and upright.
    stored = models.JSONField()
    saved = models.BooleanField(default=False)  # Until then, its regions are only a proposal.
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["page__upload_id", "page__index"]

    def __str__(self) -> str:
        return str(self.page)

    @property
    def regions(self) -> Regions:
        return Regions.from_dict(self.stored)

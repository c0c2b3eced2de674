import uuid

from django.conf import settings
from django.db import models

from gradebook.intake.models import Upload


class Phone(models.Model):
    """Leave for one phone to add photos to one batch, for a short time. It is no session, and opens nothing else."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="phones")
    batch = models.UUIDField(db_index=True)
    token = models.CharField(max_length=32, unique=True)  # The QR code's until it is scanned, then the phone's own.
    joined = models.BooleanField(default=False)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Phone of {self.teacher}"


class Shot(models.Model):
    """An upload that came from a capture page, where someone is waiting to hear what became of it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    upload = models.OneToOneField(Upload, models.CASCADE, related_name="shot")
    phone = models.ForeignKey(Phone, models.CASCADE, null=True, related_name="shots")  # Null if the teacher signed in.

    def __str__(self) -> str:
        return str(self.upload)

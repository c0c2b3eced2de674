import uuid

from django.conf import settings
from django.db import models

from gradebook.assigning.models import Work
from worksheets.models import PrintedLayout


def stored_name(record: models.Model, name: str) -> str:
    """Nothing that a user typed goes into a path."""
    key = uuid.uuid4().hex
    return f"{record._meta.model_name}s/{key[:2]}/{key}"


class Upload(models.Model):
    """One file as it arrived, or as it came out of a ZIP. A batch is the files of one visit to the upload page."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="uploads")
    batch = models.UUIDField(db_index=True)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name, blank=True)  # Until its pages have been read.
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    page_count = models.PositiveSmallIntegerField(null=True)  # Unknown until a worker has opened the file.
    # Set when this is the blank of a teacher's own worksheet, and so is nobody's homework.
    blank_for = models.ForeignKey("worksheets.Worksheet", models.CASCADE, null=True, related_name="uploads")
    received = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Page(models.Model):
    """One page of an upload, and what became of it. Waiting pages are the workers' queue."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        MARKED = "marked", "Marked"
        UNPLACED = "unplaced", "Whose is it?"
        SECOND = "second", "Second photo"
        FAILED = "failed", "Could not be read"
        REPEAT = "repeat", "Already uploaded"
        BLANK = "blank", "Blank side"
        SET_ASIDE = "set-aside", "Set aside"

    IN_TRAY = (State.UNPLACED, State.SECOND, State.FAILED)
    # The problems that are Penmark's own fault, and not the photo's.
    KEEPS_CRASHING = "Penmark stopped each time it tried this page. Take the photo again, or save it as a JPEG."
    UNEXPECTED = "Something went wrong in Penmark while it read this page. The server's log has the details."

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pages")
    index = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem = models.CharField(max_length=300, blank=True)

    # Which paper it is and whose it is are apart, as a child may write on a classmate's sheet.
    layout = models.ForeignKey(PrintedLayout, models.SET_NULL, null=True, related_name="+")
    work = models.ForeignKey(Work, models.CASCADE, null=True, related_name="pages")
    replaces = models.BooleanField(default=False)  # The teacher chose this over an earlier photo.
    picture = models.FileField(upload_to=stored_name, blank=True)  # A JPEG: flattened, unless that failed.
    source = models.FileField(upload_to=stored_name, blank=True)  # A JPEG of the photo, while it may be read again.

    question_ids = models.JSONField(default=list)  # The questions that it answers.
    # Where no QR code says whose it is: by its handwritten name, the chance that it is each work's, likeliest first.
    odds = models.JSONField(default=list)
    # On plain paper: every line as it was read, by which model, and for each question's id the lines that answer it.
    scan = models.JSONField(null=True)

    turn = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True)
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["upload_id", "index"]
        indexes = [models.Index(fields=["state", "turn"])]
        constraints = [models.UniqueConstraint(fields=["upload", "index"], name="each_page_once")]

    def __str__(self) -> str:
        return f"{self.upload.name}, page {self.index + 1}" if (self.upload.page_count or 1) > 1 else self.upload.name

    @property
    def is_worth_retrying(self) -> bool:
        return bool(self.picture) and self.problem in (self.KEEPS_CRASHING, self.UNEXPECTED)

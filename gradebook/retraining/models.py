import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse

from gradebook.intake.models import stored_name
from gradebook.marking.models import Answer
from gradebook.roster.models import SchoolClass, Student


class Crop(models.Model):
    """One line of an answer as the reader saw it. With a label it is a sample."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="crops")
    image = models.BinaryField()  # A grey PNG of a few kilobytes.
    reading = models.BinaryField()
    cut = models.DateTimeField(auto_now_add=True)

    label = models.TextField(blank=True)  # Only ever from a person.
    labelled = models.DateTimeField(null=True, db_index=True)
    doubt = models.FloatField(default=0)  # How far the ink speaks against the label.
    excluded = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]  # An answer's lines, from the top.

    def __str__(self) -> str:
        return f"Crop {self.pk}"


class Writer(models.Model):
    """Which side a student is on, settled for good at their first sample."""

    student = models.OneToOneField(Student, models.CASCADE, primary_key=True, related_name="writer")
    held_out = models.BooleanField()  # Their samples test readers, and never train one.

    def __str__(self) -> str:
        return f"Writer {self.pk}"


class LeftOut(models.Model):
    """A student, or with none the whole class, whose handwriting neither trains nor tests a reader."""

    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="+")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.student or self.school_class)


class Version(models.Model):
    """A model that this school trained or imported. The one that ships with Penmark has no row."""

    class Origin(models.TextChoices):
        TRAINED = "trained", "Trained here"
        IMPORTED = "imported", "Imported"

    class Gate(models.TextChoices):
        PASSED = "passed", "Passed"
        REFUSED = "refused", "Refused"
        TOO_LITTLE = "too-little", "Too little to test it on"

    model_id = models.CharField(max_length=40)  # As in its file, and in each `Ink` that it read.
    origin = models.CharField(max_length=10, choices=Origin)
    created = models.DateTimeField(auto_now_add=True)
    weights = models.FileField(upload_to=stored_name)
    export = models.FileField(upload_to=stored_name)

    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    parent_model_id = models.CharField(max_length=40, blank=True)  # With no `parent`, it is a shipped model's.
    samples = models.ManyToManyField(Crop, related_name="versions")
    sample_count = models.PositiveIntegerField(default=0)  # It stays when samples are deleted.
    settings = models.JSONField(default=dict)

    gate = models.CharField(max_length=10, choices=Gate)
    compared_with = models.CharField(max_length=40)  # The id of the model that was in use.
    figures = models.JSONField()  # A `comparison.Comparison`.

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Version {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("reader-version", args=[self.pk])


class Example(models.Model):
    """A held-out sample that a version reads better or worse. It goes when its crop does."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="examples")
    crop = models.ForeignKey(Crop, models.CASCADE, related_name="+")
    before = models.TextField()
    after = models.TextField()
    better = models.BooleanField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Example {self.pk}"


class Promotion(models.Model):
    """The latest that stands says which model is in use. With no version, it is whichever ships with Penmark."""

    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="promotions")
    at = models.DateTimeField(auto_now_add=True)
    rolled_back = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.version or "The reader that comes with Penmark")


class Run(models.Model):
    """Work for a trainer, which ends in a version that has been through the gate."""

    class Kind(models.TextChoices):
        TRAIN = "train", "Training"
        IMPORT = "import", "Importing"
        CHECK = "check", "Testing"

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting to start"
        RUNNING = "running", "Running"
        DONE = "done", "Finished"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TRAIN)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem = models.CharField(max_length=300, blank=True)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    parent = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    seconds = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(null=True)  # A bound in steps makes a run repeatable.
    upload = models.FileField(upload_to=stored_name, blank=True)
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="runs")

    curve = models.JSONField(default=list)  # Pairs of seconds trained and loss.
    seconds_left = models.FloatField(null=True)  # Of training. At 0 the gate is at work.

    key = models.UUIDField(default=uuid.uuid4)  # Names its checkpoints: a restored database may reuse a number.
    attempts = models.PositiveSmallIntegerField(default=0)  # Since it last got any further.
    claim = models.UUIDField(null=True)
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["kind"], condition=models.Q(state__in=["waiting", "running"]), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Schedule(models.Model):
    """There is at most one."""

    days = models.PositiveSmallIntegerField(
        "train by itself", choices={0: "Never", 7: "Every week", 30: "Every month"}, default=0
    )
    new_samples = models.PositiveIntegerField("once there are this many new samples", default=300)

    def __str__(self) -> str:
        return self.get_days_display()


class Rereading(models.Model):
    """A teacher's wish to have one student's unreviewed answers read by the model now in use."""

    work = models.OneToOneField("gradebook.Work", models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Rereading of work {self.pk}"


class Notice(models.Model):
    """What admins are told at the top of every page, until one of them has seen it."""

    class Kind(models.TextChoices):
        DRIFT = "drift"
        RUN = "run"
        LOADING = "loading"

    kind = models.CharField(max_length=10, choices=Kind, primary_key=True)
    text = models.CharField(max_length=300)
    seen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def tell(cls, kind: Kind, text: str) -> None:
        """One that has been seen stays seen, until whatever ends it deletes it."""
        cls.objects.update_or_create(kind=kind, defaults={"text": text})

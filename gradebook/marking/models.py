from django.conf import settings
from django.db import models

from gradebook.assigning.models import Work
from gradebook.intake.models import Page
from worksheets.models import Question

MAX_WRITTEN_LENGTH = 240


class Outcome(models.TextChoices):
    RIGHT = "right", "Right"
    NEAR = "near", "Right word, misspelt"
    WRONG = "wrong", "Wrong"
    BLANK = "blank", "Blank"
    ILLEGIBLE = "illegible", "Illegible"
    ACCEPTED = "accepted", "Accepted"
    REVIEW = "review", "To check"


class Answer(models.Model):
    """One student's answer to one question: what the model read, what a person says is written, and the credit."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="answers", db_index=False)
    question = models.ForeignKey(Question, models.PROTECT, related_name="answers")
    page = models.ForeignKey(Page, models.PROTECT, null=True, related_name="answers")
    box = models.JSONField(null=True)  # Left, top, right and bottom, as shares of the page's picture.

    # What the model read. The verdict is against today's key, and is blank for a mark entered with no photo.
    read_text = models.TextField(blank=True)
    confidence = models.FloatField(default=0)
    verdict = models.CharField(max_length=10, blank=True)
    other_readings = models.JSONField(default=list)
    spot_check = models.BooleanField(default=False)

    # What a person says. A ruling is "right", "wrong" or "illegible"; only the first implies the letters.
    verified_text = models.TextField(null=True)  # noqa: DJ001 (an empty text is a verified blank)
    ruling = models.CharField(max_length=10, blank=True)
    ask_again = models.BooleanField(default=False)  # The key has since changed in a way that bears on the ruling.

    # The share of the question's points that a person gave, whatever is written.
    credit = models.FloatField(null=True)

    # What follows from those three, kept up by `marks.settle`.
    outcome = models.CharField(max_length=10, choices=Outcome)
    points = models.FloatField(default=0)
    key = models.TextField()  # The closest accepted answer. This and `letters` keep only what the worksheet counts.
    letters = models.TextField(null=True)  # noqa: DJ001 (null unless the letters are sure or confirmed)
    patterns = models.JSONField(default=list)

    version = models.PositiveIntegerField(default=0)  # Moves on with each decision and each new photo.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "question"], name="one_answer_each")]
        indexes = [models.Index(fields=["id"], condition=models.Q(spot_check=True), name="spot_checks")]

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return self.read_text if self.verified_text is None else self.verified_text

    @property
    def decided(self) -> bool:
        return self.verified_text is not None or bool(self.ruling) or self.credit is not None


class Ink(models.Model):
    """The model's letter probabilities for an answer, so that a changed key re-marks with no image or model."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="ink")
    reading = models.BinaryField()
    model_id = models.CharField(max_length=40)
    doubtful = models.BooleanField()  # The crop itself can't be trusted, whatever was read in it.

    def __str__(self) -> str:
        return f"Ink of answer {self.pk}"


class Action(models.TextChoices):
    RIGHT = "right", "marked it right"
    WRONG = "wrong", "marked it wrong"
    TEXT = "text", "gave what is written"
    BLANK = "blank", "marked it blank"
    ILLEGIBLE = "illegible", "marked it illegible"
    ACCEPT = "accept", "accepted it anyway"
    POINTS = "points", "set its points"
    ACCEPT_FOR_ALL = "accept-all", "accepted the spelling for everyone"
    RESET = "reset", "went back to Penmark's mark"
    UNDO = "undo", "undid a change"


class Change(models.Model):
    """Who decided what about an answer, and when."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="changes")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=10, choices=Action)
    before = models.JSONField()
    after = models.JSONField()
    added_key = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.teacher} {self.get_action_display()}"

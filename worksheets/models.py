import hashlib
import json
from collections.abc import Iterable
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from recognition.pages.layout import NAME, Layout
from recognition.reader.rules import LANGUAGES, Kind, Punctuation, Rules
from worksheets.paper.content import Content, Item

KINDS = {Kind.SPELLING: "Spelling", Kind.VOCABULARY: "Vocabulary", Kind.NUMBER: "Number", Kind.SENTENCE: "Sentence"}
PUNCTUATION = {
    Punctuation.IN_WORDS: "Only apostrophes and hyphens in words",
    Punctuation.COUNTS: "All of it",
    Punctuation.IGNORED: "None of it",
}


class Worksheet(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="worksheets")
    title = models.CharField(max_length=100)
    instructions = models.CharField(max_length=300, blank=True)
    passage = models.TextField(blank=True, default="")  # A dictation's text. Each of its words is a question.
    language = models.CharField(max_length=10, choices=LANGUAGES, default="en")
    case_counts = models.BooleanField("capital letters count", default=False)
    accents_count = models.BooleanField("accents and tones count", default=True)
    punctuation = models.CharField(
        "punctuation that counts",
        max_length=10,
        choices={level.value: label for level, label in PUNCTUATION.items()},
        default=Punctuation.IN_WORDS.value,
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("worksheet", args=[self.pk])

    def rules(self, kind: str, forgive_reversals: bool = False) -> Rules:
        punctuation = Punctuation(self.punctuation)
        return Rules(Kind(kind), self.language, self.case_counts, self.accents_count, punctuation, forgive_reversals)

    def counted_questions(self) -> "models.QuerySet[Question]":
        return self.questions.filter(left_out=False)

    @cached_property
    def personal(self) -> bool:
        """Whether its students have different questions."""
        return self.questions.filter(variant__gt=0).exists()

    def content(self, questions: Iterable["Question"]) -> Content:
        items = [
            Item(each.pk, each.number, Kind(each.kind), each.prompt, tuple(each.keys), each.points)
            for each in questions
        ]
        return Content(self.title, self.instructions, self.language, items)


class Question(models.Model):
    """Once printed, a question is left out rather than deleted: sheets that carry it are still in children's bags."""

    worksheet = models.ForeignKey(Worksheet, models.CASCADE, related_name="questions")
    # 0 unless students have different questions. Each variant is then numbered from 1, and a student is given one.
    variant = models.PositiveSmallIntegerField(default=0)
    number = models.PositiveSmallIntegerField()
    kind = models.CharField(
        max_length=10, choices={kind.value: label for kind, label in KINDS.items()}, default=Kind.SPELLING.value
    )
    prompt = models.CharField(max_length=300, blank=True)
    keys = models.JSONField("accepted answers")
    let_pass = models.JSONField(default=list)  # The keys that were accepted for everyone while marking.
    points = models.PositiveSmallIntegerField(default=1)
    left_out = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return " / ".join(self.keys)

    @property
    def own_keys(self) -> list[str]:
        """Those fit to teach. A misspelling that was let pass earns the mark, and no more."""
        return [self.keys[0], *(key for key in self.keys[1:] if key not in self.let_pass)]


class PrintedLayout(models.Model):
    """One page as it was printed. It never changes, so the paper still scans after the worksheet does."""

    worksheet = models.ForeignKey(Worksheet, models.CASCADE, related_name="layouts")
    number = models.PositiveSmallIntegerField()
    stored = models.JSONField()
    digest = models.CharField(max_length=64)
    # Only an unnamed sheet, for photocopying, has a token of its own.
    token = models.CharField(max_length=16, unique=True, null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worksheet", "number", "digest"], name="one_of_each_layout")]

    def __str__(self) -> str:
        return f"{self.worksheet}, page {self.number}"

    @classmethod
    def keep(cls, worksheet: Worksheet, number: int, layout: Layout) -> "PrintedLayout":
        stored = layout.as_dict()
        digest = hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()
        return cls.objects.get_or_create(
            worksheet=worksheet, number=number, digest=digest, defaults={"stored": stored}
        )[0]

    @property
    def layout(self) -> Layout:
        return Layout.from_dict(self.stored)

    @property
    def question_ids(self) -> set[int]:
        return {area.question for area in self.layout.answers} - {NAME}

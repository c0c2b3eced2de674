"""What the gate sets both models: the held-out students' answers, and synthetic misspellings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median
from typing import NamedTuple, Self

from django.db.models import Count, QuerySet
from Levenshtein import distance

from gradebook.marking.marks import rules_for
from gradebook.models import Answer, Assignment
from gradebook.practice import bank
from gradebook.retraining.comparison import Comparison, Paired
from gradebook.retraining.models import Crop, Example
from gradebook.retraining.samples import HELD_OUT, samples, usable_crops
from gradebook.retraining.serving import image_of
from recognition.evaluation.results import assess
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rules import comparable
from recognition.reader.runtime import Reader
from recognition.reader.verdict import Judgement, Verdict, judge, judge_text
from recognition.training.corpus import Sample
from recognition.training.synthetic import misspellings

MOST_VERIFIED, MOST_LATEST = 2_000, 1_000
MISSPELLINGS, OF_TAUGHT_WORDS, TAUGHT_WORDS = 600, 400, 100
SEED = 7_919  # Training draws from others.
EXAMPLES_EACH_WAY = 8


class Item(NamedTuple):
    answer: Answer
    crops: list[Crop]

    @property
    def label(self) -> str:
        return " ".join(crop.label for crop in self.crops).replace(CROSSED_OUT, "")

    def judged_by(self, reader: Reader) -> Judgement:
        reading = Reading.joined(reader.read([image_of(crop) for crop in self.crops]))
        return judge(reading, self.answer.question.keys, rules_for(self.answer))

    def letters(self, text: str) -> str:
        """Those that the worksheet counts, which are those that a teacher verified."""
        return comparable(text, replace(rules_for(self.answer), forgive_reversals=False)).replace(" ", "")

    def is_mismarked(self, verdict: Verdict) -> bool:
        deserved = judge_text(self.label, self.answer.question.keys, rules_for(self.answer)).verdict
        return verdict != Verdict.REVIEW and (verdict == Verdict.RIGHT) != (deserved == Verdict.RIGHT)


class Script(NamedTuple):
    """One model's results, item by item."""

    texts: list[str]
    edits: list[int]
    wrong_marks: list[bool]
    review: list[bool]
    corrected: list[bool]
    let_through: list[bool]


@dataclass(frozen=True)
class Exam:
    verified: list[Item]
    # Teachers mostly verify what the model in use sent them, so only these can tell how much goes to review.
    latest: list[Item]
    misspelt: list[Sample]

    @classmethod
    def set(cls) -> Self:
        labelled = _items(samples().filter(HELD_OUT), MOST_VERIFIED)
        verified = [item for item in labelled if all(crop.label and not crop.excluded for crop in item.crops)]
        misspelt = misspellings(list(bank.levels("en")), MISSPELLINGS, SEED)
        if taught := _taught_words():  # A model that has learnt this term's lists gives itself away on these first.
            misspelt += misspellings(taught, OF_TAUGHT_WORDS, SEED + 1)
        return cls(verified, _items(usable_crops().filter(HELD_OUT), MOST_LATEST), misspelt)

    def sit(self, reader: Reader) -> Script:
        items = {item.answer.pk: item for item in (*self.verified, *self.latest)}
        judged = {pk: item.judged_by(reader) for pk, item in items.items()}
        marked = [(item, judged[item.answer.pk]) for item in self.verified]
        misspelt = assess(reader, self.misspelt)
        return Script(
            texts=[found.text for _, found in marked],
            edits=[distance(item.letters(item.label), item.letters(found.text)) for item, found in marked],
            wrong_marks=[item.is_mismarked(found.verdict) for item, found in marked],
            review=[judged[item.answer.pk].verdict == Verdict.REVIEW for item in self.latest],
            corrected=[result.read_as_right for result in misspelt],
            let_through=[result.verdict == Verdict.RIGHT for result in misspelt],
        )

    def compare(self, before: Script, after: Script) -> Comparison:
        return Comparison(
            samples=sum(len(item.crops) for item in self.verified),
            students=len({item.answer.work.student.first_id or item.answer.work.student_id for item in self.verified}),
            letters=Paired.of(before.edits, after.edits, sum(len(item.letters(item.label)) for item in self.verified)),
            wrong_marks=Paired.of(before.wrong_marks, after.wrong_marks),
            review=Paired.of(before.review, after.review),
            corrected=Paired.of(before.corrected, after.corrected),
            let_through=Paired.of(before.let_through, after.let_through),
            answers_a_class=_answers_a_class(),
        )

    def examples(self, before: Script, after: Script) -> list[Example]:
        """Of one line each, the greatest changes first. They belong to no version yet."""
        gains = {at: before.edits[at] - after.edits[at] for at, item in enumerate(self.verified) if not item.crops[1:]}
        ranked = sorted(gains, key=lambda at: -abs(gains[at]))
        return [
            Example(crop=self.verified[at].crops[0], before=before.texts[at], after=after.texts[at], better=way > 0)
            for way in (1, -1)
            for at in islice((at for at in ranked if way * gains[at] > 0), EXAMPLES_EACH_WAY)
        ]


def _items(crops: QuerySet[Crop], most: int) -> list[Item]:
    ids = list(crops.order_by("-answer_id").values_list("answer", flat=True).distinct()[:most])
    answers = Answer.objects.filter(pk__in=ids).select_related("question", "work__student")
    answers = answers.prefetch_related("crops", "work__assignment__worksheet").order_by("pk")
    return [Item(answer, list(answer.crops.all())) for answer in answers]


def _taught_words() -> list[str]:
    labels: Iterable[str] = samples().exclude(HELD_OUT).order_by("-pk").values_list("label", flat=True)
    words = Counter(word for label in labels for word in label.lower().split() if word.isalpha() and len(word) > 3)
    return sorted(word for word, _ in words.most_common(TAUGHT_WORDS))


def _answers_a_class() -> int:
    latest = list(Assignment.objects.filter(works__handed_in=True).distinct().values_list("pk", flat=True)[:30])
    sizes = Answer.objects.filter(work__assignment__in=latest).values("work__assignment").annotate(size=Count("pk"))
    return round(median([each["size"] for each in sizes] or [0]))

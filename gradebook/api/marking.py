"""Answers, and teachers' corrections to them."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import teacher_of
from gradebook.api.bodies import LARGEST_ID, Id, own, read, valid
from gradebook.api.errors import Conflict
from gradebook.api.lists import Flag, IdFilter
from gradebook.api.views import JPEG, Records
from gradebook.marking import queue
from gradebook.marking.decisions import Result, decide, enter_mark, undo
from gradebook.marking.forms import DecisionForm
from gradebook.marking.handwriting import crop
from gradebook.marking.models import MAX_WRITTEN_LENGTH, Action
from gradebook.models import Answer, Assignment, Change, Work
from gradebook.roster.models import MAX_STUDENTS


class AnswerSerializer(serializers.ModelSerializer):
    number = serializers.IntegerField(source="question.number")
    left_out = serializers.BooleanField(source="question.left_out", help_text="Its question no longer counts.")
    text = serializers.CharField(help_text="`verified_text` where there is one, or else `read_text`.")
    other_readings = serializers.ListField(child=serializers.CharField())
    patterns = serializers.ListField(child=serializers.CharField(), help_text="The kinds of spelling error.")
    box = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Left, top, right and bottom, as shares of the page."
    )

    class Meta:
        model = Answer
        fields = [
            *("id", "version", "work", "question", "number", "left_out", "text", "outcome", "points"),
            *("read_text", "confidence", "other_readings", "verified_text", "ruling", "credit"),
            *("key", "letters", "patterns", "page", "box"),
        ]
        extra_kwargs = {
            "letters": {"help_text": "Null unless the letters are sure or confirmed."},
            "credit": {"help_text": "The share of the points that a teacher gave, whatever is written."},
        }


class AnswerFilter(filters.FilterSet):
    school_class = IdFilter("work__assignment__school_class")
    assignment = IdFilter("work__assignment")
    student = IdFilter("work__student")
    work = IdFilter()
    question = IdFilter()
    page = IdFilter()
    left_out = Flag("question__left_out")
    queue = filters.ChoiceFilter(
        choices=[
            ("marks", "Doubtful answers and spot checks"),
            ("letters", "Surely wrong, but the letters are unsure"),
        ],
        method="in_queue",
        label="What the review page shows for `assignment`",
    )

    class Meta:
        model = Answer
        fields = ["outcome"]

    def in_queue(self, answers: QuerySet[Answer], name: str, which: str) -> QuerySet[Answer]:
        if not (assignment := self.form.cleaned_data["assignment"]):
            raise ValidationError({"queue": "A queue is an assignment's, so name the assignment too."})
        return answers & queue.waiting(Assignment(pk=assignment), letters=which == "letters")


class Answers(Records[Answer]):
    """What the model read, what a teacher says is written, and the credit given are kept apart."""

    model = Answer
    serializer_class = AnswerSerializer
    filterset_class = AnswerFilter

    def with_details(self, records: QuerySet[Answer]) -> QuerySet[Answer]:
        return records.prefetch_related("question")

    @extend_schema(responses=JPEG)
    @action(detail=True, url_path="handwriting.jpg")
    def handwriting(self, request: Request, pk: int) -> HttpResponse:
        """Get the picture of what the child wrote."""
        if (jpeg := crop(self.get_object())) is None:
            raise NotFound("This answer has no picture: it was typed in, or its photo is no longer kept.")
        return HttpResponse(jpeg, content_type="image/jpeg")


class SaidSerializer(serializers.Serializer):
    verified_text = serializers.CharField(allow_null=True, default=None)
    ruling = serializers.CharField(default="")
    credit = serializers.FloatField(allow_null=True, default=None)


class CorrectionSerializer(serializers.ModelSerializer):
    teacher = serializers.CharField()
    before = SaidSerializer()
    after = SaidSerializer()

    class Meta:
        model = Change
        fields = ["id", "answer", "teacher", "at", "action", "before", "after", "added_key"]


class SeenSerializer(serializers.Serializer):
    id = Id()
    version = serializers.IntegerField(min_value=0, max_value=LARGEST_ID, help_text="As it was when you fetched it.")


class DecisionSerializer(serializers.Serializer):
    action = serializers.ChoiceField([choice for choice in Action.choices if choice[0] != Action.UNDO])
    text = serializers.CharField(required=False, max_length=MAX_WRITTEN_LENGTH, help_text="For text and accept-all.")
    points = serializers.FloatField(required=False, min_value=0, help_text="For points.")


class NewCorrectionSerializer(DecisionSerializer):
    answers = SeenSerializer(many=True, min_length=1, max_length=MAX_STUDENTS)  # type: ignore[call-arg]


class FirstMarkSerializer(DecisionSerializer):
    work = Id()
    question = Id()


class CorrectedSerializer(serializers.Serializer):
    corrections = CorrectionSerializer(many=True)
    answers = AnswerSerializer(many=True, help_text="As they now stand.")


class CorrectionFilter(filters.FilterSet):
    answer = IdFilter()
    work = IdFilter("answer__work")
    assignment = IdFilter("answer__work__assignment")


class Corrections(Records[Change]):
    """Every decision is kept, with who made it and when."""

    model = Change
    serializer_class = CorrectionSerializer
    filterset_class = CorrectionFilter

    def with_details(self, records: QuerySet[Change]) -> QuerySet[Change]:
        return records.select_related("teacher")

    @extend_schema(request=NewCorrectionSerializer, responses={201: CorrectedSerializer})
    def create(self, request: Request) -> Response:
        """Make one decision about one or more answers.

        If any of them has changed since you fetched it, none is corrected, and the reply is 409.
        """
        sent = read(NewCorrectionSerializer, request.data)
        seen = {each["id"]: each["version"] for each in sent["answers"]}
        own(request, Answer, "answers", list(seen))
        with transaction.atomic():
            return _all_or_none(decide(teacher_of(request), seen, valid(DecisionForm(sent)).decision()))

    @extend_schema(request=FirstMarkSerializer, responses={201: CorrectedSerializer})
    @action(["POST"], detail=False, url_path="first-mark")
    def first_mark(self, request: Request) -> Response:
        """Mark a question that has no answer yet, with no photo."""
        sent = read(FirstMarkSerializer, request.data)
        [work] = own(request, Work, "work", [sent["work"]])
        if (question := work.questions().filter(pk=sent["question"]).first()) is None:
            raise ValidationError({"question": "This is not one of the student's questions."})
        with transaction.atomic():
            return _all_or_none(enter_mark(teacher_of(request), work, question, valid(DecisionForm(sent)).decision()))

    @extend_schema(request=None, responses={201: CorrectedSerializer})
    @action(["POST"], detail=True)
    def undo(self, request: Request, pk: int) -> Response:
        """Undo a correction of your own that still stands."""
        change = self.get_object()
        if change.teacher != request.user:
            raise Conflict(f"Only {change.teacher} can undo this. Correct the answer instead.")
        return _all_or_none(undo(teacher_of(request), [change.pk]))


def _all_or_none(result: Result) -> Response:
    """Raising rolls the caller's transaction back."""
    if result.conflicts:
        raise Conflict(result.conflicts)
    answers = Answer.objects.filter(changes__in=result.changes).select_related("question").order_by("pk")
    return Response(CorrectedSerializer({"corrections": result.changes, "answers": answers}).data, 201)

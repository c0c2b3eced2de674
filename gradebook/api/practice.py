"""Rounds of practice sheets, and their retests."""

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import teacher_of
from gradebook.api.assignments import AssignmentSerializer, check_members
from gradebook.api.bodies import Id, own, posted, read, valid
from gradebook.api.errors import Conflict, as_conflict
from gradebook.api.lists import IdFilter
from gradebook.api.views import PDF, Records
from gradebook.assigning.giving import with_totals
from gradebook.models import Practice, SchoolClass
from gradebook.practice import bank
from gradebook.practice.attempts import LONGEST_WORD
from gradebook.practice.forms import PracticeForm, typed_words
from gradebook.practice.models import Mode
from gradebook.practice.plans import Reason
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import Group, change_words, discard, groups_of, make_practice, print_practice
from gradebook.responses import pdf
from gradebook.roster.models import MAX_STUDENTS
from recognition.reader.rules import LANGUAGES, tidy
from worksheets.forms import blaming
from worksheets.paper.practice_content import MOST_WORDS


class PracticeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Practice
        fields = ["id", "school_class", "date", "language", "mode", "retests"]


class NewPracticeSerializer(serializers.Serializer):
    school_class = Id()
    mode = serializers.ChoiceField(Mode.choices, default=Mode.STUDENT.value)
    language = serializers.ChoiceField(list(LANGUAGES), default="en")
    students = serializers.ListField(
        child=Id(), min_length=1, max_length=MAX_STUDENTS, required=False, help_text="The whole class, if left out."
    )
    pattern = serializers.CharField(required=False, max_length=60, help_text="One to teach, as the heatmap names it.")


class PracticeWordSerializer(serializers.Serializer):
    text = serializers.CharField()
    reason = serializers.ChoiceField(Reason.choices)


class PracticeSheetSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    students = serializers.SerializerMethodField()
    pattern = serializers.CharField(source="plan.pattern")
    words = PracticeWordSerializer(source="plan.words", many=True)

    def get_students(self, group: Group) -> list[int]:
        return [student.pk for student in group.students]


class WordsSerializer(serializers.Serializer):
    sheet = Id(help_text="Its number.")
    words = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_WORD), min_length=1, max_length=MOST_WORDS
    )


class RetestSerializer(serializers.Serializer):
    date = serializers.DateField(required=False, help_text="Today, if left out.")


class PracticeFilter(filters.FilterSet):
    school_class = IdFilter()


class Practices(Records[Practice]):
    """A round of practice has a sheet for each student, for each group, or for the whole class."""

    model = Practice
    serializer_class = PracticeSerializer
    filterset_class = PracticeFilter

    def with_details(self, records: QuerySet[Practice]) -> QuerySet[Practice]:
        return records.prefetch_related("retests")

    @extend_schema(request=NewPracticeSerializer, responses={201: PracticeSerializer})
    def create(self, request: Request) -> Response:
        """Make practice sheets from what students have got wrong."""
        sent = read(NewPracticeSerializer, request.data)
        [school_class] = own(request, SchoolClass, "school_class", [sent["school_class"]])
        check_members(request, school_class, sent.get("students", []))
        asked = valid(PracticeForm(school_class, posted(sent))).cleaned_data
        if asked["pattern"] != sent.get("pattern", ""):
            raise ValidationError({"pattern": f"Choose from: {', '.join(bank.families(asked['language']))}."})
        return self.show(make_practice(school_class, day=timezone.localdate(), **asked), 201)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a round that has no retest."""
        with as_conflict():
            discard(self.get_object())
        return Response(status=204)

    @extend_schema(responses=PracticeSheetSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def sheets(self, request: Request, pk: int) -> Response:
        """List the sheets, with their words."""
        return Response(PracticeSheetSerializer(groups_of(self.get_object()), many=True).data)

    @extend_schema(request=WordsSerializer, responses=PracticeSheetSerializer)
    @action(["POST"], detail=True)
    def words(self, request: Request, pk: int) -> Response:
        """Set one sheet's words."""
        practice, sent = self.get_object(), read(WordsSerializer, request.data)
        with blaming("words"):
            words = typed_words(list(map(tidy, sent["words"])), practice.language)
        change_words(practice, _group(practice, sent["sheet"]), words)
        return Response(PracticeSheetSerializer(_group(practice, sent["sheet"])).data)

    @extend_schema(responses=PDF)
    @action(detail=True, url_path="sheets.pdf")
    def printed(self, request: Request, pk: int) -> FileResponse:
        """Print the sheets."""
        practice = self.get_object()
        return pdf(print_practice(practice, _groups(practice)), f"{practice} - {practice.school_class}")

    @extend_schema(request=RetestSerializer, responses={200: AssignmentSerializer, 201: AssignmentSerializer})
    @action(["POST"], detail=True)
    def retest(self, request: Request, pk: int) -> Response:
        """Set a retest of each student's practice words.

        If one is already set for that day, the reply is that one, with 200.
        """
        practice, day = self.get_object(), read(RetestSerializer, request.data).get("date") or timezone.localdate()
        _groups(practice)
        that_day = with_totals(practice.retests.filter(date=day))
        if new := not that_day.exists():
            set_retest(practice, teacher_of(request), day)
        return Response(AssignmentSerializer(that_day.first()).data, 201 if new else 200)


def _groups(practice: Practice) -> list[Group]:
    if not (groups := groups_of(practice)):
        raise Conflict("Everyone whom these sheets were for has left the class.")
    return groups


def _group(practice: Practice, number: int) -> Group:
    for group in groups_of(practice):
        if group.number == number:
            return group
    raise ValidationError({"sheet": "There is no such sheet."})

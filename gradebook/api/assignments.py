"""A worksheet given to a class, what is printed for it, and each student's score."""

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
from gradebook.api.bodies import Id, own, posted, read, valid
from gradebook.api.errors import Conflict, as_conflict
from gradebook.api.lists import Flag, IdFilter
from gradebook.api.views import PDF, Records
from gradebook.api.worksheets import QuestionSerializer
from gradebook.assigning.editing import withdraw
from gradebook.assigning.forms import AssignForm
from gradebook.assigning.giving import print_class_sheets, print_sheets, print_unnamed_sheet, with_totals
from gradebook.feedback.forms import MAX_COMMENT_LENGTH, CommentForm
from gradebook.feedback.printing import print_slips
from gradebook.models import Assignment, SchoolClass, Student, Work
from gradebook.practice.retests import print_read_out
from gradebook.responses import pdf
from gradebook.roster.models import MAX_STUDENTS
from worksheets.models import Worksheet
from worksheets.paper.content import Paper


class AssignmentSerializer(serializers.ModelSerializer):
    title = serializers.CharField(source="worksheet.title", read_only=True)
    given = serializers.IntegerField(read_only=True, help_text="Students who have it and are not excused.")
    handed_in = serializers.IntegerField(read_only=True)
    to_check = serializers.IntegerField(read_only=True, help_text="Answers that wait for a teacher.")
    average = serializers.FloatField(read_only=True, allow_null=True, help_text="A percentage.")

    class Meta:
        model = Assignment
        fields = [
            *("id", "title", "worksheet", "school_class", "date", "released"),
            *("given", "handed_in", "to_check", "average"),
        ]
        read_only_fields = ["worksheet", "school_class", "date"]
        extra_kwargs = {"released": {"help_text": "Whether students can see their marks."}}
        validators: list[object] = []


class NewAssignmentSerializer(serializers.Serializer):
    worksheet = Id()
    school_class = Id()
    students = serializers.ListField(
        child=Id(), min_length=1, max_length=MAX_STUDENTS, required=False, help_text="The whole class, if left out."
    )
    date = serializers.DateField(required=False, help_text="Today, if left out.")


class PaperSerializer(serializers.Serializer):
    paper = serializers.ChoiceField(list(map(str, Paper)), required=False, help_text="The class's own, if left out.")


def _paper(request: Request, given: Assignment) -> Paper:
    return Paper(read(PaperSerializer, request.query_params).get("paper") or given.school_class.paper)


def check_members(request: Request, school_class: SchoolClass, ids: list[int]) -> None:
    students = own(request, Student, "students", ids)
    if others := [each for each in students if each.school_class_id != school_class.pk or each.has_left]:
        raise ValidationError({"students": [f"{each} is not in {school_class}." for each in others]})


class AssignmentFilter(filters.FilterSet):
    school_class = IdFilter()
    worksheet = IdFilter()
    released = Flag()
    since = filters.DateFilter("date", "gte")
    until = filters.DateFilter("date", "lte")


class Assignments(Records[Assignment]):
    model = Assignment
    serializer_class = AssignmentSerializer
    filterset_class = AssignmentFilter

    def with_details(self, records: QuerySet[Assignment]) -> QuerySet[Assignment]:
        return with_totals(records)

    @extend_schema(request=NewAssignmentSerializer, responses={201: AssignmentSerializer})
    def create(self, request: Request) -> Response:
        """Give a worksheet to a class, or to some of it.

        Giving it again on the same day only adds the students who did not have it.
        """
        sent = read(NewAssignmentSerializer, request.data)
        [worksheet] = own(request, Worksheet, "worksheet", [sent["worksheet"]])
        [school_class] = own(request, SchoolClass, "school_class", [sent["school_class"]])
        check_members(request, school_class, sent.get("students", []))
        if worksheet.personal:
            raise Conflict("Each student has their own words on this one. Set another retest instead.")
        if school_class.archived:
            raise Conflict(f"{school_class} is archived.")
        fields = {"classes": school_class.pk, "date": timezone.localdate()} | sent
        [given] = valid(AssignForm(teacher_of(request), posted(fields), posted({}))).give(worksheet)
        return self.show(given, 201)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Release the marks to students, or hide them again."""
        given, sent = self.get_object(), read(AssignmentSerializer, request.data, partial=True)
        Assignment.objects.filter(pk=given.pk).update(**sent)
        return self.show(given)

    def destroy(self, request: Request, pk: int) -> Response:
        """Take back an assignment that nobody has handed in."""
        with as_conflict():
            withdraw(self.get_object())
        return Response(status=204)

    @extend_schema(parameters=[PaperSerializer], responses=PDF)
    @action(detail=True, url_path="sheets.pdf")
    def sheets(self, request: Request, pk: int) -> FileResponse:
        """Print a named sheet for each student."""
        given = self.get_object()
        with as_conflict():
            return pdf(print_class_sheets(given, _paper(request, given)), f"{given} - {given.school_class}")

    @extend_schema(parameters=[PaperSerializer], responses=PDF)
    @action(detail=True, url_path="unnamed.pdf")
    def unnamed(self, request: Request, pk: int) -> FileResponse:
        """Print one sheet with no name, to photocopy."""
        given = self.get_object()
        if given.worksheet.personal:
            raise Conflict("Each student has their own words on this one, so it can't be photocopied.")
        return pdf(print_unnamed_sheet(given, _paper(request, given)), str(given))

    @extend_schema(responses=PDF)
    @action(detail=True, url_path="read-out.pdf")
    def read_out(self, request: Request, pk: int) -> FileResponse:
        """Print the words to read out, with a list for each student in a retest."""
        given = self.get_object()
        return pdf(print_read_out(given), f"{given} to read out")

    @extend_schema(responses=PDF)
    @action(detail=True, url_path="slips.pdf")
    def slips(self, request: Request, pk: int) -> FileResponse:
        """Print a feedback slip for each student."""
        given = self.get_object()
        with as_conflict():
            return pdf(print_slips(given), f"{given} - feedback")


class WorkSerializer(serializers.ModelSerializer):
    student_name = serializers.CharField(source="student", read_only=True)
    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH, allow_blank=True, help_text="To the student.")
    has_score = serializers.BooleanField(read_only=True, help_text="Handed in and not excused. If not, ignore points.")
    provisional = serializers.BooleanField(read_only=True, help_text="Some answers are to check, or missing.")

    class Meta:
        model = Work
        read_only_fields = ["assignment", "student", "variant", "handed_in", "points", "out_of", "to_check", "missing"]
        fields = ["id", "student_name", *read_only_fields, "has_score", "provisional", "excused", "comment"]
        validators: list[object] = []


class WorkFilter(filters.FilterSet):
    assignment = IdFilter()
    student = IdFilter()
    school_class = IdFilter("assignment__school_class")
    handed_in = Flag()
    excused = Flag()


class Works(Records[Work]):
    """A work is one student's part in an assignment, with its score."""

    model = Work
    serializer_class = WorkSerializer
    filterset_class = WorkFilter

    def with_details(self, records: QuerySet[Work]) -> QuerySet[Work]:
        return records.select_related("student")

    def partial_update(self, request: Request, pk: int) -> Response:
        """Excuse a student, or write them a comment."""
        work, sent = self.get_object(), read(WorkSerializer, request.data, partial=True)
        if "comment" in sent:
            sent |= valid(CommentForm(sent)).cleaned_data
        Work.objects.filter(pk=work.pk).update(**sent)
        return self.show(work)

    @extend_schema(responses=QuestionSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def questions(self, request: Request, pk: int) -> Response:
        """List this student's questions, which in a retest are their own."""
        return Response(QuestionSerializer(self.get_object().questions(), many=True).data)

    @extend_schema(parameters=[PaperSerializer], responses=PDF)
    @action(detail=True, url_path="sheets.pdf")
    def sheets(self, request: Request, pk: int) -> FileResponse:
        """Print this student's sheets."""
        work = self.get_object()
        return pdf(print_sheets(work.assignment, [work], _paper(request, work.assignment)), str(work.assignment))

"""Rosters in, marks out."""

from django.db import transaction
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import find, teacher_of
from gradebook.api.bodies import Parser, read
from gradebook.api.errors import as_conflict
from gradebook.exchange.exports import XLSX_TYPE, Shape, export_assignment, export_class
from gradebook.exchange.importing import apply
from gradebook.exchange.matching import plan
from gradebook.exchange.rosters import one_class, read_roster
from gradebook.models import Assignment, SchoolClass
from worksheets.limits import MAX_FILE_BYTES

SPREADSHEET = {(200, kind): OpenApiTypes.BINARY for kind in ("text/csv", XLSX_TYPE)}


class RosterTextSerializer(serializers.Serializer):
    text = serializers.CharField(
        required=False, trim_whitespace=False, max_length=MAX_FILE_BYTES, help_text="Names, or a pasted table."
    )
    group = serializers.CharField(required=False, max_length=200, help_text="Which of a file's classes, or * for all.")
    dry_run = serializers.BooleanField(default=False, help_text="Say what would change, and change nothing.")
    absent_have_left = serializers.BooleanField(default=False, help_text="Whoever is not listed has left the class.")


class RosterFileSerializer(RosterTextSerializer):
    file = serializers.FileField(required=False, help_text="CSV, Excel, or a OneRoster ZIP.")


class RosterRowSerializer(serializers.Serializer):
    name = serializers.CharField(source="listed.name")
    student = serializers.IntegerField(source="student.pk", allow_null=True, help_text="Whom it matched, if anyone.")
    note = serializers.CharField()
    sure = serializers.BooleanField(help_text="A row that is not sure is skipped, for a teacher to settle.")


class ImportedSerializer(serializers.Serializer):
    rows = RosterRowSerializer(many=True)
    absent = serializers.ListField(child=serializers.IntegerField(), help_text="In the class, but not listed.")
    added = serializers.ListField(child=serializers.IntegerField())
    updated = serializers.ListField(child=serializers.IntegerField())
    left = serializers.ListField(child=serializers.IntegerField())


@extend_schema(
    request={"application/json": RosterTextSerializer, "multipart/form-data": RosterFileSerializer},
    responses=ImportedSerializer,
)
@api_view(["POST"])
@parser_classes([Parser, MultiPartParser])
def import_roster(request: Request, pk: int) -> Response:
    """Import a roster.

    Importing again updates, and does not duplicate.
    """
    school_class, sent = find(request, SchoolClass, pk), read(RosterFileSerializer, request.data)
    listed = one_class(read_roster(sent.get("file"), sent.get("text", "")), sent.get("group", ""))
    with transaction.atomic():
        # Two copies of one roster, sent at once, would otherwise both find that everyone is new.
        school_class.lock()
        planned = plan(listed, school_class.students.all())
        students = {"absent": planned.absent, "added": [], "updated": [], "left": []}
        if not sent["dry_run"]:
            sure, leaving = [each for each in planned.changes if each.sure], planned.absent * sent["absent_have_left"]
            students |= apply(teacher_of(request), school_class, sure, leaving)._asdict()
    ids = {name: [student.pk for student in some] for name, some in students.items()}
    return Response(ImportedSerializer({"rows": planned.changes, **ids}).data)


class ShapeSerializer(serializers.Serializer):
    shape = serializers.ChoiceField(Shape.choices, default=Shape.CSV.value)


class DatedShapeSerializer(ShapeSerializer):
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


@extend_schema(parameters=[ShapeSerializer], responses=SPREADSHEET)
@api_view()
def assignment_marks(request: Request, pk: int) -> FileResponse:
    """Export one assignment's marks."""
    assignment, asked = find(request, Assignment, pk), read(ShapeSerializer, request.query_params)
    with as_conflict():
        return export_assignment(teacher_of(request), assignment, Shape(asked["shape"])).response()


@extend_schema(parameters=[DatedShapeSerializer], responses=SPREADSHEET)
@api_view()
def class_marks(request: Request, pk: int) -> FileResponse:
    """Export a class's marks."""
    school_class, asked = find(request, SchoolClass, pk), read(DatedShapeSerializer, request.query_params)
    shape, since, until = Shape(asked["shape"]), asked.get("since"), asked.get("until")
    with as_conflict():
        return export_class(teacher_of(request), school_class, shape, since, until).response()

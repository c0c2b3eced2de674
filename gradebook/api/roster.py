"""Classes and their students."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import find_managed, managed, teacher_of
from gradebook.api.bodies import Id, amended, own, read, valid
from gradebook.api.errors import Conflict, as_conflict
from gradebook.api.lists import Flag, IdFilter
from gradebook.api.views import Records
from gradebook.exchange.importing import apply
from gradebook.exchange.matching import Change
from gradebook.models import SchoolClass, Student
from gradebook.privacy.deleting import delete_class, delete_student, records_of
from gradebook.privacy.exporting import export_student
from gradebook.roster.editing import is_unused, save_class, save_student
from gradebook.roster.forms import ClassForm, StudentForm
from gradebook.roster.moving import move_student, set_archived
from gradebook.roster.names import Listed


class EraseSerializer(serializers.Serializer):
    erase = serializers.BooleanField(default=False, help_text="Delete work that was handed in too, for good.")


def _check_erasing(request: Request, doomed: list[SchoolClass] | list[Student]) -> None:
    """Stands in for the page that asks whether the teacher is sure."""
    if not read(EraseSerializer, request.query_params)["erase"] and not all(map(is_unused, doomed)):
        raise Conflict(f"{doomed[0]} has handed in work. To delete that too, for good, add ?erase=true.")


class ClassSerializer(serializers.ModelSerializer):
    teachers = serializers.StringRelatedField(many=True, read_only=True)  # type: ignore[var-annotated]

    class Meta:
        model = SchoolClass
        fields = ["id", *ClassForm.Meta.fields, "teachers", "archived"]
        read_only_fields = ["archived"]


class ArchivedSerializer(serializers.Serializer):
    archived = serializers.BooleanField()


class ClassFilter(filters.FilterSet):
    archived = Flag(method="by_archived")

    def by_archived(self, classes: QuerySet[SchoolClass], name: str, wanted: bool) -> QuerySet[SchoolClass]:
        return classes.filter(archived__isnull=not wanted)


class Classes(Records[SchoolClass]):
    model = SchoolClass
    serializer_class = ClassSerializer
    filterset_class = ClassFilter

    def with_details(self, records: QuerySet[SchoolClass]) -> QuerySet[SchoolClass]:
        return records.prefetch_related("teachers")

    def create(self, request: Request) -> Response:
        """Make an empty class."""
        form = valid(ClassForm(amended(ClassForm, SchoolClass(), read(ClassSerializer, request.data))))
        with transaction.atomic():
            school_class = form.save()
            school_class.teachers.add(teacher_of(request))
        return self.show(school_class, 201)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a class's settings.

        Another variety of English finds the spelling patterns in its work again.
        """
        school_class, sent = self.get_object(), read(ClassSerializer, request.data, partial=True)
        return self.show(save_class(valid(ClassForm(amended(ClassForm, school_class, sent), instance=school_class))))

    @extend_schema(parameters=[EraseSerializer])
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a class, with its students and their files."""
        school_class = find_managed(request, SchoolClass, pk)
        _check_erasing(request, [school_class])
        with as_conflict():
            delete_class(teacher_of(request), school_class)
        return Response(status=204)

    @extend_schema(request=ArchivedSerializer)
    @action(["POST"], detail=True)
    def archive(self, request: Request, pk: int) -> Response:
        """Put a class away at the end of its year, or bring it back."""
        school_class = find_managed(request, SchoolClass, pk)
        set_archived(teacher_of(request), school_class, read(ArchivedSerializer, request.data)["archived"])
        return Response(ClassSerializer(school_class).data)


class StudentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Student
        fields = ["id", "school_class", "namesake", *StudentForm.Meta.fields]
        read_only_fields = ["school_class", "namesake"]
        extra_kwargs = {"namesake": {"help_text": "2 for the second student in the class with this name."}}


class DestinationSerializer(serializers.Serializer):
    school_class = Id()


class NewStudentSerializer(DestinationSerializer, StudentSerializer):
    class Meta:
        model = Student
        fields = ["school_class", "name", "school_id", "email"]


class StudentFilter(filters.FilterSet):
    school_class = IdFilter()
    has_left = Flag()
    name = filters.CharFilter(lookup_expr="icontains", max_length=100, help_text="Part of the name.")
    school_id = filters.CharFilter(max_length=100)


class Students(Records[Student]):
    model = Student
    serializer_class = StudentSerializer
    filterset_class = StudentFilter

    @extend_schema(request=NewStudentSerializer, responses={201: StudentSerializer})
    def create(self, request: Request) -> Response:
        """Add one student.

        This always makes a new student, even if the class has one of that name. To update, import a roster.
        """
        sent = read(NewStudentSerializer, request.data)
        [school_class] = own(request, SchoolClass, "school_class", [sent["school_class"]])
        new = Student(school_class=school_class)
        valid(StudentForm(amended(StudentForm, new, sent), instance=new))
        with as_conflict():
            done = apply(teacher_of(request), school_class, [Change(Listed(new.name, new.school_id, new.email))])
        return self.show(done.added[0], 201)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a student's details.

        Forgiving reversals marks their work again.
        """
        student, sent = self.get_object(), read(StudentSerializer, request.data, partial=True)
        return self.show(save_student(valid(StudentForm(amended(StudentForm, student, sent), instance=student))))

    @extend_schema(parameters=[EraseSerializer])
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a student, with their files, from every class of yours that they have been in."""
        student = find_managed(request, Student, pk)
        _check_erasing(request, list(records_of(teacher_of(request), student)))
        with as_conflict():
            delete_student(teacher_of(request), student)
        return Response(status=204)

    @extend_schema(request=DestinationSerializer, responses={201: StudentSerializer})
    @action(["POST"], detail=True)
    def move(self, request: Request, pk: int) -> Response:
        """Move a student to another class.

        The reply is their record there, which has its own id. The old record keeps its work, and has left.
        """
        student, sent = find_managed(request, Student, pk), read(DestinationSerializer, request.data)
        [to] = own(request, SchoolClass, "school_class", [sent["school_class"]], managed)
        with as_conflict():
            return Response(StudentSerializer(move_student(teacher_of(request), student, to)).data, 201)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="export.zip")
    def export(self, request: Request, pk: int) -> FileResponse:
        """Export everything that is stored about a student."""
        archive = export_student(teacher_of(request), find_managed(request, Student, pk))
        return FileResponse(archive, as_attachment=True, filename=f"student-{pk}.zip", content_type="application/zip")

"""Models of handwriting, and the runs that make them. They are the whole school's, so only admins come here."""

from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import FileResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import teacher_of
from gradebook.api.bodies import LARGEST_ID, read
from gradebook.api.errors import as_conflict
from gradebook.api.views import Records
from gradebook.retraining import runs, versions
from gradebook.retraining.comparison import Comparison
from gradebook.retraining.models import Run, Version

M = TypeVar("M", bound=Model)


class AdminRecords(Records[M]):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not teacher_of(request).is_superuser:
            raise PermissionDenied

    def reachable(self) -> QuerySet[M]:
        return self.model._default_manager.all()


class ModelSerializer(serializers.ModelSerializer):
    settings = serializers.DictField()
    figures = serializers.DictField(help_text="What the gate measured, for this model and the one then in use.")
    faults = serializers.SerializerMethodField(help_text="Why the gate refused it.")

    class Meta:
        model = Version
        fields = [
            *("id", "model_id", "origin", "created", "parent", "parent_model_id", "sample_count", "settings"),
            *("gate", "compared_with", "faults", "figures"),
        ]

    def get_faults(self, version: Version) -> list[str]:
        return Comparison.from_dict(version.figures).faults


class ChosenSerializer(serializers.Serializer):
    model = serializers.IntegerField(
        allow_null=True, min_value=1, max_value=LARGEST_ID, help_text="Null is the one that comes with Penmark."
    )


class InUseSerializer(ChosenSerializer):
    model_id = serializers.CharField()


class ModelFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A safetensors file that Penmark wrote.")


class RunSerializer(serializers.ModelSerializer):
    model = serializers.IntegerField(source="version_id", allow_null=True, help_text="What came of it.")
    curve = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()), help_text="Pairs of seconds trained and loss."
    )

    class Meta:
        model = Run
        fields = ["id", "kind", "state", "problem", "created", "finished", "seconds", "seconds_left", "curve", "model"]


class NewRunSerializer(serializers.Serializer):
    seconds = serializers.IntegerField(min_value=1, max_value=runs.MOST_SECONDS, default=runs.USUAL_SECONDS)
    afresh = serializers.BooleanField(default=False, help_text="Start from the model that comes with Penmark.")


def _in_use() -> Response:
    version = versions.in_use()
    return Response({"model": version and version.pk, "model_id": versions.id_of(version)})


class Models(AdminRecords[Version]):
    """The models that this school has trained or imported. For admins."""

    model = Version
    serializer_class = ModelSerializer

    @extend_schema(responses=InUseSerializer)
    @action(detail=False, url_path="in-use")
    def in_use(self, request: Request) -> Response:
        """See which model reads new pages."""
        return _in_use()

    @extend_schema(request=ChosenSerializer, responses=InUseSerializer)
    @action(["POST"], detail=False)
    def promote(self, request: Request) -> Response:
        """Put a model that has passed the gate into use.

        No existing mark changes.
        """
        chosen = read(ChosenSerializer, request.data)["model"]
        version = self.reachable().filter(pk=chosen).first()
        if chosen and not version:
            raise ValidationError({"model": "There is no such model."})
        with as_conflict():
            versions.promote(teacher_of(request), version)
        return _in_use()

    @extend_schema(request=None, responses=InUseSerializer)
    @action(["POST"], detail=False, url_path="roll-back")
    def roll_back(self, request: Request) -> Response:
        """Undo the latest promotion."""
        with as_conflict():
            versions.roll_back(teacher_of(request))
        return _in_use()

    @extend_schema(request=ModelFileSerializer, responses={202: RunSerializer})
    @action(["POST"], detail=False, url_path="import", url_name="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """Import a model.

        A run opens it and puts it through the gate. A bad file fails that run, which then says why.
        """
        file = read(ModelFileSerializer, request.data)["file"]
        with as_conflict():
            return Response(RunSerializer(runs.import_model(teacher_of(request), file)).data, 202)

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(["POST"], detail=True, url_path="check")
    def check_again(self, request: Request, pk: int) -> Response:
        """Put a model through the gate again, against the one now in use."""
        with as_conflict():
            return Response(RunSerializer(runs.check_again(teacher_of(request), self.get_object())).data, 202)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="weights.safetensors")
    def weights(self, request: Request, pk: int) -> FileResponse:
        """Export a model."""
        with as_conflict():
            file, name = versions.export_model(teacher_of(request), self.get_object())
        return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")


class RunFilter(filters.FilterSet):
    class Meta:
        model = Run
        fields = ["kind", "state"]


class Runs(AdminRecords[Run]):
    """Training, importing or testing a model. For admins."""

    model = Run
    serializer_class = RunSerializer
    filterset_class = RunFilter

    @extend_schema(request=NewRunSerializer, responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Train on verified corrections.

        With too few of them, the reply is 409, and says how many more are needed.
        """
        sent = read(NewRunSerializer, request.data)
        with as_conflict():
            return self.show(runs.start_run(teacher_of(request), sent["seconds"], sent["afresh"]), 202)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel a run."""
        run = self.get_object()
        with as_conflict():
            runs.cancel(teacher_of(request), run)
        return self.show(run)

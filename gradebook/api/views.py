"""What the API's views have in common."""

from typing import ClassVar, NoReturn, TypeVar

from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from django_filters.rest_framework import FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from gradebook.access import teacher_of, visible
from gradebook.api.bodies import check_names
from gradebook.api.lists import PlaceSerializer

M = TypeVar("M", bound=Model)

PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}
JPEG = {(200, "image/jpeg"): OpenApiTypes.BINARY}


class Records(ReadOnlyModelViewSet[M]):
    # Lists and fetches the records that a teacher may see. A docstring here would describe every operation.

    model: type[M]
    filterset_class: ClassVar[type[FilterSet] | None] = None
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[M]:
        if getattr(self, "swagger_fake_view", False):
            return self.model._default_manager.none()
        return self.with_details(self.reachable())

    def reachable(self) -> QuerySet[M]:
        return visible(self.model, teacher_of(self.request))

    def with_details(self, records: QuerySet[M]) -> QuerySet[M]:
        """Fetches whatever the serializer shows, so that a list costs the same few queries however long it is."""
        return records

    def filter_queryset(self, queryset: QuerySet[M]) -> QuerySet[M]:  # type: ignore[override]
        filters = self.filterset_class.base_filters if self.filterset_class else []
        check_names(self.request.query_params, [*filters, *PlaceSerializer().fields])
        return super().filter_queryset(queryset)

    def get_object(self) -> M:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["pk"])

    def show(self, record: M, status: int = 200) -> Response:
        """The record as it now stands."""
        fresh = get_object_or_404(self.get_queryset(), pk=record.pk)
        return Response(self.get_serializer(fresh).data, status)


class TeacherSerializer(serializers.Serializer):
    username = serializers.CharField()
    admin = serializers.BooleanField(source="is_superuser")


@extend_schema(summary="Whose token this is", responses=TeacherSerializer)
@api_view()
def me(request: Request) -> Response:
    return Response(TeacherSerializer(request.user).data)


@api_view(["GET", "POST", "PUT", "PATCH", "DELETE"])
@schema(None)
def nowhere(request: Request, rest: str) -> NoReturn:
    raise NotFound("The API has no such address." + " Leave out the last slash." * rest.endswith("/"))

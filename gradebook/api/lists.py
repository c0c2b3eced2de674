"""Paging and filtering."""

from typing import TypeVar

from django import forms
from django.db.models import Model, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from gradebook.api.bodies import LARGEST_ID

M = TypeVar("M", bound=Model)

USUAL_PAGE, LONGEST_PAGE = 100, 1000


class PlaceSerializer(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, max_value=LARGEST_ID, default=0, help_text="Only greater ids.")
    limit = serializers.IntegerField(
        min_value=1, max_value=LONGEST_PAGE, default=USUAL_PAGE, help_text="The most records on a page."
    )


class ById(BasePagination):
    """Numbered pages would skip records while a program works through a list that shrinks, as a review queue does."""

    next: str | None = None

    def paginate_queryset(self, queryset: QuerySet[M], request: Request, view: object = None) -> list[M]:  # type: ignore[override]
        place = PlaceSerializer(data=request.query_params)
        place.is_valid(raise_exception=True)
        after, limit = place.validated_data["after"], place.validated_data["limit"]
        records = list(queryset.filter(pk__gt=after).order_by("pk")[: limit + 1])
        if len(records) > limit:
            self.next = replace_query_param(request.build_absolute_uri(), "after", records[limit - 1].pk)
        return records[:limit]

    def get_paginated_response(self, data: object) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, object]) -> dict[str, object]:
        following = {"type": "string", "nullable": True, "description": "The next page's address."}
        return {"type": "object", "properties": {"next": following, "results": schema}}

    def get_schema_operation_parameters(self, view: object) -> list[dict[str, object]]:
        return [
            {
                "name": name,
                "in": "query",
                "description": field.help_text,
                "schema": {
                    "type": "integer",
                    "minimum": field.min_value,
                    "maximum": field.max_value,
                    "default": field.default,
                },
            }
            for name, field in PlaceSerializer().fields.items()
            if isinstance(field, serializers.IntegerField)
        ]


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": LARGEST_ID})
class IdFilter(filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None) -> None:
        super().__init__(field_name, min_value=1, max_value=LARGEST_ID)


@extend_schema_field(bool)
class Flag(filters.TypedChoiceFilter):
    """A BooleanFilter ignores a value that it does not understand, and so matches everything."""

    def __init__(self, field_name: str | None = None, lookup_expr: str = "exact", method: str | None = None) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(field_name, lookup_expr, method=method, choices=choices, coerce="true".__eq__)

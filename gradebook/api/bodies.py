"""Reading a request. Serializers check only its shape: the rules are in the forms that the pages use."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import IO, TypeVar

from django import forms
from django.contrib.auth.models import User
from django.db import models
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.utils import json

from gradebook.access import teacher_of, visible

F = TypeVar("F", bound=forms.BaseForm)
M = TypeVar("M", bound=models.Model)

LARGEST_ID = 2**63 - 1
JSON_TYPES: dict[type[serializers.Field], tuple[str, tuple[type, ...]]] = {
    serializers.BooleanField: ("true or false", (bool,)),
    serializers.IntegerField: ("a whole number", (int,)),
    serializers.FloatField: ("a number", (int, float)),
    serializers.ListField: ("a list", (list,)),
    serializers.ListSerializer: ("a list", (list,)),
    serializers.Serializer: ("an object", (dict,)),
    serializers.Field: ("a string", (str,)),
}


class Parser(JSONParser):
    """Takes the byte-order marks and UTF-16 that Windows tools write."""

    def parse(self, stream: IO[bytes], media_type: object = None, parser_context: object = None) -> dict[str, object]:
        try:
            body = json.loads(stream.read())
        except ValueError as error:
            raise ParseError(f"The body can't be read as JSON: {str(error).split(';')[0]}") from error
        except RecursionError as error:
            raise ParseError("The body is nested too deeply.") from error
        if not isinstance(body, dict):
            raise ParseError("The body must be a JSON object.")
        return body


class Id(serializers.IntegerField):
    def __init__(self, required: bool = True, help_text: str | None = None) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, required=required, help_text=help_text)


def read(shape: type[serializers.Serializer], sent: object, partial: bool = False) -> dict:
    """`sent` is a JSON object, or the text of a query string or a form."""
    serializer = shape(data=sent, partial=partial)
    if isinstance(sent, QueryDict):
        lists = [name for name, field in serializer.fields.items() if isinstance(field, serializers.ListField)]
        check_names(sent, list(serializer.fields), lists)
    elif misfits := _misfits(serializer, sent):
        raise ValidationError(misfits)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def check_names(sent: QueryDict, known: Collection[str], lists: Collection[str] = ()) -> None:
    """A filter that is misspelt, or filled from an unset variable, would otherwise match everything."""
    for name, values in sent.lists():
        if name not in known:
            raise ValidationError({name: _choose_from(known)})
        if "" in values:
            raise ValidationError({name: "This is empty. Give it a value, or leave it out."})
        if len(values) > 1 and name not in lists:
            raise ValidationError({name: "Give this only once."})


def _choose_from(known: Iterable[str]) -> str:
    return f"This can't be given here. Choose from: {', '.join(known)}."


def _misfits(field: serializers.Field, value: object) -> dict | str:
    """Left to itself, a serializer drops fields that it does not know and takes 1, "1" and true for each other."""
    name, types = next(kind for base, kind in JSON_TYPES.items() if isinstance(field, base))
    if type(value) not in types:
        return "" if value is None and field.allow_null else f"This must be {name}."
    found: dict[str, dict | str] = {}
    if isinstance(field, serializers.Serializer) and isinstance(value, dict):
        known = {name: each for name, each in field.fields.items() if not each.read_only}
        unknown = _choose_from(known)
        found = {name: _misfits(known[name], each) if name in known else unknown for name, each in value.items()}
    elif isinstance(field, serializers.ListField | serializers.ListSerializer) and isinstance(value, list):
        assert field.child
        if len(value) > (most := field.max_length):  # type: ignore[union-attr, operator]
            return f"This holds at most {most} items."  # Before any time goes on them.
        found = {str(at): _misfits(field.child, each) for at, each in enumerate(value)}
    return {name: misfit for name, misfit in found.items() if misfit}


def valid(form: F) -> F:
    if not form.is_valid():
        raise ValidationError(errors_of(form))
    return form


def errors_of(form: forms.BaseForm) -> dict[str, list[str]]:
    return {field: list(map(str, errors)) for field, errors in form.errors.items()}


def amended(form: type[forms.ModelForm], record: models.Model, changes: Mapping[str, object]) -> dict[str, object]:
    """What a page would post: the record as it stands, but for the changes."""
    return forms.model_to_dict(record, list(form.base_fields)) | dict(changes)


def posted(fields: Mapping[str, object]) -> QueryDict:
    """For a form that reads its data as a browser sends it."""
    data = QueryDict(mutable=True)
    for name, value in fields.items():
        data.setlist(name, [str(each) for each in (value if isinstance(value, list) else [value])])
    return data


def own(
    request: Request,
    model: type[M],
    field: str,
    ids: list[int],
    reach: Callable[[type[M], User], models.QuerySet[M]] = visible,
) -> list[M]:
    """The records that a body names. Another teacher's is refused in the same words as one that does not exist."""
    found = reach(model, teacher_of(request)).in_bulk(ids)
    if strangers := [id for id in ids if id not in found]:
        raise ValidationError(
            {field: [f"You have no {model._meta.verbose_name} with the id {id}." for id in strangers]}
        )
    return [found[id] for id in ids]

"""Every failure in one shape: a word for programs, and a sentence for each cause."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from django.conf import settings
from django.core import exceptions as django
from django.http import Http404
from django.utils.log import log_response
from django.utils.text import Truncator
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from gradebook.operating.trouble import trouble_behind

MOST_PROBLEMS, LONGEST_MESSAGE = 100, 400
ERRORS = {
    400: ("invalid", "Something in the request is wrong."),
    401: ("unauthenticated", "The token is missing, mistyped or revoked."),
    403: ("forbidden", "Only an admin may do this."),
    404: ("not-found", "There is no such record, or it is another teacher's."),
    405: ("wrong-method", "This address does not take that method."),
    409: ("conflict", "The request is sound, but the records as they stand do not allow it."),
    413: ("too-large", "The body is past a limit."),
    415: ("wrong-content-type", "The body is not of a type that this address takes."),
    429: ("throttled", "Too many requests. Retry-After gives the seconds to wait."),
    500: ("server-error", "Something went wrong in Penmark. Its log has the details."),
    503: ("unavailable", "The database or the store of photos is not answering."),
    507: ("disk-full", "The disk is full."),
}


class ProblemSerializer(serializers.Serializer):
    field = serializers.CharField(allow_null=True, help_text="A path into the request, such as questions.0.keys.")
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer):
    error = serializers.ChoiceField([word for word, _ in ERRORS.values()])
    problems = ProblemSerializer(many=True)


class Conflict(exceptions.APIException):
    status_code = 409


@contextmanager
def as_conflict() -> Iterator[None]:
    """For a refusal that is about the records, not about what was sent."""
    try:
        yield
    except django.ValidationError as error:
        raise Conflict(error.messages) from error


def answer(error: Exception, context: Mapping[str, object]) -> Response:
    status, detail = _cause(error)
    problems = [
        {"field": _shown(field) or None, "message": _shown(message)}
        for field, message in islice(_flattened(detail), MOST_PROBLEMS)
    ]
    response = Response({"error": ERRORS[status][0], "problems": problems}, status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, exceptions.Throttled):
        response["Retry-After"] = str(error.wait)  # type: ignore[attr-defined]
    elif status >= 500:
        log_response("The API failed in %s", type(context["view"]).__name__, response=response, exception=error)
    return response


def _cause(error: Exception) -> tuple[int, object]:
    match error:
        case django.ValidationError():
            return 400, serializers.as_serializer_error(error)
        case exceptions.NotAuthenticated():
            return 401, "Send a token, as the header “Authorization: Bearer TOKEN”."
        case exceptions.UnsupportedMediaType():
            return 415, f"{error.detail} Send application/json, or multipart/form-data where there are files."
        case exceptions.APIException():
            return error.status_code, error.detail
        case Http404():
            return 404, ERRORS[404][1]
        case django.PermissionDenied():
            return 403, ERRORS[403][1]
        case django.RequestDataTooBig():
            return 413, f"Apart from its files, a body holds at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        case django.TooManyFilesSent():
            return 413, f"A request holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files."
        case django.TooManyFieldsSent():
            return 413, f"A request holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
    return trouble_behind(error) or (500, ERRORS[500][1])


def _flattened(detail: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flattened(inner, path if name == django.NON_FIELD_ERRORS else (*path, str(name)))
    elif isinstance(detail, list):
        for at, inner in enumerate(detail):
            yield from _flattened(inner, (*path, str(at)) if isinstance(inner, dict) else path)
    else:
        yield ".".join(path), str(detail)


def _shown(text: str) -> str:
    """A message may quote the request, which can be long, or hold what UTF-8 cannot."""
    return Truncator(text[: LONGEST_MESSAGE + 1]).chars(LONGEST_MESSAGE).encode(errors="backslashreplace").decode()

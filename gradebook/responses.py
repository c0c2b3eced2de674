import io
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and is shown at the top of the next page."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


def pdf(data: bytes, title: str) -> FileResponse:
    return FileResponse(io.BytesIO(data), filename=f"{title.replace('/', '-')}.pdf", content_type="application/pdf")

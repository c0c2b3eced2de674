"""An answer's handwriting, cut from the flattened picture that a worker made of its page."""

import io
from functools import lru_cache

from django.core.files.storage import default_storage
from django.http import Http404, HttpResponse
from PIL import Image

from gradebook.marking.models import Answer


@lru_cache(maxsize=4)  # A student's twenty answers are asked for together. A stored name is never reused.
def _picture(name: str) -> Image.Image:
    with default_storage.open(name) as file:
        picture = Image.open(file, formats=["JPEG"])
        picture.load()
    return picture


def crop(answer: Answer) -> bytes | None:
    """A JPEG, unless the mark was entered with no photo, or the photo is no longer kept."""
    if answer.page is None or answer.box is None or not answer.page.picture:
        return None
    picture = _picture(answer.page.picture.name)
    left, top, right, bottom = (round(edge * side) for edge, side in zip(answer.box, picture.size * 2, strict=True))
    jpeg = io.BytesIO()
    picture.crop((left, top, right, bottom)).save(jpeg, "JPEG", quality=88)
    return jpeg.getvalue()


def crop_response(answer: Answer) -> HttpResponse:
    if (jpeg := crop(answer)) is None:
        raise Http404
    return HttpResponse(jpeg, content_type="image/jpeg")

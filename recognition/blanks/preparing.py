"""Makes an uploaded blank flat, upright and of the size that copies are compared at."""

import cv2
import numpy as np

from recognition.blanks.printed import LONGER_SIDE
from recognition.books.levelling import level_page
from recognition.pages.files import Photo, UnreadableFile
from recognition.pages.flat import WHITE

LEAST_SIDE = 700
TOO_SMALL = "This picture is too small to show the print clearly. Upload the PDF, or the original photo."
ODD_SHAPE = "This is too long and thin to be a worksheet. Upload one whole page at a time."


def flatten_blank(photo: Photo, turns: int = 0) -> np.ndarray:
    """RGB, turned clockwise by so many quarters."""
    if max(photo.shape) < LEAST_SIDE:
        raise UnreadableFile(TOO_SMALL)
    if max(photo.shape) > 3 * min(photo.shape[:2]):
        raise UnreadableFile(ODD_SHAPE)
    if (photo[::8, ::8] < 254).any(axis=-1).mean() > 0.6:  # Only a PDF or a clean scan has paper of pure white.
        level = level_page(photo)
        photo = np.where(level.paper[..., None] > 0, level.picture, np.uint8(WHITE))
    zoom = LONGER_SIDE / max(photo.shape)
    picture = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    return np.ascontiguousarray(np.rot90(picture, -turns))


def as_stored(picture: np.ndarray) -> bytes:
    """A JPEG fine enough that its artefacts are not taken for print."""
    return cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def from_stored(jpeg: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))

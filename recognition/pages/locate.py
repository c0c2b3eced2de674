"""Finds a Penmark sheet in a photo: whose it is, and where."""

from collections import Counter

import cv2
import numpy as np
import zxingcpp

from recognition.pages.files import Photo
from recognition.pages.fitting import fit_layout, straightened
from recognition.pages.flat import FlatPage, as_jpeg, unbend
from recognition.pages.focus import corners_are_blurred, lines_are_blurred, picture_is_blurred
from recognition.pages.formats import TOO_BLURRY
from recognition.pages.layout import Layout, marker_set, token_in
from recognition.pages.markers import Sighting, find_markers, sheets_on_top

QR_CORNER = (150, 2, 195, 42)  # Where the code is on any paper size, in mm, with room to spare.
PREVIEW_SIDE = 1800
LEAST_DOTS = 0.6

NO_SHEET = "No Penmark sheet was found in this picture. Take it again with the whole page in view and in focus."
CORNERS_MISSING = "Some corners of the page can't be seen. Take it again with all four black squares in view."
SEVERAL_SHEETS = "There is more than one sheet in this picture. Take a photo of each on its own."
NO_MATCH = (
    "The lines on this page aren't where this worksheet has them. Check that it is the right worksheet and page, "
    "or take it again with the paper flat and in focus."
)


class PageNotFound(Exception):
    """The message says what is wrong and what to do, in a teacher's words."""


class Search:
    """One photo, searched once for corner markers. Raises PageNotFound if it shows several sheets."""

    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
        self.markers = find_markers(self.gray)
        sheets = sheets_on_top(self.markers)
        if len(sheets) > 1:
            raise PageNotFound(SEVERAL_SHEETS)
        self.sightings = sheets[0] if sheets else []

    @property
    def marker_set(self) -> int | None:
        """Which markers the sheet on top has, or None if this is no Penmark sheet."""
        return self.sightings[0].set if self.sightings else None

    def token(self) -> str | None:
        """That of the sheet on top. A neighbour's code is never given in its place."""
        if self.sightings:
            # Where a neighbour has the very same markers, they can't vouch for the code.
            corners = [marker.corner for marker in self.markers if marker.set == self.marker_set]
            token = _token_of(self.gray, self.sightings[0]) if len(corners) == len(set(corners)) else None
            if token is None and corners_are_blurred(self.gray, self.sightings[0]):
                raise PageNotFound(TOO_BLURRY)
            return token
        if picture_is_blurred(self.gray):
            raise PageNotFound(TOO_BLURRY)
        # Too few corners to mark this page, but the teacher can still be told whose it is.
        seen = Counter(marker.set for marker in self.markers)
        tokens = _tokens(self.gray)
        if len(tokens) == 1 and seen[marker_set(tokens[0])] == max(seen.values(), default=0):
            return tokens[0]
        return None

    def flatten(self, layout: Layout) -> FlatPage:
        if not self.sightings:
            raise PageNotFound(CORNERS_MISSING if self.markers else NO_SHEET)
        best = fit_layout(self.gray, layout, self.sightings[0])
        for sighting in self.sightings[1:8]:
            if best.share_found < 0.9:
                best = max(best, fit_layout(self.gray, layout, sighting), key=lambda fit: fit.share_found)
        if best.share_found < LEAST_DOTS or best.has_other_lines:
            raise PageNotFound(TOO_BLURRY if corners_are_blurred(self.gray, self.sightings[0]) else NO_MATCH)
        page = unbend(self.photo, layout, best)
        if lines_are_blurred(page):
            raise PageNotFound(TOO_BLURRY)
        return page


def preview(photo: Photo) -> bytes:
    height, width = photo.shape[:2]
    scale = min(PREVIEW_SIDE / max(height, width), 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return as_jpeg(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))


def _token_of(gray: np.ndarray, sighting: Sighting) -> str | None:
    for scale, sharpening in ((5, 0), (8, 1.5), (6, 4)):
        corner = straightened(gray, sighting.homography(), QR_CORNER, scale)
        soft = cv2.GaussianBlur(corner, (0, 0), 0.6 * scale)
        for token in _tokens(cv2.addWeighted(corner, 1 + sharpening, soft, -sharpening, 0)):
            if marker_set(token) == sighting.set:
                return token
    return None


def _tokens(gray: np.ndarray) -> list[str]:
    codes = zxingcpp.read_barcodes(gray, zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode), try_invert=False)
    return list({token for code in codes if (token := token_in(code.text))})

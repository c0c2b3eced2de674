"""Whether a whole photo is too blurred to mark, so that it can be taken again rather than checked word by word."""

import math
from itertools import islice

import cv2
import numpy as np

from recognition.pages.cutting import MOST_BLUR
from recognition.pages.fitting import straightened
from recognition.pages.flat import FlatPage
from recognition.pages.ink import blur_of_rule
from recognition.pages.markers import ANY_SHEET, Sighting

SCALE = 4  # Pixels a millimetre, near enough, of a page that is SIDE pixels long.
SIDE = 1200
RULES_SAMPLED, LEAST_SHARP = 8, 0.28
SAMPLES = 60_000
# In mm. Each measure runs a little differently, and these are about where every answer would be in doubt.
MOST_CORNER_BLUR, MOST_PICTURE_BLUR = 0.38, 0.34
ADDED_BLUR = 2.0  # Pixels.
LEAST_SLOPE = 2.0  # Grey levels a pixel. Anything gentler is shading, or writing that shows through from the back.


def lines_are_blurred(page: FlatPage) -> bool:
    """Whether `cutting` would doubt nearly all of them. Where only part of the page is soft, the rest is marked."""
    rules = page.layout.rules[:: len(page.layout.rules) // RULES_SAMPLED + 1]
    enough = math.ceil(LEAST_SHARP * len(rules))
    sharp = (rule for rule in rules if blur_of_rule(page, rule) <= MOST_BLUR)
    return len(list(islice(sharp, enough))) < enough


def corners_are_blurred(gray: np.ndarray, sighting: Sighting) -> bool:
    """For a sheet whose lines can't be found, or whose code can't be read."""
    homography = sighting.homography()
    squares = (straightened(gray, homography, ANY_SHEET[each.corner].grown(5), SCALE) for each in sighting.markers)
    return all(_blur(square, 98) > MOST_CORNER_BLUR for square in squares)


def picture_is_blurred(gray: np.ndarray) -> bool:
    """For a picture whose scale is unknown. One with nothing in it is not blurred."""
    shrink = min(SIDE / max(gray.shape), 1)
    if min(gray.shape) * shrink < 10 * SCALE:
        return False
    return _blur(cv2.resize(gray, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), 99.9) > MOST_PICTURE_BLUR


def _blur(gray: np.ndarray, percentile: float) -> float:
    """In mm, in the direction where it is worst, as a shaking hand smears only one way.

    Blurring an edge again flattens it by an amount that tells how blurred it was, whatever its contrast.
    """
    as_taken = cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 1)  # Enough to quieten the noise.
    before, after = (_steepest(each, percentile) for each in (as_taken, cv2.GaussianBlur(as_taken, (0, 0), ADDED_BLUR)))
    flattening = (before / np.maximum(after, 1e-3))[before > LEAST_SLOPE]
    if not len(flattening):
        return 0
    variance = ADDED_BLUR**2 / max(flattening.min() ** 2 - 1, 0.01) - 1
    return float(max(variance, 0) ** 0.5 / SCALE)


def _steepest(picture: np.ndarray, percentile: float) -> np.ndarray:
    levels, width = picture.ravel(), picture.shape[1]
    # At random, because a regular sample could fall in step with ruled lines and miss every edge.
    at = np.random.default_rng(0).integers(len(levels) - width, size=min(2 * len(levels), SAMPLES))
    at = at[at % width < width - 1]
    down, across = levels[at + width] - levels[at], levels[at + 1] - levels[at]
    slopes = np.abs([down, across, (down + across) / 2**0.5, (down - across) / 2**0.5])
    return np.sort(slopes, axis=1)[
        :, round(percentile / 100 * (len(at) - 1))
    ]  # Several times quicker than NumPy's own.

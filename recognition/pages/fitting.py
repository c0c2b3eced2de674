"""Fits a layout to a photo: a homography from the markers, then a smooth bend from the printed dots and lines.

The bend is a Gaussian process. Each landmark is looked for only as far away as those already found leave it in doubt,
so paper may curl by millimetres, while handwriting and a wrong layout's landmarks stay out of reach.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.layout import Box, Layout
from recognition.pages.markers import Sighting, project

SCALE = 4  # Pixels a millimetre at which landmarks are looked for.
BENDS = ((5.0, 160.0), (1.2, 60.0), (0.25, 25.0))  # How far paper strays from flat, and over what distance, in mm.
NOISE = 0.15
FAINTEST_DOT = 55
REACH = 3.5  # In standard deviations.
LINE_STEP = 20.0
LINE_PIECE = 4.0


@dataclass(frozen=True)
class Fit:
    homography: np.ndarray
    across: "Bend"
    down: "Bend"
    dots_found: np.ndarray  # Both ends of each of the layout's rules.
    has_other_lines: bool

    @property
    def share_found(self) -> float:
        return float(self.dots_found.mean()) if self.dots_found.size else 1.0

    def in_photo(self, points: np.ndarray) -> np.ndarray:
        similarity = _covariance(points.reshape(-1, 2), self.down.places)
        shifts = np.einsum("pl,al->pa", similarity, [self.across.weights, self.down.weights])
        return project(self.homography, points + shifts.reshape(points.shape))


class Bend:
    """How far each place has moved along one axis, as far as is known."""

    def __init__(self, places: np.ndarray) -> None:
        self.places = places
        self.expected = np.zeros(len(places))
        self._covariance = _covariance(places, places)
        self.weights = np.zeros(len(places))  # The shift at any point is these times its covariance with each place.
        self._influence = np.eye(len(places))

    def reaches(self) -> np.ndarray:
        return REACH * np.sqrt(self._covariance.diagonal() + NOISE**2)

    def surest_first(self, indices: range) -> Iterator[int]:
        waiting = list(indices)
        while waiting:
            yield waiting.pop(self._covariance.diagonal()[waiting].argmin())

    def observe(self, index: int, shift: float) -> None:
        # Step by step, as a Kalman filter does it. A linear solver's idle threads spin for longer than this takes.
        variance = self._covariance[index, index] + NOISE**2
        surprise, gain = shift - self.expected[index], self._covariance[index] / variance
        influence = self._influence[index].copy()
        self.expected += surprise * gain
        self.weights += surprise / variance * influence
        self._influence -= np.outer(gain, influence)
        self._covariance -= np.outer(gain, self._covariance[index])


def fit_layout(gray: np.ndarray, layout: Layout, sighting: Sighting) -> Fit:
    homography = sighting.homography(layout.markers)
    rough = straightened(gray, homography, (0, 0, layout.width, layout.height), SCALE)
    on_paper, in_photo = (points.reshape(-1, 4, 2).mean(axis=1) for points in sighting.pairs(layout.markers))
    dots = [dot for rule in layout.rules for dot in rule.dots]
    along_lines = [
        (x, rule.y)
        for rule in layout.rules
        for x in np.linspace(rule.left, rule.right, round((rule.right - rule.left) / LINE_STEP) + 1)[1:-1]
    ]
    places = np.array([*on_paper, *dots, *along_lines])
    across, down = Bend(places), Bend(places)
    for index, (x, y) in enumerate(project(np.linalg.inv(homography), in_photo) - on_paper):
        across.observe(index, x)
        down.observe(index, y)

    first_dot, first_line = len(on_paper), len(on_paper) + len(dots)
    found = np.zeros(len(dots), bool)
    for index in down.surest_first(range(first_dot, first_line)):
        expected = places[index] + (across.expected[index], down.expected[index])
        if (dot := _find_dot(rough, expected, down.reaches()[index])) is not None:
            across.observe(index, dot[0] - places[index, 0])
            down.observe(index, dot[1] - places[index, 1])
            found[index - first_dot] = True
    for index in down.surest_first(range(first_line, len(places))):
        expected = places[index] + (across.expected[index], down.expected[index])
        if (y := _find_line(rough, expected, down.reaches()[index])) is not None:
            down.observe(index, y - places[index, 1])
    seen = (places + np.column_stack([across.expected, down.expected]))[first_dot:first_line]
    return Fit(homography, across, down, found.reshape(-1, 2), _has_other_lines(rough, layout, seen))


def straightened(gray: np.ndarray, homography: np.ndarray, box: tuple[float, ...], scale: float) -> np.ndarray:
    """A part of the sheet, given in millimetres, as if seen from straight above."""
    left, top, right, bottom = box
    to_paper = np.array([[1 / scale, 0, left], [0, 1 / scale, top], [0, 0, 1]])
    size = round((right - left) * scale), round((bottom - top) * scale)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(gray, homography @ to_paper, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _covariance(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    squared = (these[:, :1] - those[:, 0]) ** 2 + (these[:, 1:] - those[:, 1]) ** 2
    return np.sum([size**2 * np.exp(squared / (-2 * span**2)) for size, span in BENDS], axis=0)


def patch_at(rough: np.ndarray, centre: np.ndarray, half_width: int, half_height: int) -> np.ndarray:
    size = 2 * half_width + 1, 2 * half_height + 1
    return cv2.getRectSubPix(rough, size, (centre * SCALE).tolist(), patchType=cv2.CV_32F)


_RING = cv2.circle(np.zeros((11, 11), np.uint8), (5, 5), 5, 1)


def _dotness(gray: np.ndarray) -> np.ndarray:
    """From 0 to 255. A dot is dark with paper all round it, which is not so of a stroke or a letter."""
    around = cv2.erode(gray, _RING)
    return cv2.divide(cv2.subtract(around, cv2.blur(gray, (3, 3))), cv2.max(around, np.ones_like(around)), scale=255)


def _has_other_lines(rough: np.ndarray, layout: Layout, dots: np.ndarray) -> bool:
    """Whether a column of dots as bold as the layout's own stands where the layout has none."""
    dotness = _dotness(rough)
    boldness = [patch_at(dotness, dot, 1, 1).max() for dot in dots]
    bold = (dotness > 0.85 * np.median(boldness or [255])).view(np.uint8)
    for box in (*layout.printed, *(Box(x, y, x, y).grown(3) for x, y in dots)):
        bold[box.pixels(SCALE)] = 0
    between_markers = Box(*layout.markers[0][:2], *layout.markers[2][2:])
    outlines, _ = cv2.findContours(bold[between_markers.pixels(SCALE)], cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    xs = np.array([outline[..., 0].mean() for outline in outlines])
    return bool((np.abs(xs[:, None] - xs) <= 0.3 * SCALE).sum(axis=1).max(initial=0) >= 5)


def _find_dot(rough: np.ndarray, expected: np.ndarray, reach: float) -> np.ndarray | None:
    radius = int(min(reach, 8) * SCALE) + 1
    patch = patch_at(rough, expected, radius + 6, radius + 6)
    _, best, _, (x, y) = cv2.minMaxLoc(_dotness(patch)[6:-6, 6:-6])
    if best < FAINTEST_DOT or min(x, y) == 0 or max(x, y) == 2 * radius:
        return None
    around = patch[y + 2 : y + 11, x + 2 : x + 11]
    moments = cv2.moments(np.maximum((around.max() + around.min()) / 2 - around, 0))
    centre = np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1e-6) - 4
    return expected + (np.array([x, y]) - radius + centre) / SCALE


def _find_line(rough: np.ndarray, expected: np.ndarray, reach: float) -> float | None:
    """A printed line is thin and dark all the way along, so it shows in the paler pixels of each row."""
    radius = int(min(reach, 5) * SCALE) + 1
    patch = patch_at(rough, expected, int(LINE_PIECE * SCALE), radius + 3)
    rows = np.sort(patch, axis=1)[:, -patch.shape[1] // 8]
    contrast = 1 - rows[3:-3] / (np.minimum(rows[:-6], rows[6:]) + 1)
    y = int(contrast.argmax())
    if contrast[y] < 0.04 or y in (0, 2 * radius):
        return None
    above, at, below = contrast[y - 1 : y + 2]
    return float(expected[1] + (y - radius + (above - below) / (2 * (above + below - 2 * at) - 1e-6)) / SCALE)

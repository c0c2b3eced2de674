"""Finds the corner markers in a photo, and which of them belong to the sheet on top."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from recognition.pages.layout import MARKER_SETS, Box

# Halfway between A4 and Letter: near enough to either to tell whether some markers share a sheet, and to find its QR.
ANY_SHEET = tuple(Box(x, y, x + 10.5, y + 10.5) for x, y in Box(12, 12, 190.5, 265.7).corners)
CLOSE_FIT = 0.5
MOST_MISFIT = 1.6  # mm. Curl stays under this; a marker that is turned or sized unlike the rest does not.
# The longer side of the picture searched, and the thresholds' window sizes. Most photos need only the first search.
SEARCHES = ((1000, (15, 15, 1)), (1800, (11, 51, 20)))


@dataclass(frozen=True, eq=False)
class Marker:
    set: int
    corner: int
    points: np.ndarray

    @property
    def centre(self) -> np.ndarray:
        return self.points.mean(axis=0)

    def is_at(self, other: "Marker") -> bool:
        return cv2.pointPolygonTest(other.points, self.centre.tolist(), False) >= 0


@dataclass(frozen=True)
class Sighting:
    """Three or four markers that may be the corners of one sheet."""

    markers: tuple[Marker, ...]

    @property
    def set(self) -> int:
        return self.markers[0].set

    def pairs(self, boxes: tuple[Box, ...] = ANY_SHEET) -> tuple[np.ndarray, np.ndarray]:
        """The markers' corners on paper, and in the photo."""
        on_paper = np.array([point for marker in self.markers for point in boxes[marker.corner].corners])
        return on_paper, np.concatenate([marker.points for marker in self.markers])

    def homography(self, boxes: tuple[Box, ...] = ANY_SHEET) -> np.ndarray:
        """From millimetres on paper to pixels in the photo."""
        matrix, _ = cv2.findHomography(*self.pairs(boxes))
        return np.eye(3) if matrix is None else matrix

    @property
    def misfit(self) -> float:
        on_paper, in_photo = self.pairs()
        return float(np.abs(project(np.linalg.pinv(self.homography()), in_photo) - on_paper).max())

    def lies_under(self, other: "Sighting") -> bool:
        """Another sheet's marker can show within this one's outline only by lying on top of it."""
        outline = project(self.homography(), np.array([box.corners[i] for i, box in enumerate(ANY_SHEET)]))
        return any(
            cv2.pointPolygonTest(outline.astype(np.float32), marker.centre.tolist(), False) > 0
            for marker in other.markers
            if marker not in self.markers
        )


def project(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float64), homography).reshape(points.shape)


def find_markers(gray: np.ndarray) -> list[Marker]:
    found: list[Marker] = []
    for side, windows in SEARCHES:
        found += [new for new in _detect(gray, side, windows) if not any(new.is_at(old) for old in found)]
        if len(found) == 4 and len({marker.set for marker in found}) == 1:
            break
    return found


def sheets_on_top(markers: list[Marker]) -> list[list[Sighting]]:
    """For each uncovered sheet, the ways to see it, likeliest first. There are several when a marker may be astray."""
    sheets: list[list[Sighting]] = []
    for sighting in _sightings(markers):
        same = next((sheet for sheet in sheets if set(sheet[0].markers) & set(sighting.markers)), None)
        if same:
            same.append(sighting)
        else:
            sheets.append([sighting])
    uncovered = [sheet for sheet in sheets if not any(sheet[0].lies_under(other[0]) for other in sheets)]
    return uncovered or sheets


def _sightings(markers: list[Marker]) -> list[Sighting]:
    by_set: dict[int, list[list[Marker | None]]] = defaultdict(lambda: [[None] for _ in range(4)])
    for marker in markers:
        by_set[marker.set][marker.corner].append(marker)
    choices = (choice for corners in by_set.values() for choice in product(*(seen[:5] for seen in corners)))
    sightings = (Sighting(tuple(filter(None, choice))) for choice in choices if choice.count(None) <= 1)
    misfits = {sighting: sighting.misfit for sighting in sightings}
    plausible = (sighting for sighting, misfit in misfits.items() if misfit <= MOST_MISFIT)
    return sorted(plausible, key=lambda each: (misfits[each] > CLOSE_FIT, -len(each.markers), misfits[each]))


def _detect(gray: np.ndarray, side: int, windows: tuple[int, int, int]) -> list[Marker]:
    factor = max(round(max(gray.shape) / side), 1)  # Shrinking by a whole factor is much the quickest.
    if min(gray.shape) < 50 * factor:
        return []
    small = cv2.resize(gray, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax, settings.adaptiveThreshWinSizeStep = windows
    # Markers are black. OpenCV's usual 7 takes every square of squared paper for one, and spends long ruling them out.
    settings.adaptiveThreshConstant = max(7, 0.19 * cv2.mean(small)[0])
    settings.maxMarkerPerimeterRate = 0.4
    settings.polygonalApproxAccuracyRate = 0.05
    settings.perspectiveRemovePixelPerCell = 6
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_ARUCO_ORIGINAL)
    outlines, ids, _ = cv2.aruco.ArucoDetector(dictionary, settings).detectMarkers(small)
    return [
        Marker(*divmod(int(number), 4), (outline.reshape(4, 2) + 0.5) * factor - 0.5)
        for outline, number in zip(outlines, [] if ids is None else ids.ravel(), strict=True)
        if 1 <= number // 4 <= MARKER_SETS
    ]

"""Lays a blank over a photo: a homography from image features, then a smooth bend through patches of its print."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np

from recognition.blanks.printed import Print
from recognition.pages.fitting import SCALE as ROUGH
from recognition.pages.fitting import Bend, Fit, patch_at, straightened
from recognition.pages.flat import SCALE
from recognition.pages.ink import thin_marks
from recognition.pages.markers import project

FEATURE_SIDE = 1000
FEATURES = 2000
LEAST_MATCHES = 10
PATCH = 5 * ROUGH  # Half a landmark's side, in pixels.
SPACING = 17  # mm between landmarks.
MOST_LANDMARKS = 110
ALIKE = (0.82, 0.55)  # To trust a shift across, and down. Writing on the end of a line seems to move it along.


class Features(NamedTuple):
    points: np.ndarray
    descriptors: np.ndarray


class Match(NamedTuple):
    homography: np.ndarray  # From millimetres on the blank to pixels in the photo.
    anchors: np.ndarray  # The places on the blank whose features agree with it.


def features_of(gray: np.ndarray, side: int = FEATURE_SIDE) -> Features:
    zoom = side / max(gray.shape)
    if min(gray.shape) * zoom < 64:
        return Features(np.empty((0, 2)), np.empty((0, 32), np.uint8))
    small = cv2.resize(cv2.blur(gray, (max(round(1 / zoom), 1),) * 2), None, fx=zoom, fy=zoom)
    orb = cv2.ORB.create(FEATURES, nlevels=5, edgeThreshold=20, fastThreshold=25)
    found, descriptors = orb.detectAndCompute(thin_marks(small, 9), None)
    points = np.array([point.pt for point in found]).reshape(-1, 2)
    return Features((points + 0.5) / zoom - 0.5, descriptors if found else np.empty((0, 32), np.uint8))


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Patches of a blank's print. One in the middle of a line shows only how far it has moved across that line."""

    size: tuple[float, float]
    features: Features
    places: np.ndarray
    patches: list[np.ndarray]
    tells: np.ndarray  # For each, whether it shows a shift across, and down.

    @classmethod
    def of(cls, picture: np.ndarray, printed: Print) -> Self:
        gray = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        points, descriptors = features_of(gray, round(0.85 * FEATURE_SIDE))
        rough = _rough(gray, np.diag([SCALE, SCALE, 1.0]), printed.size)
        places = _places(printed)
        patches = [patch_at(rough, place, PATCH, PATCH) for place in places]
        tells = np.array([_tells(rough, *each) for each in zip(places, patches, strict=True)], bool).reshape(-1, 2)
        useful = np.flatnonzero(tells.any(axis=1))
        features = Features(points / SCALE, descriptors)
        return cls(printed.size, features, places[useful], [patches[index] for index in useful], tells[useful])

    def match(self, seen: Features) -> Match | None:
        if min(len(seen.points), len(self.features.points), len(self.places) * 3) < LEAST_MATCHES:
            return None
        nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(self.features.descriptors, seen.descriptors, k=2)
        good = sorted((best for best, rival in nearest if best.distance < 0.85 * rival.distance), key=_distance)
        pairs = {each.trainIdx: each.queryIdx for each in reversed(good)}
        if len(pairs) < LEAST_MATCHES:
            return None
        on_paper, in_photo = self.features.points[list(pairs.values())], seen.points[list(pairs)]
        slack = 0.004 * np.ptp(seen.points, axis=0).max()
        for homography, agree in _models(on_paper, in_photo, slack):
            if agree.sum() >= LEAST_MATCHES and self._is_a_page(homography):
                return Match(homography, on_paper[agree])
        return None

    def fit(self, gray: np.ndarray, match: Match) -> Fit:
        """Features may all be in a heading, so a first pass mends the homography for the second."""
        fit = self._bend(gray, match.homography, match.anchors)
        found = self.places[fit.dots_found]
        if len(found) < 4 or (np.abs([fit.across.expected, fit.down.expected]).max() < 2 and fit.share_found > 0.85):
            return fit
        homography, _ = cv2.findHomography(found, fit.in_photo(found))
        if homography is None or not self._is_a_page(homography):
            return fit
        return max(self._bend(gray, homography, match.anchors), fit, key=lambda each: each.share_found)

    def _bend(self, gray: np.ndarray, homography: np.ndarray, anchors: np.ndarray) -> Fit:
        rough = _rough(gray, homography, self.size)
        bends = Bend(self.places), Bend(self.places)
        found, waiting = np.zeros((2, len(self.places)), bool)
        waiting[:] = True
        support = (np.linalg.norm(self.places[:, None] - anchors, axis=2) < 8).sum(axis=1) * self.tells.all(axis=1)
        while waiting.any():
            doubt = np.array([bend.reaches() for bend in bends]).T
            # The bend spreads from where the features are, so that no line is taken for its neighbour.
            index = int(np.where(waiting, doubt[:, 1] if found.any() else -support, np.inf).argmin())
            waiting[index] = False
            expected = np.array([bend.expected[index] for bend in bends])
            reach = np.where(self.tells[index], np.minimum(doubt[index] + 0.3, 5), 0)
            shift, likeness = _find(rough, self.patches[index], self.places[index] + expected, reach)
            found[index] = likeness > min(ALIKE)
            for axis in np.flatnonzero(self.tells[index] & np.less(ALIKE, likeness)):
                bends[axis].observe(index, expected[axis] + shift[axis])
        return Fit(homography, *bends, found, has_other_lines=False)

    def _is_a_page(self, homography: np.ndarray) -> bool:
        """Not mirrored, folded over or seen edge on."""
        corners = project(homography, np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self.size).astype(np.float32)
        zooms = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1) / (self.size * 2)
        whole = cv2.isContourConvex(corners) and cv2.contourArea(corners, oriented=True) > 0
        return bool(whole and zooms.max() < 2.2 * zooms.min() and zooms.min() > 1)


def _distance(match: cv2.DMatch) -> float:
    return match.distance


def _models(on_paper: np.ndarray, in_photo: np.ndarray, slack: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A homography where the features are spread widely enough to give one, and an affine map otherwise."""
    homography, agree = cv2.findHomography(on_paper, in_photo, cv2.USAC_FAST, slack, maxIters=3000)
    if homography is not None and agree.sum() >= LEAST_MATCHES and _breadth(on_paper[agree.ravel() > 0]) > 15:
        yield homography, agree.ravel() > 0
    affine, agree = cv2.estimateAffine2D(on_paper, in_photo, ransacReprojThreshold=slack)
    if affine is not None and agree.sum() >= LEAST_MATCHES and _breadth(on_paper[agree.ravel() > 0]) > 3:
        yield np.vstack([affine, (0, 0, 1)]), agree.ravel() > 0
    affine, agree = cv2.estimateAffinePartial2D(on_paper, in_photo, ransacReprojThreshold=slack)
    if affine is not None:
        yield np.vstack([affine, (0, 0, 1)]), agree.ravel() > 0


def _breadth(points: np.ndarray) -> float:
    return float(abs(np.linalg.eigvalsh(np.cov(points.T))[0]) ** 0.5)


def _rough(gray: np.ndarray, homography: np.ndarray, size: tuple[float, float]) -> np.ndarray:
    return cv2.blur(thin_marks(straightened(cv2.blur(gray, (2, 2)), homography, (0, 0, *size), ROUGH), 11), (3, 3))


def _places(printed: Print) -> np.ndarray:
    """Spread over the page: words first, then the ends of lines, then anywhere along the lines."""
    rules = [piece for line in printed.lines for piece in line.pieces]
    ends = [(x, y) for line in printed.lines for x, y in (line.pieces[0][::2], line.pieces[-1][1:])]
    words = [((xs.start + xs.stop) / 2 / SCALE, (ys.start + ys.stop) / 2 / SCALE) for ys, xs in printed.tiles]
    along = [(x, rule.y) for rule in rules for x in np.arange(rule.left + 6, rule.right - 6, 4)]
    candidates, spacing = np.array([*words, *ends, *along]).reshape(-1, 2), float(SPACING)
    while True:
        left, chosen = candidates, []
        while len(left):
            chosen.append(left[0])
            left = left[np.linalg.norm((left - left[0]) * (0.8, 1.6), axis=1) > spacing]
        if len(chosen) <= MOST_LANDMARKS:
            return np.array(chosen).reshape(-1, 2)
        spacing *= 1.1


def _likeness(rough: np.ndarray, patch: np.ndarray, centre: np.ndarray, across: int, down: int) -> np.ndarray:
    return cv2.matchTemplate(patch_at(rough, centre, PATCH + across, PATCH + down), patch, cv2.TM_CCOEFF_NORMED)


def _tells(rough: np.ndarray, place: np.ndarray, patch: np.ndarray) -> list[bool]:
    """Whether the patch is unlike itself once moved 2 mm or more, across and down."""
    far = np.abs(np.arange(-4 * ROUGH, 4 * ROUGH + 1)) >= 2 * ROUGH
    slides = (_likeness(rough, patch, place, *reach).ravel() for reach in ((4 * ROUGH, 0), (0, 4 * ROUGH)))
    return [bool(patch.std() > 2 and slide[far].max() < 0.9) for slide in slides]


def _find(rough: np.ndarray, patch: np.ndarray, expected: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, float]:
    """How far from the expected place the patch is, in millimetres, and how alike it looks."""
    radii = np.ceil(reach * ROUGH).astype(int)
    likeness = _likeness(rough, patch, expected, *radii.tolist())
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    shift = np.zeros(2)
    for axis, (slide, at) in enumerate(((likeness[y], x), (likeness[:, x], y))):
        if radii[axis]:
            if at in (0, len(slide) - 1):
                return shift, 0.0
            before, peak, after = slide[at - 1 : at + 2]
            shift[axis] = at - radii[axis] + (before - after) / (2 * (before + after - 2 * peak) - 1e-6)
    return shift / ROUGH, best

"""Finds the paper against the desk. An outline that would cut off writing is never used: the whole frame is safer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from recognition.pages.files import Photo
from recognition.pages.masks import closed, grown, opened, shrunk

SIDE = 480  # Outlines are looked for in a picture about this long.
EDGE = 0.07  # A step in brightness of this share, within three pixels, is an edge. Most shadows are softer.
FAINT_EDGES = (0.025, 0.012)  # These count only where they make four straight sides.
LEAST_AREA = 0.08
STROKE = 45
MOST_LOST = 0.02  # Of the writing.
_ANGLES = np.radians(np.arange(0, 180, 0.5))


@dataclass(frozen=True)
class Outline:
    """In the photo's pixels. The `corners` are the paper's own where all four show, else those of a box round it."""

    hull: np.ndarray
    corners: np.ndarray


def find_outline(photo: Photo, darkness: np.ndarray) -> Outline:
    """`darkness` is that of the photo's thin marks, at any scale."""
    factor = max(round(max(photo.shape) / SIDE), 1)
    small = cv2.blur(photo[factor // 2 :: factor, factor // 2 :: factor], (2, 2))
    bare = cv2.medianBlur(closed(small, 7, 7), 5)
    height, width = bare.shape[:2]
    strokes = cv2.resize((darkness > STROKE).astype(np.float32), (width, height), interpolation=cv2.INTER_AREA)
    steps = cv2.split(cv2.morphologyEx(bare, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    edges = (cv2.max(cv2.max(steps[0], steps[1]), steps[2]).astype(np.float32) - 1) / np.maximum(bare[..., 1], 1)
    hulls = [hull for mask in _candidates(bare, edges, strokes) if (hull := _solid_hull(mask)) is not None]
    safe = (hull for hull in hulls if _holds_the_writing(hull, bare, strokes))
    # The marks on a speckled desk pass for writing, but the paper stands out from it on every side.
    largest_first = sorted(hulls, key=cv2.contourArea, reverse=True)
    plain = (hull for hull in largest_first if _is_on_speckles(hull, small, strokes))
    hull = next(chain(safe, plain), np.array([(0, 0), (width, 0), (width, height), (0, height)], np.int32))
    if _share_at_frame(hull, width, height) > 0:  # A desk as light as the paper may have been taken in with it.
        hull = next(_faint_sheets(bare, edges, strokes, darkness), hull)
    return Outline(hull.astype(np.float32) * factor, _corners(hull, width, height) * factor)


def _candidates(bare: np.ndarray, edges: np.ndarray, strokes: np.ndarray) -> Iterator[np.ndarray]:
    """Masks that may be the paper, tightest first."""
    green = np.ascontiguousarray(bare[..., 1])
    count, regions, stats, _ = cv2.connectedComponentsWithStats((edges < EDGE).view(np.uint8), connectivity=4)
    if count > 1:
        areas = stats[:, cv2.CC_STAT_AREA]
        whiteness = np.bincount(regions.ravel(), green.ravel()) / np.maximum(areas, 1)
        height, width = regions.shape
        middle = np.s_[height // 5 : -height // 5, width // 5 : -width // 5]
        main = (
            1
            + (np.bincount(regions[middle].ravel(), 0.02 + strokes[middle].ravel(), count) * whiteness**3)[1:].argmax()
        )
        yield (regions == main).view(np.uint8)
        for least in (0.9, 0.65, 0.45):  # A shadow, or the spine of a book, parts the paper.
            alike = (
                (whiteness > least * whiteness[main]) & (areas > LEAST_AREA / 4 * regions.size) & (np.arange(count) > 0)
            )
            yield alike[np.asarray(regions)].view(np.uint8)
    yield cv2.threshold(green, 0, 1, cv2.THRESH_OTSU)[1]


def _solid_hull(mask: np.ndarray) -> np.ndarray | None:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = [contour for contour in contours if cv2.contourArea(contour) > LEAST_AREA / 4 * mask.size]
    if not large:
        return None
    hull = cv2.convexHull(np.concatenate(large))[:, 0]
    area = cv2.contourArea(hull)
    return hull if LEAST_AREA < area / mask.size < 0.97 and sum(map(cv2.contourArea, large)) > 0.75 * area else None


def _faint_sheets(
    bare: np.ndarray, edges: np.ndarray, strokes: np.ndarray, darkness: np.ndarray
) -> Iterator[np.ndarray]:
    """A margin can pass for a faint edge, so the writing must stand well clear of each."""
    for least in FAINT_EDGES:
        if (sheet := _sheet(edges < least)) is not None:
            inner, outer = ((sheet + zoom * (sheet - sheet.mean(axis=0))).astype(np.int32) for zoom in (-0.1, 0.025))
            # Where the grain ends at the paper, it runs two ways too.
            writing = cv2.polylines(_without_grain(strokes, darkness), [outer], True, (0,), 7)
            if _holds_the_writing(inner, bare, writing):
                yield sheet


def _sheet(smooth: np.ndarray) -> np.ndarray | None:
    """The corners of the smooth region in the middle, if it has four straight sides but for leaks into the desk."""
    height, width = smooth.shape
    solid = opened(smooth.view(np.uint8), 9, 9)
    regions = cv2.connectedComponents(solid, connectivity=4)[1]
    counts = np.bincount(regions[height // 4 : -height // 4, width // 4 : -width // 4].ravel(), minlength=2)
    main = (regions == 1 + counts[1:].argmax()).view(np.uint8)
    if not LEAST_AREA < main.mean() < 0.95:
        return None
    rim = max(cv2.findContours(main, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    points = rim[:, 0] - np.array([width, height]) / 2
    sides: list[tuple[float, float]] = []
    left = points[(np.abs(points) < (width / 2 - 2, height / 2 - 2)).all(axis=1)]
    normals = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    for _ in range(4):  # Each round takes the line that most of the rim still left lies on.
        places = (normals @ left.T).round().astype(int) + width + height
        votes = np.array([np.bincount(row, minlength=2 * (width + height)) for row in places], np.float32)
        _, most, _, (place, angle) = cv2.minMaxLoc(cv2.boxFilter(votes, -1, (3, 1), normalize=False))
        if most < 0.15 * min(width, height):
            return None
        distance = place - width - height
        sides.append((_ANGLES[angle] + np.pi * (distance < 0), abs(distance)))
        left = left[np.abs(places[angle] - place) > 6]
    angles, distances = np.array(sorted(sides)).T
    if (np.sin(np.roll(angles, -1) - angles) < 0.85).any():
        return None
    lines = np.column_stack([np.cos(angles), np.sin(angles), -distances])
    corners = np.cross(lines, np.roll(lines, -1, axis=0))
    return np.asarray(corners[:, :2] / corners[:, 2:] + (width / 2, height / 2)).round().astype(np.int32)


def _without_grain(strokes: np.ndarray, darkness: np.ndarray) -> np.ndarray:
    """The grain of a desk runs one way, and writing runs every way."""
    small = cv2.resize(darkness, strokes.shape[::-1], interpolation=cv2.INTER_AREA)
    along, across = cv2.split(cv2.cornerEigenValsAndVecs(small, 7, 3))[:2]
    return strokes * (cv2.min(along, across) > 0.2 * cv2.max(along, across))


def _is_on_speckles(hull: np.ndarray, small: np.ndarray, strokes: np.ndarray) -> bool:
    inside = cv2.fillConvexPoly(np.zeros(small.shape[:2], np.uint8), hull, (1,))
    green = cv2.blur(small[..., 1], (5, 5))
    near, far, paper = (grown(image, side, side) for image, side in ((inside, 9), (inside, 11), (green * inside, 21)))
    ring = far > near
    stands_out = (green[ring] < 0.88 * paper[ring]).sum() > max(
        0.85 * ring.sum(), 0.72 * cv2.arcLength(hull, closed=True)
    )
    return bool(stands_out and (cv2.blur(strokes, (15, 15))[far == 0] > 0.005).mean() > 0.55)


def _holds_the_writing(hull: np.ndarray, bare: np.ndarray, strokes: np.ndarray) -> bool:
    inside = cv2.fillConvexPoly(np.zeros(strokes.shape, np.uint8), hull, (1,))
    red, green, blue = cv2.split(bare.astype(np.float32) / np.maximum(cv2.mean(bare, inside)[:3], 1).astype(np.float32))
    brightest, dullest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    paper = shrunk(((dullest > 0.8 * brightest) & (dullest > 0.4)).view(np.uint8), 7, 7)
    outside = (grown(inside, 9, 9) == 0) & (paper > 0)
    return bool(strokes[outside].sum() <= MOST_LOST * strokes[inside > 0].sum())


def _share_at_frame(hull: np.ndarray, width: int, height: int) -> float:
    at_frame = ((hull <= 1) | (hull >= (width - 2, height - 2))).any(axis=1)
    sides = np.linalg.norm(hull - np.roll(hull, 1, axis=0), axis=1)
    return float(sides[at_frame & np.roll(at_frame, 1)].sum() / sides.sum())


def _corners(hull: np.ndarray, width: int, height: int) -> np.ndarray:
    """Clockwise from the one nearest the top left."""
    left, top, wide, tall = cv2.boundingRect(hull)
    right, bottom = min(left + wide, width), min(top + tall, height)
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)
    if len(hull) < 4 or _share_at_frame(hull, width, height) > 0.1:
        return corners
    quad = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    edges = np.roll(quad, -1, axis=0) - quad
    edges /= np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1)
    squarish = np.abs((edges * np.roll(edges, 1, axis=0)).sum(axis=1)).max() < 0.5
    if len(quad) != 4 or not squarish or cv2.contourArea(hull) < 0.92 * cv2.contourArea(quad):
        return corners
    quad = quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1]
    return np.roll(quad, -int(quad.sum(axis=1).argmin()), axis=0)

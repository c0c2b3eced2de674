"""Flattens a page with no markers: by its corners, then the run of its writing, then the bend of its ruled lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.books.bending import CELL, bend_at, find_bend
from recognition.books.outline import Outline, find_outline
from recognition.pages.files import Photo
from recognition.pages.flat import COARSE, evened, resampled
from recognition.pages.ink import thin_marks
from recognition.pages.markers import project
from recognition.pages.masks import shrunk

SHORTEST, LONGEST = 1300, 2000  # The flat picture's longer side.
ROUGH = 1000  # That of the picture in which the page's shape is measured.
RIM = 9  # Pixels at the paper's edge that are never writing.


@dataclass(frozen=True)
class Level:
    """A page whose lines run across or down. It may still be sideways or upside down."""

    picture: np.ndarray  # Evenly lit.
    as_lit: np.ndarray  # Evening the light would draw a line along the edge of a hard shadow.
    paper: np.ndarray  # 255 where the picture shows paper, and 0 elsewhere.


def level_page(photo: Photo) -> Level:
    factor = max(round(max(photo.shape) / ROUGH), 1)
    darkness = _thin_marks(photo, factor)
    outline = find_outline(photo, darkness)
    inside = cv2.fillConvexPoly(np.zeros_like(darkness), (outline.hull / factor).astype(np.int32), (255,))
    marks = darkness & shrunk(inside, RIM, RIM)
    view, size = _square_on(outline)
    turn = _skew(_seen(cv2.blur(marks, (2, 2)), factor, view, size, ROUGH / 2))
    view, size = _turned(view, size, turn, outline)

    rough = _seen(marks, factor, view, size, ROUGH)
    down, across = find_bend(rough), find_bend(np.ascontiguousarray(rough.T)).T

    def in_photo(points: np.ndarray) -> np.ndarray:
        shifts = [bend_at(bend, points / size) * max(size) / max(rough.shape) for bend in (across, down)]
        return project(view, points + np.stack(shifts, axis=-1))

    as_lit, outside = resampled(photo, size, in_photo)
    height, width = outside.shape
    cells = (np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1) + 0.5) * COARSE
    seen_at = (in_photo(cells) / factor).astype(int).clip(0, np.array(inside.shape[::-1]) - 1)
    paper = inside[seen_at[..., 1], seen_at[..., 0]] * ~outside
    # Where no outline was found, the desk is inside it too. The paper is the brighter.
    green = cv2.resize(as_lit, (width, height))[..., 1] & paper
    picture, covered = evened(as_lit, green >= np.percentile(green, 100 - 40 * (paper > 0).mean()))
    paper = shrunk(paper * ~_reaching_in(covered), 3, 3)
    return Level(picture, as_lit, cv2.resize(paper, size, interpolation=cv2.INTER_NEAREST))


def _reaching_in(covered: np.ndarray) -> np.ndarray:
    """The desk and a thumb come in from the edge. An island of another colour is a sticker or a highlighted word."""
    patches = cv2.connectedComponents(np.pad(covered, 1, constant_values=True).view(np.uint8))[1]
    return patches[1:-1, 1:-1] == patches[0, 0]


def _thin_marks(photo: Photo, factor: int) -> np.ndarray:
    gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    return thin_marks(cv2.resize(gray, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA), 7)


def _square_on(outline: Outline) -> tuple[np.ndarray, tuple[int, int]]:
    """The homography from a flat picture to the photo, and that picture's size."""
    sides = np.linalg.norm(outline.corners - np.roll(outline.corners, -1, axis=0), axis=1)
    extent = np.array([sides[0] + sides[2], sides[1] + sides[3]]) / 2
    width, height = np.maximum(extent * np.clip(extent.max(), SHORTEST, LONGEST) / extent.max(), 4 * CELL).round()
    flat = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    return cv2.getPerspectiveTransform(flat, outline.corners.astype(np.float32)), (int(width), int(height))


def _seen(marks: np.ndarray, factor: int, view: np.ndarray, size: tuple[int, int], side: float) -> np.ndarray:
    """The marks of a photo shrunk by `factor`, as they would lie in a flat picture `side` pixels long."""
    zoom = max(size) / side
    matrix = np.diag([1 / factor, 1 / factor, 1]) @ view @ np.diag([zoom, zoom, 1])
    shape = round(size[0] / zoom), round(size[1] / zoom)
    return cv2.warpPerspective(marks, matrix, shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _skew(darkness: np.ndarray) -> float:
    """The angle, within 45° either way, along and across which the marks line up best."""
    weights = np.minimum(cv2.subtract(darkness, np.full_like(darkness, np.median(darkness[::4, ::4]) + 6)), 60)
    ys, xs = np.nonzero(weights)
    if (weights > 6).sum() < 50:
        return 0.0
    some = np.random.default_rng(0).integers(len(ys), size=6000)
    ys, xs, reach = ys[some], xs[some], sum(darkness.shape)
    angles = np.radians(np.arange(-45, 135))
    # The jitter stops the pixel grid itself from lining up at 45°.
    points = np.stack([ys, xs]) + np.random.default_rng(1).random((2, len(ys)))
    places = (np.column_stack([np.cos(angles), -np.sin(angles)]) @ points + reach).astype(int) // 2
    chosen = weights[ys, xs].astype(float)
    profiles = np.array([np.bincount(row, chosen, reach + 2) for row in places])
    energy = ((profiles - cv2.blur(profiles, (15, 1))) ** 2).sum(axis=1)
    return float(angles[(energy[:90] + energy[90:]).argmax()])


def _turned(
    view: np.ndarray, size: tuple[int, int], angle: float, outline: Outline
) -> tuple[np.ndarray, tuple[int, int]]:
    if abs(angle) < np.radians(1.5):
        return view, size
    cos, sin = np.cos(angle), np.sin(angle)
    view = view @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    hull = project(np.linalg.inv(view), outline.hull)
    (left, top), extent = hull.min(axis=0), np.ptp(hull, axis=0)
    zoom = max(extent.max() / (1.2 * LONGEST), 1)
    width, height = np.maximum(extent / zoom, 4 * CELL).round()
    return view @ np.array([[zoom, 0, left], [0, zoom, top], [0, 0, 1]]), (int(width), int(height))

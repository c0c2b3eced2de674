"""Flattens a page with no markers: by its corners, then the run of its writing, then the bend of its ruled lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.books.outline import Outline, find_outline
from recognition.pages.files import Photo
from recognition.pages.flat import COARSE, evened, resampled
from recognition.pages.ink import thin_marks
from recognition.pages.markers import project

SHORTEST, LONGEST = 1300, 2000  # The flat picture's longer side.
ROUGH = 1000  # That of the picture in which the page's shape is measured.
RIM = 9  # Pixels at the paper's edge that are never writing.
STRIP, RUN = 8, 12  # A rule is followed through strips so many pixels wide, so many at a time.
CELL = 48
SLOPES = np.linspace(-0.18, 0.18, 37)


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
    marks = darkness & cv2.erode(inside, np.ones((RIM, RIM), np.uint8))
    view, size = _square_on(outline)
    turn = _skew(_seen(cv2.blur(marks, (2, 2)), factor, view, size, ROUGH / 2))
    view, size = _turned(view, size, turn, outline)

    rough = _seen(marks, factor, view, size, ROUGH)
    down, across = _bend(rough), _bend(np.ascontiguousarray(rough.T)).T

    def in_photo(points: np.ndarray) -> np.ndarray:
        shifts = [_sample(bend, points / size) * max(size) / max(rough.shape) for bend in (across, down)]
        return project(view, points + np.column_stack(shifts))

    as_lit, outside = resampled(photo, size, in_photo)
    height, width = outside.shape
    cells = (np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1).reshape(-1, 2) + 0.5) * COARSE
    xs, ys = (in_photo(cells) / factor).astype(int).clip(0, np.array(inside.shape[::-1]) - 1).T
    paper = inside[ys, xs].reshape(height, width) * ~outside
    # Where no outline was found, the desk is inside it too. The paper is the brighter.
    green = cv2.resize(as_lit, (width, height))[..., 1] & paper
    picture, covered = evened(as_lit, green >= np.percentile(green, 100 - 40 * (paper > 0).mean()))
    paper = cv2.erode(paper * ~_reaching_in(covered), np.ones((3, 3), np.uint8))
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
    width, height = np.maximum(extent * np.clip(extent.max(), SHORTEST, LONGEST) / extent.max(), 2 * CELL * 2).round()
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


def _bend(darkness: np.ndarray) -> np.ndarray:
    """For a grid of places, how far down the ruled line through each has strayed. All zero on plain paper."""
    slopes, weights = _slopes(darkness)
    if (weights > 0).mean() < 0.15:
        return np.zeros((2, 2), np.float32)
    rows, columns = slopes.shape
    y, x = (axis.ravel() for axis in np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij"))
    terms = np.polynomial.legendre.legvander2d(x, y, (5, 2))
    stiffness = 0.01 * np.diag(np.add.outer(np.arange(6) ** 2, 2 * np.arange(3) ** 2).ravel() + 0.01)
    trust = weights.ravel()
    for slack in (0.04, 0.02, 0.01, 0.01):  # Writing, and the desk's grain, have slopes of their own.
        weighted = terms.T * trust
        fitted = terms @ np.linalg.solve(weighted @ terms + stiffness, weighted @ slopes.ravel())
        trust = weights.ravel() / (1 + ((fitted - slopes.ravel()) / slack) ** 2) ** 2
    field = fitted.reshape(rows, columns).clip(SLOPES[0], SLOPES[-1])
    # Each line is followed outwards from the middle, since its slope changes as it strays.
    step, heights = darkness.shape[1] / columns, (np.arange(rows) + 0.5) * darkness.shape[0] / rows
    shifts = np.zeros((rows, columns + 1), np.float32)
    for column in range(columns // 2, columns):
        shifts[:, column + 1] = shifts[:, column] + step * np.interp(
            heights + shifts[:, column], heights, field[:, column]
        )
    for column in reversed(range(columns // 2)):
        here = shifts[:, column + 1]
        shifts[:, column] = here - step * np.interp(heights + here, heights, field[:, column])
    centres = np.linspace(-0.5, rows - 0.5, rows + 1)
    return np.array([np.interp(centres, np.arange(rows), column) for column in shifts.T], np.float32).T


def _slopes(darkness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each cell, the slope at which thin lines run through it, and how plainly they do."""
    height, width = darkness.shape
    faint = np.minimum(darkness, 40)  # So that a pale rule counts for as much as a dark stroke.
    strips = cv2.resize(faint, (width // STRIP, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    strips -= cv2.blur(strips, (1, 5))
    runs = max(width // STRIP // (RUN // 2), 2)
    middles = (np.arange(runs) + 0.5) * strips.shape[1] / runs
    starts = (middles - RUN / 2).round().astype(int).clip(0, max(strips.shape[1] - RUN, 0))
    windows = np.stack([strips[:, start : start + RUN] for start in starts])
    # A shift is a phase, so one product shears and sums every window at every slope.
    length = cv2.getOptimalDFTSize(height)
    spectra = np.fft.rfft(windows, length, axis=1).transpose(1, 0, 2)
    offsets = np.outer((np.arange(spectra.shape[2]) - (spectra.shape[2] - 1) / 2) * STRIP, SLOPES)
    phases = (2 * np.pi * np.fft.rfftfreq(length)[:, None, None] * offsets).astype(np.float32)
    sums = np.fft.irfft(spectra @ (np.cos(phases) + 1j * np.sin(phases)), length, axis=0)[:height]
    rows = max(height // CELL, 2)
    energy = np.add.reduceat(sums**2, np.arange(rows) * height // rows, axis=0)
    best = energy[..., 1:-1].argmax(axis=-1, keepdims=True) + 1
    before, peak, after = (np.take_along_axis(energy, best + step, -1)[..., 0] for step in (-1, 0, 1))
    between = ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6)).clip(-1, 1)
    plainness = peak / (np.median(energy, axis=-1) + 500)
    return SLOPES[best[..., 0]] + between * (SLOPES[1] - SLOPES[0]), ((plainness - 3) / 2).clip(0, 1)


def _sample(grid: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Bilinear, in a grid whose outermost values lie on the picture's edges."""
    last = np.array(grid.shape[::-1]) - 1
    places = fractions.clip(0, 1) * last
    cells = np.minimum(places.astype(int), last - 1)
    (x, y), (across, down) = cells.T, (places - cells).T
    upper, lower = (grid[row, x] * (1 - across) + grid[row, x + 1] * across for row in (y, y + 1))
    return upper * (1 - down) + lower * down

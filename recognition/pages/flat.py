"""The page as if scanned: upright, flat and evenly lit."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.fitting import Fit
from recognition.pages.layout import Box, Layout
from recognition.pages.masks import closed

SCALE = 6  # Pixels a millimetre: 152 dpi.
COARSE = 8  # Light changes slowly, so it is measured in cells of this many pixels.
MESH = 48
WHITE = 245


@dataclass(frozen=True)
class FlatPage:
    layout: Layout
    picture: np.ndarray  # RGB
    hidden: np.ndarray  # In coarse cells: out of the frame, under something that isn't paper, or lost in glare.
    dots_found: np.ndarray

    def jpeg(self) -> bytes:
        return as_jpeg(self.picture)

    def hides(self, box: Box) -> bool:
        return bool(self.hidden[box.pixels(SCALE / COARSE)].any())


def as_jpeg(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 72])[1].tobytes()


def unbend(photo: np.ndarray, layout: Layout, fit: Fit) -> FlatPage:
    size = round(layout.width * SCALE), round(layout.height * SCALE)
    flat, outside = resampled(photo, size, lambda points: fit.in_photo(points / SCALE))
    picture, covered = evened(flat)
    return FlatPage(layout, picture, outside | covered, fit.dots_found)


def resampled(
    photo: np.ndarray, size: tuple[int, int], in_photo: Callable[[np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """A picture, given where a mesh of its points is in the photo, and its coarse cells that are out of the frame."""
    width, height = size
    # The mesh has a spare cell on every side, because enlarging a grid holds its outermost values still.
    xs, ys = ((np.arange(-1, side // MESH + 2) + 0.5) * MESH for side in size)
    mesh = in_photo(np.stack(np.meshgrid(xs, ys), axis=-1))
    detail = float(np.linalg.norm(np.diff(mesh, axis=0), axis=-1).mean()) / MESH
    if detail > 1.4:  # Sampling alone would skip over thin strokes.
        photo = cv2.GaussianBlur(photo, (0, 0), 0.4 * detail)
    sources = cv2.resize(mesh.astype(np.float32), None, fx=MESH, fy=MESH)[MESH : MESH + height, MESH : MESH + width]
    picture = cv2.remap(photo, sources, np.empty(0), cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    cells = cv2.resize(sources, None, fx=1 / COARSE, fy=1 / COARSE, interpolation=cv2.INTER_NEAREST)
    return picture, np.asarray(((cells < 0) | (cells >= photo.shape[1::-1])).any(axis=-1))


def evened(picture: np.ndarray, sample: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The picture in even light, and its coarse cells that show something other than paper.

    `sample` picks cells that are surely paper, where most of the picture may not be.
    """
    paper = _paper(picture)
    colour = np.maximum(
        np.median(paper[::4, ::4].reshape(-1, 3) if sample is None else paper[sample], axis=0), 1
    ).astype(np.float32)
    red, green, blue = cv2.split(paper / colour)
    brightest, dullest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    covered = (dullest < 0.72 * brightest) | (brightest < 0.25)

    # One tint for the whole page and a limit on brightening leave a thumb looking like a thumb.
    light = np.maximum(cv2.blur(green, (3, 3)), 0.4)[..., None] * colour
    return cv2.divide(picture, cv2.resize(cv2.convertScaleAbs(light), picture.shape[1::-1]), scale=WHITE), covered


def _paper(picture: np.ndarray) -> np.ndarray:
    """The colour that each coarse cell would have with nothing printed or written on it."""
    small = cv2.blur(cv2.resize(picture, None, fx=1 / COARSE, fy=1 / COARSE), (2, 2))
    return closed(small, 9, 9)

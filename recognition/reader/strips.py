"""Turns a grey crop into the network's input. The weights were trained on exactly this."""

import cv2
import numpy as np
from numpy.typing import NDArray

Gray = NDArray[np.uint8]  # Dark writing on light paper.
Strip = NDArray[np.float32]  # Ink from 0 (paper) to 1 (the darkest stroke), at the network's height.

FRAME = 4  # Columns.

_ABOVE, _BESIDE = 4, 8  # Margins around the writing.
_WIDTH_STEP = 32
_WIDEST = 2048
_PITCH = 12  # Columns from one stroke to the next.
_EVENING = 0.7  # How far towards that pitch the writing is brought.
_FEWEST_STROKES = 3  # A lone letter has no pitch to speak of.
_GRAIN = 0.06  # Paper is this uneven by itself.
_FAINTEST_PEN = 0.15
_STROKE = 0.3


def find_ink(crop: Gray) -> Strip | None:
    """The writing, cut tight and freed of the paper's shade, or None if there is none."""
    if not crop.size:
        return None
    reach = max(crop.shape[0] // 4, 7) | 1
    paper = cv2.morphologyEx(crop, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8), borderType=cv2.BORDER_REFLECT)
    ink: Strip = np.float32(1 - _GRAIN) - np.divide(crop, np.maximum(paper, 1), dtype=np.float32)
    ink[paper == 0] = 0
    rank = int(0.995 * (ink.size - 1))
    # Among so many equal values, sorting beats partitioning.
    darkest = max(float(np.sort(ink, axis=None)[rank]), _FAINTEST_PEN)
    if darkest < 2 * _FAINTEST_PEN and _only_grain(ink):
        return None
    left, top, width, height = cv2.boundingRect((ink > _STROKE * darkest).view(np.uint8))
    return (ink[top : top + height, left : left + width] / darkest).clip(0, 1) if width else None


def _only_grain(ink: Strip) -> bool:
    """Whether nothing stands out from the noise of the paper and the camera."""
    smooth = cv2.blur(ink, (3, 3))
    low, middle = np.percentile(smooth, [16, 50])
    return bool(smooth.max() - middle < 7 * (middle - low))


def to_strip(ink: Strip, height: int, stretch: float = 1.0) -> Strip:
    """Stands the ink upright, evens its pitch and pads it. Nothing else has a say, so a batch can't change a reading.

    Cramped writing is widened. Wide writing, which is mostly a word with no tall letters, is made smaller.
    """
    room = height - 2 * _ABOVE
    slant, strokes = measure(ink, room)
    ink = _upright(ink, slant)
    natural = ink.shape[1] * room / ink.shape[0]
    evening = min(max((_PITCH * max(strokes, _FEWEST_STROKES) / natural) ** _EVENING, 0.4), 1.6)
    tall = round(room * min(max(evening**_EVENING, 0.6), 1))
    wide = min(max(round(natural * evening * stretch), 1), _WIDEST)
    strip = np.zeros((height, -(-(wide + 2 * _BESIDE) // _WIDTH_STEP) * _WIDTH_STEP), np.float32)
    top = (height - tall) // 2
    strip[top : top + tall, _BESIDE : _BESIDE + wide] = resized(ink, wide, tall)
    return strip


def across(strip: Strip, frames: NDArray[np.intp]) -> NDArray[np.float64]:
    """Where these frames fall on the strip's ink, from 0 at its left end to 1 at its right."""
    wide = np.flatnonzero(strip.any(axis=0)).max(initial=0) + 1 - _BESIDE
    return (((frames + 0.5) * FRAME - _BESIDE) / max(wide, 1)).clip(0, 1)


def measure(ink: Strip, tall: int) -> tuple[float, float]:
    """How far the strokes lean to the right, and how many of them the busiest rows cross."""
    wide = min(max(round(ink.shape[1] * tall / ink.shape[0]), 1), 2 * _WIDEST)
    small = cv2.copyMakeBorder(resized(ink, wide, tall), 2, 2, 2, 2, cv2.BORDER_CONSTANT)
    solid = np.minimum(small, 0.5)
    strokes = float(np.convolve(np.abs(solid[:, 1:] - solid[:, :-1]).sum(axis=1), [0.2] * 5).max())
    smooth = cv2.GaussianBlur(small, (5, 5), 1)
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    steep = dx * (np.abs(dy) < 1.2 * np.abs(dx))
    slant = float(np.vdot(steep, dy) / (np.vdot(steep, dx) + 1e-6))
    # Leaving out shallow strokes understates the lean. A stroke or two may be a 7 or a slash, and not a lean at all.
    return 1.3 * slant * min(strokes / 4, 1), strokes


def _upright(ink: Strip, slant: float) -> Strip:
    tall, wide = ink.shape
    shift = slant * tall
    sheared = cv2.warpAffine(ink, np.array([[1, slant, max(-shift, 0)], [0, 1, 0]]), (wide + int(abs(shift)) + 1, tall))
    left, _, wide, _ = cv2.boundingRect((sheared > _STROKE).view(np.uint8))
    return np.asarray(sheared[:, left : left + wide]) if wide else ink


def resized(ink: Strip, wide: int, tall: int) -> Strip:
    method = cv2.INTER_AREA if tall < ink.shape[0] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(ink, (wide, tall), interpolation=method))

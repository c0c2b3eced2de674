"""Turns a grey crop into the network's input. The weights were trained on exactly this."""

import cv2
import numpy as np
from numpy.typing import NDArray

Gray = NDArray[np.uint8]  # Dark writing on light paper.
Strip = NDArray[np.float32]  # Ink from 0 (paper) to 1 (the darkest stroke), at the network's height.

_ABOVE, _BESIDE = 4, 8  # Margins around the writing.
_WIDTH_STEP = 32
_WIDEST = 2048
_FRAME = 4  # Columns.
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
    darkest = max(float(np.partition(ink, rank, axis=None)[rank]), _FAINTEST_PEN)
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
    """Scales and pads the ink. The padding depends on nothing else, so that a batch cannot change a reading."""
    tall, wide = _scaled(ink, height, stretch)
    strip = np.zeros((height, -(-(wide + 2 * _BESIDE) // _WIDTH_STEP) * _WIDTH_STEP), np.float32)
    method = cv2.INTER_AREA if tall < ink.shape[0] else cv2.INTER_LINEAR
    strip[_ABOVE:-_ABOVE, _BESIDE : _BESIDE + wide] = cv2.resize(ink, (wide, tall), interpolation=method)
    return strip


def across(ink: Strip, height: int, frames: NDArray[np.intp]) -> NDArray[np.float64]:
    """Where these frames of its strip fall on the ink, from 0 at its left end to 1 at its right."""
    return (((frames + 0.5) * _FRAME - _BESIDE) / _scaled(ink, height)[1]).clip(0, 1)


def _scaled(ink: Strip, height: int, stretch: float = 1.0) -> tuple[int, int]:
    tall = height - 2 * _ABOVE
    return tall, min(max(round(ink.shape[1] * (tall / ink.shape[0]) * stretch), 1), _WIDEST)

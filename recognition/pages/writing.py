"""Cleans one line's ink for the reader: drops specks and what was rubbed out, and notices what it can't be sure of."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.flat import SCALE
from recognition.pages.ink import Marks
from recognition.pages.layout import Box
from recognition.pages.masks import grown, reaching
from recognition.pages.sharing import Share
from recognition.pages.ticks import count_ticks

MARGIN = 10
SHARPENING = 3
SHORTEST_STROKE = 1.8 * SCALE
LEAST_INK = 0.8 * SCALE**2
SPECK_REACH = (3.0, 3.0)  # An accent or a full stop is within this many mm of a letter, down and across.
# As shares of the pen's darkness: a stroke reaches the first somewhere, and goes on for as long as it has the second.
STROKE_PEAK, STROKE_EDGE = 0.35, 0.2


@dataclass(frozen=True)
class Writing:
    gray: np.ndarray
    box: Box
    ys: np.ndarray  # The page's pixels that its strokes cover.
    xs: np.ndarray
    pen: float  # The darkness of its strokes.
    crispness: float  # Near 1 for a stroke, and near 0 for a smear.
    unclear: bool
    ticks: int  # And crosses.


def clean(ink: Marks, share: Share) -> Writing | None:
    if len(share.xs) < LEAST_INK:
        return None
    top, left = share.ys.min() - MARGIN, share.xs.min() - MARGIN
    window = np.s_[top : share.ys.max() + MARGIN + 1, left : share.xs.max() + MARGIN + 1]
    own = np.zeros(ink.darkness[window].shape, np.uint8)
    own[share.ys - top, share.xs - left] = 1
    darkness = ink.darkness[window] * grown(own, 3, 3)

    long_strokes = _letters(own)
    if long_strokes.sum() < LEAST_INK:
        return None
    pen = _pen(darkness[long_strokes > 0])
    strokes = reaching(own & (darkness >= STROKE_EDGE * pen), darkness >= STROKE_PEAK * pen)
    letters = _letters(strokes)
    if not letters.any():
        strokes = letters = long_strokes
    strokes = reaching(strokes, grown(letters, *(2 * round(reach * SCALE) + 1 for reach in SPECK_REACH)) > 0)

    kept = darkness * grown(strokes, 3, 3)
    x, y, width, height = cv2.boundingRect(strokes)
    ys, xs = np.divmod(np.flatnonzero(strokes.view(bool)), strokes.shape[1])
    passed_over = own & (darkness >= max(0.25 * pen, ink.faintest)) & (grown(strokes, 4 * SCALE, 2 * SCALE) == 0)
    fine = cv2.morphologyEx(ink.darkness[window], cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))
    return Writing(
        gray=_for_reader(np.pad(kept[y - 1 : y + height + 1, x - 1 : x + width + 1], MARGIN)),
        box=Box(*(float(edge) / SCALE for edge in (left + x, top + y, left + x + width, top + y + height))),
        ys=top + ys,
        xs=left + xs,
        pen=pen,
        crispness=float(fine[letters > 0].sum() / max(darkness[letters > 0].sum(), 1)),
        unclear=share.contested or _is_stacked(letters) or bool(_letters(passed_over).sum() > 3 * LEAST_INK),
        ticks=count_ticks(letters),
    )


def _for_reader(darkness: np.ndarray) -> np.ndarray:
    """Dark, sharp and twice the size: the reader learnt from scans, where a lens has not filled in the loops."""
    soft = darkness.astype(np.float32)
    sharp = soft + SHARPENING * (soft - cv2.GaussianBlur(soft, (0, 0), 1))
    large = cv2.resize(sharp, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC).clip(0)
    strokes = np.sort(sharp[sharp > 0.2 * sharp.max()])
    return 255 - cv2.convertScaleAbs(large, alpha=220 / float(strokes[int(0.9 * len(strokes))]))


def _pen(darkness: np.ndarray) -> float:
    """Judged on the darker pixels alone, since a smudge under a word can be far larger than the word."""
    ordered = np.sort(darkness)
    dark = ordered[ordered >= 0.4 * ordered[-int(LEAST_INK)]]
    return float(dark[int(0.8 * len(dark))])


def _letters(mask: np.ndarray) -> np.ndarray:
    """The pieces too long to be a dot or a speck."""
    letters = mask.copy()
    outlines, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, outline in enumerate(outlines):
        if nesting[0, index, 3] < 0 and max(cv2.boundingRect(outline)[2:]) < SHORTEST_STROKE:  # Not a hole's.
            cv2.drawContours(letters, [outline], 0, (0,), cv2.FILLED)
    return letters


def _is_stacked(letters: np.ndarray) -> bool:
    """Whether letters stand over other letters, as a correction does. Accents and cross-bars are too flat to count."""
    outlines, _ = cv2.findContours(letters, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines])
    left, top, width, height = boxes[boxes[:, 3] >= 2 * SCALE].T
    overlap = np.minimum.outer(left + width, left + width) - np.maximum.outer(left, left)
    clear_above = (top + 0.8 * height)[:, None] <= top
    return bool(((overlap > 0) & clear_above).any(axis=1) @ width >= 3.5 * SCALE)

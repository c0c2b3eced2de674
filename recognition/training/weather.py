"""What an unsteady hand, a pencil, ruled paper and a camera do to writing. Ink here runs from 0 (paper) to 1."""

import cv2
import numpy as np

from recognition.reader.strips import Gray, Strip

_TALLEST = 64
_SPARE = 10  # Around the writing, for it to be bent into.


def weather(ink: Strip, neighbour: Strip, harshness: float, rng: np.random.Generator) -> Gray:
    """A crop of the ink as it might reach the reader. `neighbour` is other writing, which may stray into it."""

    def happens(share: float) -> bool:
        return rng.random() < share * harshness

    ink = _bent(ink, harshness, rng)
    if happens(0.6):
        ink = _other_nib(ink, rng)
    if happens(0.35):  # Pencil catches on the paper's grain, and pressure comes and goes.
        ink *= 1 - rng.uniform(0.1, 0.6) * (0.5 + 0.3 * _field(ink, 2, rng) + 0.3 * _field(ink, 14, rng)).clip(0, 1)
    if happens(0.04):
        ink = np.maximum(ink, cv2.GaussianBlur(_fitted(neighbour, ink), (0, 0), 1.5) * rng.uniform(0.1, 0.35))
    if happens(0.12):
        _add_next_line(ink, neighbour, rng)
    if happens(0.2):
        ink = np.maximum(ink, _rules(ink, rng))
    elif happens(0.06):  # Taking a printed line away takes some of each stroke that crossed it.
        row = int(len(ink) * rng.uniform(0.55, 0.85))
        ink[row : row + rng.integers(1, 3)] *= rng.uniform(0, 0.6)
    if happens(0.25):
        ink = _small_or_soft(ink, rng)
    if happens(0.05):
        ink = (ink > ink.max() * rng.uniform(0.3, 0.5)).astype(np.float32)
    paper = rng.uniform(190, 255) * (1 - ink * rng.uniform(0.4, 1))
    if happens(0.4):
        paper = paper + rng.uniform(1, 6) * _field(ink, 1, rng) + rng.uniform(0, 8) * _field(ink, 24, rng)
    return paper.clip(0, 255).astype(np.uint8)


def _field(like: Strip, cell: int, rng: np.random.Generator) -> Strip:
    """Random hills about `cell` pixels across."""
    height, width = like.shape
    return np.asarray(
        cv2.resize(rng.standard_normal((height // cell + 2, width // cell + 2), np.float32), (width, height))
    )


def _bent(ink: Strip, harshness: float, rng: np.random.Generator) -> Strip:
    if len(ink) > _TALLEST:
        ink = _scaled(ink, _TALLEST / len(ink))
    slant, tilt = rng.normal(0, harshness, 2).clip(-2, 2) * (0.16, min(0.05, 5 / ink.shape[1]))
    beside = _SPARE + int(abs(slant) * len(ink) / 2)
    ink = np.pad(ink, ((_SPARE, _SPARE), (beside, beside)))
    height, width = ink.shape
    x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    sway, tremor = (rng.uniform(0, harshness, 2) * (2.4, 0.9) * min(height / 60, 1)).tolist()
    from_x = x + float(slant) * (y - height / 2) + sway * _field(ink, 18, rng) + tremor * _field(ink, 7, rng)
    from_y = y + float(tilt) * (x - width / 2) + sway * _field(ink, 22, rng) + tremor * _field(ink, 7, rng)
    ink = np.asarray(cv2.remap(ink, from_x, from_y, cv2.INTER_LINEAR))
    left, top, width, height = cv2.boundingRect((ink > 0.15).view(np.uint8))
    before, above, after, below = rng.integers(1, _SPARE, 4)
    return ink[max(top - above, 0) : top + height + below, max(left - before, 0) : left + width + after]


def _other_nib(ink: Strip, rng: np.random.Generator) -> Strip:
    if rng.random() < 0.5:
        ink = ink + (cv2.dilate(ink, np.ones(rng.integers(2, 4, 2), np.uint8)) - ink) * rng.uniform(0.2, 0.9)
    return ink ** float(np.exp(rng.uniform(-0.4, 0.7)))


def _add_next_line(ink: Strip, neighbour: Strip, rng: np.random.Generator) -> None:
    """Tails from the line above, or the tops of the line below."""
    other, rows = _fitted(neighbour, ink), max(int(len(ink) * rng.uniform(0.08, 0.26)), 1)
    edge, tips = (ink[:rows], other[-rows:]) if rng.random() < 0.5 else (ink[-rows:], other[:rows])
    np.maximum(edge, tips, out=edge)


def _fitted(other: Strip, ink: Strip) -> Strip:
    other = _scaled(other, len(ink) / len(other))
    return np.asarray(cv2.resize(other[:, : ink.shape[1]], ink.shape[::-1]))


def _rules(ink: Strip, rng: np.random.Generator) -> Strip:
    """The line that is written on, and sometimes a dashed one through the letters, one above, and a margin."""
    height, width = ink.shape
    rows = ink.sum(axis=1)
    body = np.flatnonzero(rows >= 0.45 * rows.max())
    x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    y = y + rng.uniform(-0.02, 0.02) * (x - width / 2)
    lines = np.zeros_like(ink)
    for share, row, dashed in [
        (0.92, body[-1] + rng.normal(2, 3), 0.1),
        (0.3, body[0] + rng.normal(0, 4), 0.75),
        (0.35, rng.uniform(0, 0.2 * height), 0.1),
    ]:
        if rng.random() < share:
            dashes = np.sin(x * rng.uniform(0.25, 1)) > (0 if rng.random() < dashed else -2)
            np.maximum(lines, np.exp(-(((y - row) / rng.uniform(0.6, 1.6)) ** 2)) * dashes, out=lines)
    if rng.random() < 0.12:
        lines[:, rng.integers(width) :: rng.integers(30, 200)] = 0.6
    return (lines * ink.max() * rng.uniform(0.2, 1.15)).clip(0, 1)


def _small_or_soft(ink: Strip, rng: np.random.Generator) -> Strip:
    if rng.random() < 0.35:
        ink = np.asarray(cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.8, 1.7) * min(len(ink) / 50, 1)))
    else:
        ink = _scaled(ink, min(rng.uniform(17, 34) / len(ink), 1))
    return ink / max(float(ink.max()), 0.4)


def _scaled(ink: Strip, factor: float) -> Strip:
    size = [max(round(side * factor), 1) for side in ink.shape[::-1]]
    return np.asarray(cv2.resize(ink, size, interpolation=cv2.INTER_AREA))

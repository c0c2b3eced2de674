"""Measures how a page curls, from the bend of its ruled lines."""

import cv2
import numpy as np

STRIP, RUN = 8, 12  # A rule is followed through strips so many pixels wide, so many at a time.
CELL = 48
SLOPES = np.linspace(-0.18, 0.18, 37)


def find_bend(darkness: np.ndarray) -> np.ndarray:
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


def bend_at(bend: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """At a mesh of points, given as fractions of the picture, whose edges the grid's outermost values lie on."""
    places = fractions.clip(0, 1) * (np.array(bend.shape[::-1]) - 1)
    across, down = cv2.split(places.astype(np.float32))  # OpenCV 5.1 misreads a two-channel map for a float image.
    return cv2.remap(bend, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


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

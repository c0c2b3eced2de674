"""The cleaned ink of a line, and where it lies on the page."""

from dataclasses import dataclass

import numpy as np

_INKED = 190  # Greys darker than this are strokes.
_MARGIN = 12


@dataclass(frozen=True, eq=False)
class Cutout:
    gray: np.ndarray
    left: float  # Where the ink starts and ends, as fractions of the picture.
    right: float

    def between(self, left: float, right: float) -> np.ndarray:
        """The ink of one stretch, such as a word of a dictation."""
        inked = np.flatnonzero(self.gray.min(axis=0) < _INKED)
        if not inked.size or (left < self.left + 1e-3 and right > self.right - 1e-3):
            return self.gray
        start, stop = np.interp([left, right], [self.left, self.right], [inked[0], inked[-1] + 1]).round().astype(int)
        return np.pad(self.gray[:, start:stop], ((0, 0), (_MARGIN, _MARGIN)), constant_values=255)

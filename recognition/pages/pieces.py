"""Measures ink that is held as lists of pixels, which is far quicker than going over a page of mostly bare paper."""

import cv2
import numpy as np


def pieces_of(ys: np.ndarray, xs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's connected piece, and each piece's left, top, width, height and area.

    OpenCV would measure the bare paper too, which takes several times as long.
    """
    if not len(ys):
        return np.zeros(0, int), np.zeros((0, 5), int)
    mask = np.zeros((np.ptp(ys) + 1, np.ptp(xs) + 1), np.uint8)
    at = (ys - ys.min()) * mask.shape[1] + xs - xs.min()
    mask.ravel()[at] = 1
    pieces = cv2.connectedComponents(mask)[1].ravel()[at].astype(int) - 1
    (left, width), (top, height) = extents(pieces, xs), extents(pieces, ys)
    return pieces, np.column_stack([left, top, width, height, np.bincount(pieces)])


def extents(pieces: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each piece starts, and how far it reaches."""
    firsts, lasts = np.full((2, pieces.max() + 1), [[places.max()], [0]], places.dtype)
    np.minimum.at(firsts, pieces, places)
    np.maximum.at(lasts, pieces, places)
    return firsts, lasts - firsts + 1


def inked_spans(xs: np.ndarray, least_gap: float) -> np.ndarray:
    """The first and last column of each stretch that has no gap so wide."""
    columns = np.flatnonzero(np.bincount(xs))
    breaks = np.flatnonzero(np.diff(columns) > least_gap)
    return np.column_stack([columns[np.append(0, breaks + 1)], columns[np.append(breaks, -1)]])

"""Short names for what is often done to a mask, or to a map of darkness. Sizes are in pixels."""

import cv2
import numpy as np


def grown(mask: np.ndarray, down: int, across: int) -> np.ndarray:
    return cv2.dilate(mask, np.ones((down, across), np.uint8))


def shrunk(mask: np.ndarray, down: int, across: int) -> np.ndarray:
    return cv2.erode(mask, np.ones((down, across), np.uint8))


def opened(mask: np.ndarray, down: int, across: int) -> np.ndarray:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((down, across), np.uint8))


def closed(mask: np.ndarray, down: int, across: int) -> np.ndarray:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((down, across), np.uint8))


def reaching(mask: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The pieces that have a seed in them."""
    count, labels = cv2.connectedComponents(mask)
    return mask & (np.bincount(labels[seeds], minlength=count) > 0)[np.asarray(labels, int)]


def measured(mask: np.ndarray) -> list[list[int]]:
    """The left, top, width, height and area of each piece."""
    return cv2.connectedComponentsWithStats(mask)[2][1:].tolist()

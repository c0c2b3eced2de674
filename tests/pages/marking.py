"""What a teacher adds to a page, and what shows through it. Places are in millimetres."""

import cv2
import numpy as np

from recognition.training.photos import cover_of, write_on

TICK = [[(0, -2), (2, 0), (7, -6)]]
CROSS = [[(0, -4.5), (4, 0)], [(4, -4.5), (0, 0)]]


def draw(page, mark, x, y, pen):
    per_mm = page.shape[1] / 210
    for stroke in mark:
        points = (np.add(stroke, (x, y - 0.7)) * per_mm).astype(np.int32)
        cv2.polylines(page, [points], False, pen, round(0.35 * per_mm), cv2.LINE_AA)


def with_show_through(page, hand, rows):
    """The back has a line of writing at each of these heights."""
    per_mm, rng, back = page.shape[1] / 210, np.random.default_rng(0), np.full_like(page, 255)
    for y in rows:
        cover = cover_of(hand.write("my friend kept the green jumper after that party", rng))
        zoom = 175 * per_mm / cover.shape[1]
        top = round(y * per_mm - 0.7 * zoom * len(cover))
        write_on(back, cover, round(10 * per_mm), top, zoom, 0.0, np.full(3, 0.14))
    return cv2.multiply(page, cv2.GaussianBlur(cv2.flip(back, 1), (0, 0), 0.12 * per_mm), scale=1 / 255)

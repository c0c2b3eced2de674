"""The ways in which a filled sheet reaches Penmark, each as a function from a blank page and its inks to a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from recognition.pages.layout import Layout
from recognition.training.photos import Colour, Shot, fill, photograph


@dataclass(frozen=True)
class Sheet:
    page: np.ndarray
    layout: Layout
    inks: Mapping[int, np.ndarray]
    rng: np.random.Generator

    @property
    def per_mm(self) -> float:
        return self.page.shape[1] / self.layout.width

    def filled(self, pen: Colour | None = None, size: float | None = None, stray: float = 0.5) -> np.ndarray:
        return fill(self.page, self.layout, self.inks, self.rng, pen, size, stray)

    def shoot(self, page: np.ndarray, shot: Shot | None = None, megapixels: float = 12) -> bytes:
        return photograph(page, self.rng, megapixels, shot)


def reprinted(page: np.ndarray, scale: float, widen: float = 1) -> np.ndarray:
    """Printed smaller, in the middle of paper that may be wider."""
    height, width = page.shape[0], round(page.shape[1] * widen)
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    down, across = height - small.shape[0], width - small.shape[1]
    margins = (down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)
    return np.pad(small, margins, constant_values=255)


def without_marker(sheet: Sheet, corner: int) -> Sheet:
    page = sheet.page.copy()
    left, top, right, bottom = (round(edge * sheet.per_mm) for edge in sheet.layout.markers[corner].grown(2))
    page[top:bottom, left:right] = 255
    return replace(sheet, page=page)


def rubbed_out(sheet: Sheet) -> Sheet:
    """With the pale, smeared ghost of another answer on every line."""
    others = list(sheet.inks.values())[::-1]
    ghosts = replace(sheet, page=np.full_like(sheet.page, 255), inks=dict(zip(sheet.inks, others, strict=True)))
    smears = cv2.GaussianBlur(ghosts.filled(pen=(200, 200, 200)), (0, 0), 0.45 * sheet.per_mm)
    return replace(sheet, page=cv2.multiply(sheet.page, smears, scale=1 / 255))


def black_lines(sheet: Sheet) -> Sheet:
    return replace(sheet, page=cv2.threshold(sheet.page, 215, 255, cv2.THRESH_BINARY)[1])


def scanned(page: np.ndarray, rng: np.random.Generator, threshold: int | None = None) -> bytes:
    """A slightly crooked scan at the page's own resolution: grey, or black and white at the threshold."""
    gray = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    skew = cv2.getRotationMatrix2D((gray.shape[1] / 2, gray.shape[0] / 2), rng.uniform(-1.5, 1.5), 1)
    gray = cv2.warpAffine(gray, skew, gray.shape[::-1], borderValue=(255,))
    if threshold:
        gray = cv2.threshold(gray, threshold, 255, cv2.THRESH_BINARY)[1]
    return cv2.imencode(".png" if threshold else ".jpg", gray)[1].tobytes()


def messaged(jpeg: bytes) -> bytes:
    photo = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
    small = cv2.resize(photo, (1200, 1600), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()


BRIGHT_PENS = ((210, 30, 40), (30, 150, 70), (240, 140, 30), (150, 60, 190), (240, 110, 170))

CONDITIONS: dict[str, Callable[[Sheet], bytes]] = {
    "phone photo": lambda s: s.shoot(s.filled()),
    "turned any way": lambda s: s.shoot(s.filled(), Shot(turn=180)),
    "steep angle": lambda s: s.shoot(s.filled(), Shot(tilt=0.14)),
    "deep shadow": lambda s: s.shoot(s.filled(), Shot(shadow=0.7)),
    "curled": lambda s: s.shoot(s.filled(), Shot(curl=5)),
    "soft focus": lambda s: s.shoot(s.filled(), Shot(blur=0.35)),
    "faint pencil": lambda s: s.shoot(s.filled(pen=(190, 190, 192))),
    "coloured pen": lambda s: s.shoot(s.filled(pen=BRIGHT_PENS[s.rng.integers(len(BRIGHT_PENS))])),
    "small writing": lambda s: s.shoot(s.filled(size=1.9)),
    "large, off the line": lambda s: s.shoot(s.filled(size=5, stray=1.6)),
    "over a rubbing-out": lambda s: s.shoot(rubbed_out(s).filled()),
    "printed at 90%": lambda s: s.shoot(reprinted(s.filled(), 0.9)),
    "fitted to Letter": lambda s: s.shoot(reprinted(s.filled(), 0.97, 1.093)),
    "marker missing": lambda s: s.shoot(without_marker(s, int(s.rng.integers(4))).filled()),
    "black lines": lambda s: s.shoot(black_lines(s).filled()),
    "messaging app": lambda s: messaged(s.shoot(s.filled())),
    "grey scan": lambda s: scanned(s.filled(), s.rng),
    "1-bit scan": lambda s: scanned(s.filled(), s.rng, threshold=190),
}

"""Synthetic homework: ink written on a printed page, and that page as a phone would photograph it."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.pages.layout import Layout, Rule
from recognition.training.pen import X_HEIGHT

Colour = tuple[int, int, int]

PENS: tuple[Colour, ...] = ((85, 85, 90), (105, 105, 110), (65, 65, 70), (30, 50, 140), (25, 25, 30))
DESKS: tuple[Colour, ...] = ((150, 105, 65), (196, 164, 120), (70, 72, 78), (205, 205, 200), (60, 95, 120))


@dataclass(frozen=True)
class Shot:
    """How a photo is taken. Each amount is the most that is drawn at random."""

    turn: float = 6  # Degrees either way.
    tilt: float = 0.04  # How far a corner strays, as a share of the page's size.
    shadow: float = 0.3
    curl: float = 0  # Millimetres by which the middle of the page seems to move.
    blur: float = 0.12  # Millimetres.


def fill(
    blank: np.ndarray,
    layout: Layout,
    inks: Mapping[int, np.ndarray],
    rng: np.random.Generator,
    pen: Colour | None = None,
    size: float | None = None,
    stray: float = 0.5,
) -> np.ndarray:
    """An RGB copy of the page with each question's ink on its lines, wrapped between words where it has several.

    X_HEIGHT pixels of ink become `size` millimetres, and miss the line by about `stray`.
    """
    page = cv2.cvtColor(blank, cv2.COLOR_GRAY2RGB) if blank.ndim == 2 else blank.copy()
    per_mm = page.shape[1] / layout.width
    absorbed = 1 - np.array(pen or PENS[rng.integers(len(PENS))], np.float32) / 255
    size = size or rng.uniform(2.8, 3.8)
    for area in layout.answers:
        if area.question not in inks:
            continue
        cover = cover_of(inks[area.question])
        room = (area.rules[0].right - area.rules[0].left - 6) * (1 + 0.8 * (len(area.rules) - 1))
        mm = min(size * rng.uniform(0.93, 1.07) / X_HEIGHT, room / cover.shape[1], 14 / cover.shape[0])
        baseline = baseline_of(cover)
        for rule, piece in zip(area.rules, _wrapped(cover, area.rules, mm), strict=False):
            x = rule.left + rng.uniform(1, 5)
            y = rule.y - 0.3 + rng.normal(0, stray) - baseline * mm
            slope = rng.normal(0, stray) / max(piece.shape[1] * mm, 25)
            write_on(page, piece, round(x * per_mm), round(y * per_mm), mm * per_mm, slope, absorbed)
    return page


def photograph(page: np.ndarray, rng: np.random.Generator, megapixels: float = 12.0, shot: Shot | None = None) -> bytes:
    """A JPEG of the page lying on a desk."""
    shot = shot or Shot()
    width = round((megapixels * 1e6 * 3 / 4) ** 0.5 / 8) * 8
    height = width * 4 // 3
    page = cv2.cvtColor(page, cv2.COLOR_GRAY2RGB) if page.ndim == 2 else page
    if shot.curl:
        page = _curled(page, rng, shot.curl)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * page.shape[1::-1]
    placed = _pose(corners, rng, shot, width, height)
    zoom = float(np.linalg.norm(placed[1] - placed[0])) / page.shape[1]
    page = cv2.GaussianBlur(page, (0, 0), max(shot.blur * rng.uniform(0.6, 1) * page.shape[1] / 210, 0.4 / zoom))

    grain = _clouds(rng, (90, 6), width // 4, height // 4)[..., None]
    desk = cv2.convertScaleAbs((0.85 + 0.25 * grain) * DESKS[rng.integers(len(DESKS))])
    photo = cv2.resize(desk, (width, height))
    view = cv2.getPerspectiveTransform(corners.astype(np.float32), placed.astype(np.float32))
    cv2.warpPerspective(page, view, (width, height), dst=photo, borderMode=cv2.BORDER_TRANSPARENT)
    photo = cv2.multiply(photo, cv2.resize(_light(rng, shot.shadow), (width, height)), scale=1 / 255)

    noise = (rng.normal(0, 3, (251, 241, 1)) + rng.normal(0, 1.2, (251, 241, 3))).round().astype(np.int8)
    noise = np.tile(noise, (height // 251 + 1, width // 241 + 1, 1))[:height, :width]
    photo = cv2.cvtColor(cv2.add(photo, noise, dtype=cv2.CV_8U), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


def cover_of(ink: np.ndarray) -> np.ndarray:
    """How fully the pen covers each pixel, from 0 to 1."""
    paper = float(np.percentile(ink, 60)) * 0.97
    return np.clip((paper - ink.astype(np.float32)) / max(paper - float(np.percentile(ink, 1)), 60), 0, 1)


def baseline_of(cover: np.ndarray) -> int:
    rows = cover.sum(axis=1)
    return int(np.flatnonzero(rows >= 0.45 * rows.max())[-1])


def _wrapped(cover: np.ndarray, rules: tuple[Rule, ...], mm: float) -> list[np.ndarray]:
    pieces = []
    for rule in rules[:-1]:
        fits = round((rule.right - rule.left - 5) / mm)
        if cover.shape[1] <= fits:
            break
        ink_near = np.convolve(cover[:, :fits].sum(axis=0), np.ones(X_HEIGHT - 4), "same")[::-1]
        gap = fits - int(ink_near[X_HEIGHT : fits // 2].argmin()) - X_HEIGHT
        pieces.append(cover[:, :gap])
        cover = cover[:, gap:]
    return [*pieces, cover]


def write_on(page: np.ndarray, cover: np.ndarray, x: int, y: int, zoom: float, slope: float, ink: np.ndarray) -> None:
    cover = cv2.resize(cover, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    spare = int(abs(slope) * cover.shape[1]) + 1
    patch = page[y - spare : y + cover.shape[0] + spare, x : x + cover.shape[1]]
    cover = cv2.warpAffine(cover, np.array([[1, 0, 0], [slope, 1, spare]]), patch.shape[1::-1])
    patch[:] = patch * (1 - cover[..., None] * ink)


def _pose(corners: np.ndarray, rng: np.random.Generator, shot: Shot, width: int, height: int) -> np.ndarray:
    """Where the page's corners fall in the frame."""
    angle = np.radians(rng.uniform(-shot.turn, shot.turn))
    tilted = corners + rng.uniform(-shot.tilt, shot.tilt, (4, 2)) * corners[2]
    turned = tilted @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turned -= turned.min(axis=0)
    turned *= ((width, height) / turned.max(axis=0)).min() * rng.uniform(0.86, 0.98)
    return turned + ((width, height) - turned.max(axis=0)) * rng.uniform(0.2, 0.8, 2)


def _curled(page: np.ndarray, rng: np.random.Generator, curl: float) -> np.ndarray:
    height, width = page.shape[:2]
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    across, down = (float(amount) for amount in rng.uniform(0.5, 1, 2) * rng.choice((-1, 1), 2) * curl * width / 210)
    bow_x, bow_y = np.sin(x * (np.pi / width)), np.sin(y * (np.pi / height))
    sources = x + across * bow_y * (x / width), y + down * bow_x * (2 * y / height - 1)
    return cv2.remap(page, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _clouds(rng: np.random.Generator, cells: tuple[int, int], width: int, height: int) -> np.ndarray:
    return cv2.resize(rng.random(cells, np.float32), (width, height), interpolation=cv2.INTER_CUBIC)


def _light(rng: np.random.Generator, shadow: float) -> np.ndarray:
    """Uneven, warm or cool room light, with the shadow of the phone."""
    shade = np.zeros((400, 300), np.float32)
    centre = int(rng.integers(300)), int(rng.integers(200, 400))
    cv2.ellipse(shade, centre, (150, 60), rng.uniform(0, 180), 0, 360, (shadow * rng.uniform(0.5, 1),), cv2.FILLED)
    light = (0.8 + 0.14 * _clouds(rng, (3, 3), 300, 400)) * (1 - cv2.GaussianBlur(shade, (0, 0), rng.uniform(1.5, 8)))
    warmth = rng.uniform(-0.04, 0.08)
    return cv2.convertScaleAbs(light[..., None] * (1 + warmth / 2, 1, 1 - warmth), alpha=255)

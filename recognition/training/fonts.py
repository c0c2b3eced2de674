"""The centre lines of letters, which the synthetic hands follow."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recognition.training.recipe import TrainingFailed

Points = NDArray[np.float64]  # (x, y) from the origin on the baseline, y downwards, at the skeletons' x-height.

SKELETON_X_HEIGHT = 40
_CEDILLA = "\u0327"
# Each accent's strokes, around the middle of its lower edge.
ACCENTS = {
    "\u0300": [[(-6, -13), (5, 0)]],
    "\u0301": [[(-4, 0), (8, -13)]],
    "\u0302": [[(-10, 0), (0, -12), (10, 0)]],
    "\u0303": [[(-13, -1), (-8, -8), (-3, -7), (3, -2), (8, -1), (13, -8)]],
    "\u0304": [[(-12, -2), (12, -2)]],
    "\u0308": [[(-8, -2), (-8, -5)], [(8, -2), (8, -5)]],
    "\u030c": [[(-10, -12), (0, 0), (10, -12)]],
    _CEDILLA: [[(0, 0), (-1, 7), (6, 11), (5, 18), (-6, 20)]],
}


@dataclass(frozen=True)
class Glyph:
    points: Points
    advance: float


@dataclass(frozen=True)
class Font:
    glyphs: dict[str, Glyph]
    joined: bool


def load_fonts(path: Path) -> list[Font]:
    """From Parquet, a row for each glyph: `hand`, `joined`, `char`, `advance`, and the lists `x` and `y`."""
    from pyarrow import ArrowException, parquet

    fonts: dict[str, Font] = {}
    try:
        for row in parquet.read_table(path).to_pylist():
            glyph = Glyph(np.array([row["x"], row["y"]], float).T, row["advance"])
            fonts.setdefault(row["hand"], Font({}, row["joined"])).glyphs[row["char"]] = glyph
    except (OSError, ArrowException, KeyError) as error:
        raise TrainingFailed(f"{path} is not a table of glyphs: {error}") from error
    return list(fonts.values())


@cache
def shipped_fonts() -> list[Font]:
    fonts: dict[str, dict[str, Glyph]] = {}
    with np.load(Path(__file__).with_name("glyphs") / "skeletons.npz") as stored:
        skeletons = np.split(stored["points"].astype(float), np.cumsum(stored["size"])[:-1])
        for font, char, advance, points in zip(
            stored["font"], stored["char"], stored["advance"], skeletons, strict=True
        ):
            fonts.setdefault(font, {})[str(char)] = Glyph(points, float(advance))
    return [Font(glyphs, joined=False) for glyphs in fonts.values()]


def accented(glyph: Glyph, base: str, accents: str) -> Glyph:
    points = glyph.points
    if base == "i":
        points = points[points[:, 1] > -SKELETON_X_HEIGHT - 3]  # The accent takes the dot's place.
    middle = (points[:, 0].min() + points[:, 0].max()) / 2
    for accent in accents:
        anchor = (middle, 0 if accent == _CEDILLA else points[:, 1].min() - 9)
        lines = [np.linspace(start, end, 28) for stroke in ACCENTS[accent] for start, end in pairwise(stroke)]
        points = np.concatenate([points, np.concatenate(lines) + anchor])
    return Glyph(points, glyph.advance)

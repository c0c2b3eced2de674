"""From a photo to the answers on it, if it shows a filled copy of one of some blanks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from recognition.blanks.checking import Check, check_print, letters_of
from recognition.blanks.preparing import from_stored
from recognition.blanks.printed import Print
from recognition.blanks.regions import Regions
from recognition.blanks.registering import Landmarks, Match, features_of
from recognition.blanks.subtracting import Stencil, layout_of
from recognition.pages.cutting import Crop, cut_ink
from recognition.pages.files import Photo
from recognition.pages.fitting import Fit
from recognition.pages.flat import FlatPage, unbend
from recognition.pages.ink import Marks, above_noise, darkness_of
from recognition.pages.locate import PageNotFound
from recognition.reader.runtime import Reader

RIVAL = 0.4  # A blank with this share of the best one's matching features is tried as well.
SAME_TEMPLATE, GOOD_FIT = 0.3, 0.7  # Shares of the landmarks.
LEAST_LIKENESS = 0.6
LEAST_LETTERS = 8  # Ruled paper has lines too. Only its print makes a page a copy.
MOST_CHANGED = 3  # More letters than this are not lost to a staple or a spot of glare.
STENCILS_KEPT = 4  # About 30 MB each.
NEAR_LANDMARK = 30.0

OTHER_PRINT = (
    "This looks like one of your own worksheets, but what is printed on it is different. "
    "Check that it is this week's, or take it again with the paper flat and in focus."
)


class Blank:
    """One page of a worksheet, with what it takes to know a copy of it. That is small, so many can be kept."""

    def __init__(self, jpeg: bytes, regions: Regions) -> None:
        picture = from_stored(jpeg)
        printed = Print.of(picture)
        self.jpeg, self.regions = jpeg, regions
        self.landmarks = Landmarks.of(picture, printed)
        self.letters = letters_of(printed)
        self.layout = layout_of(printed, regions)


@dataclass(frozen=True)
class Filled:
    blank: Blank
    page: FlatPage
    crops: list[Crop]
    name: list[np.ndarray]


@dataclass(frozen=True)
class _Trial:
    blank: Blank
    fit: Fit
    page: FlatPage
    marks: Marks
    check: Check

    @property
    def changes(self) -> int:
        return int(self.check.changed.sum())

    @property
    def is_plausible(self) -> bool:
        return self.check.likeness > LEAST_LIKENESS and self.changes <= min(MOST_CHANGED, 0.2 * len(self.check.changed))


def find_filled(photo: Photo, blanks: Sequence[Blank], reader: Reader) -> Filled | None:
    """Of blanks that look the same, the first is taken, and every answer is doubtful."""
    gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    seen = features_of(gray)
    matches = [(blank, match) for blank in blanks if (match := blank.landmarks.match(seen))]
    most = max((len(match.anchors) for _, match in matches), default=0)
    tried = (_try(photo, gray, blank, match) for blank, match in matches if len(match.anchors) >= RIVAL * most)
    trials = [trial for trial in tried if trial and trial.check.recognised >= LEAST_LETTERS]
    if not trials:
        return None
    plausible = sorted((trial for trial in trials if trial.is_plausible), key=lambda trial: trial.changes)
    if not plausible:
        raise PageNotFound(OTHER_PRINT)
    best, *rivals = plausible
    twins = any(rival.changes == best.changes for rival in rivals)
    return _cut(best, reader, doubtful=twins or best.changes > 0 or best.fit.share_found < GOOD_FIT)


def _try(photo: Photo, gray: np.ndarray, blank: Blank, match: Match) -> _Trial | None:
    fit = blank.landmarks.fit(gray, match)
    if fit.share_found < SAME_TEMPLATE:
        return None
    layout, found = blank.layout, blank.landmarks.places[fit.dots_found]
    ends = np.array([rule.dots for rule in layout.rules]).reshape(-1, 2, 1, 2)
    page = replace(
        unbend(photo, layout, fit), dots_found=np.linalg.norm(ends - found, axis=3).min(axis=2) < NEAR_LANDMARK
    )
    marks = above_noise(darkness_of(page.picture))
    return _Trial(blank, fit, page, marks, check_print(blank.letters, marks, page.hidden))


@lru_cache(STENCILS_KEPT)
def _stencil(blank: Blank) -> Stencil:
    return Stencil.of(Print.of(from_stored(blank.jpeg)), blank.layout)


def _cut(trial: _Trial, reader: Reader, doubtful: bool) -> Filled:
    stencil, regions = _stencil(trial.blank), trial.blank.regions
    if not stencil.layout.answers:
        return Filled(trial.blank, trial.page, [], [])
    ink = stencil.lift(trial.marks, trial.check)
    cut = cut_ink(trial.page, ink, stencil.share_out, reader)
    crops = [
        replace(crop, question=region.question, doubtful=doubtful or crop.doubtful)
        for region, crop in zip(regions.answers, cut, strict=False)
        if region.question is not None
    ]
    return Filled(trial.blank, trial.page, crops, cut[-1].lines if regions.name else [])

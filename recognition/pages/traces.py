"""Marks too faint to be taken for ink. Most are show-through or smudges, but one may be an answer in a hard pencil."""

from functools import cached_property

import cv2
import numpy as np

from recognition.pages.flat import SCALE
from recognition.pages.ink import Ink, Marks, pen_of
from recognition.pages.layout import Box, Rule
from recognition.pages.legibility import clarity, letters_in
from recognition.pages.masks import grown, reaching
from recognition.pages.pieces import pieces_of
from recognition.pages.sharing import LETTER_BODY, Share
from recognition.pages.writing import MARGIN, Writing, clean
from recognition.reader.runtime import Reader

FAINTEST_TRACE = 5
FAINT_SMUDGE = 0.6  # Faint marks that are less crisp than this are not strokes.
SHORTEST_LETTER = 9  # Pixels.
ABOVE, BELOW, BEGUN_BY, LONGEST_WORD, WORD_GAP = 7, 2.5, 12, 40, 4  # Millimetres, about a printed line.
LEAST_SHOW_THROUGH = 5000  # Pixels: half a dozen words or so.
FIRST_LETTERS = 1.6  # Times a crop's height.
PLAINLY_MIRRORED, PERHAPS_MIRRORED = 3.5, 2.0  # Gains in clarity. Some words read about as well either way.


def find_traces(marks: Marks, places: np.ndarray) -> Marks:
    """All that stands out from the paper's grain where `places` is set, and is as large as a letter."""
    left, top, width, height = cv2.boundingRect(places)
    window = np.s_[top : top + height, left : left + width]
    traces = Marks(np.zeros(marks.darkness.shape, np.uint8), max(FAINTEST_TRACE, round(marks.faintest / 3)))
    if width:
        smooth = cv2.GaussianBlur(marks.darkness[window], (5, 5), 1) * places[window]
        ys, xs = np.divmod(np.flatnonzero(smooth >= traces.faintest), width)
        pieces, stats = pieces_of(ys, xs)
        darker = np.bincount(pieces, smooth[ys, xs] >= 1.4 * traces.faintest, len(stats)) >= 4
        kept = (darker & (stats[:, cv2.CC_STAT_HEIGHT] >= SHORTEST_LETTER))[pieces]
        traces.darkness[window][ys[kept], xs[kept]] = smooth[ys[kept], xs[kept]]
    return traces


def trace_on(rule: Rule, ink: Ink) -> Writing | None:
    """The faint word, if there is one, that starts on a printed line where an answer would."""
    window = Box(rule.left, rule.y - ABOVE, min(rule.right, rule.left + LONGEST_WORD), rule.y + BELOW).pixels(SCALE)
    darkness = ink.darkness[window]
    start = np.zeros(darkness.shape, bool)
    start[Box(0, ABOVE - LETTER_BODY[0], BEGUN_BY, ABOVE - LETTER_BODY[1]).pixels(SCALE)] = True
    # Cleaning needs bare paper all round.
    traces = find_traces(Marks(np.pad(darkness, MARGIN), ink.faintest), np.pad(np.ones_like(darkness), MARGIN))
    traced = (traces.darkness > 0).view(np.uint8)
    word = traced & reaching(grown(traced, 1, WORD_GAP * SCALE), np.pad(start & ~ink.fringe[window], MARGIN))
    ys, xs = np.nonzero(word)
    return clean(traces, Share(ys, xs, contested=False))


class TraceReader:
    """Tells which of one page's traces may be writing."""

    def __init__(self, marks: Marks, reader: Reader) -> None:
        self._marks, self._reader = marks, reader

    def may_be_writing(self, trace: Writing) -> bool:
        """The edge of a shadow reads as nothing."""
        if trace.crispness < FAINT_SMUDGE:
            return False
        [reading] = self._reader.read([trace.gray])
        return any(letter.char.isalnum() for letter in letters_in(reading)) and not self.shows_through(trace)

    def shows_through(self, trace: Writing) -> bool:
        """Writing on the back reads better in a mirror. It may run on from a faint word, so its start must too."""
        start = trace.gray[:, : round(FIRST_LETTERS * len(trace.gray))]
        return (
            not trace.unclear
            and self._has_show_through
            and self._gain_in_a_mirror(trace.gray) > PLAINLY_MIRRORED
            and self._gain_in_a_mirror(start) > PERHAPS_MIRRORED
        )

    def _gain_in_a_mirror(self, gray: np.ndarray) -> float:
        as_seen, mirrored = self._reader.read([gray, cv2.flip(gray, 1)])
        return clarity(mirrored) - clarity(as_seen)

    @cached_property
    def _has_show_through(self) -> bool:
        away_from_ink = grown(self._marks.darkness, 9, 9) < pen_of(self._marks) / 2
        traces = find_traces(self._marks, away_from_ink.view(np.uint8))
        return cv2.countNonZero(traces.darkness) > LEAST_SHOW_THROUGH

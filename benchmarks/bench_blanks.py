"""The teacher's own worksheets: proposing their regions, knowing their copies, and what is lost in reading them."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.bench_photos import Stopwatch, sample_pages, score
from benchmarks.common import print_table
from benchmarks.handwriting import Word
from benchmarks.own_worksheets import KINDS, Drawn, draw
from benchmarks.photo_conditions import CONDITIONS, Sheet
from recognition.blanks.copies import Blank, Filled, find_filled
from recognition.blanks.preparing import as_stored, flatten_blank
from recognition.blanks.printed import Print
from recognition.blanks.proposing import propose
from recognition.blanks.regions import Region
from recognition.blanks.registering import Landmarks, features_of
from recognition.pages.cutting import Crop
from recognition.pages.files import Photo, open_page
from recognition.pages.layout import Box
from recognition.pages.locate import PageNotFound
from recognition.reader.runtime import Reader, load_reader
from recognition.training.photos import photograph

FIRST_SEED = 1000  # Lower seeds were used in tuning.
SHOTS = (
    "phone photo",
    "turned any way",
    "steep angle",
    "deep shadow",
    "curled",
    "faint pencil",
    "printed at 90%",
    "large, off the line",
    "messaging app",
    "grey scan",
    "1-bit scan",
    "over a rubbing-out",
)
PHOTOGRAPHED = "blank was a photo"


def run(first_seed: int = FIRST_SEED, shots: Sequence[str] = (*SHOTS, PHOTOGRAPHED)) -> dict:
    cv2.setNumThreads(1)
    reader, pages = load_reader(threads=1), sample_pages()
    results = {}
    for index, shot in enumerate(shots):
        seeds = range(first_seed + index * len(KINDS), first_seed + (index + 1) * len(KINDS))
        results[shot] = _measure(reader, shot, seeds, pages)
    results["mean"] = {key: round(float(np.mean([row[key] for row in results.values()])), 1) for key in results[shot]}
    print(f"{len(KINDS)} drawn worksheets each way, one of each kind, with iam-dev words in synthetic photos.")
    print("Counts are of pages. Another week's copy is stopped if it is refused, or every answer is in doubt.")
    columns = list(next(iter(results.values())))
    print_table(["", *columns], ([name, *(row.get(key, "") for key in columns)] for name, row in results.items()))
    return results


def _measure(reader: Reader, shot: str, seeds: range, pages: list[list[Word]]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    crops, words, watch = [], [], Stopwatch()
    condition, kinds = CONDITIONS.get(shot, CONDITIONS["phone photo"]), list(KINDS)
    for index, (kind, seed) in enumerate(zip(kinds, seeds, strict=True)):
        drawn, rng, page = draw(kind, seed), np.random.default_rng(seed), pages[seed % len(pages)]
        file = photograph(drawn.page(), rng) if shot == PHOTOGRAPHED else drawn.pdf
        picture = flatten_blank(open_page(io.BytesIO(file)))
        proposal = propose(Print.of(picture), reader)
        name, *truths = _true_boxes(drawn, picture, photographed=shot == PHOTOGRAPHED)
        boxes = [region.box for region in proposal.answers]
        right = len(boxes) == len(truths) and all(map(is_at, boxes, truths))
        counts["proposed"] += right
        counts["name"] += proposal.name is not None and is_at(proposal.name, name)
        # Where the proposal is wrong, the teacher has put it right.
        blank = Blank(
            as_stored(picture),
            replace(proposal, answers=tuple(Region(*each) for each in enumerate(boxes if right else truths))),
        )

        photo = _photo(drawn, page, condition, rng)
        _find(photo, blank, reader)  # As for the second copy in a pile.
        with watch.timing("ms"):
            filled = _find(photo, blank, reader)
        counts["registered"] += bool(filled)
        if filled:
            crops += filled.crops
            words += page[: len(filled.crops)]
        empty = _find(_photo(drawn, [], condition, rng), blank, reader)
        counts["empty_left_empty"] += bool(empty and not any(crop.lines or crop.doubtful for crop in empty.crops))
        last_week = _find(_photo(draw(kind, seed, week=3), page, condition, rng), blank, reader)
        counts["other_week_stopped"] += not last_week or all(crop.doubtful for crop in last_week.crops)
        counts["other_sheet_refused"] += not _find(
            _photo(draw(kinds[index - 1], seed), page, condition, rng), blank, reader
        )
    clean = score(reader, [Crop(0, [word.image], (0, 0, 1, 1), doubtful=False) for word in words], words)
    baseline = {f"clean_{name}": clean[name] for name in ("exact_pct", "wrong_marks_pct")}
    return {**counts, **baseline, **score(reader, crops, words), **watch.medians()}


def is_at(box: Box, truth: Box) -> bool:
    """Whether a region's ends and foot are within 4 mm of the true place's, or 6 for the foot of a box."""
    left, top, right, bottom = np.subtract(box, truth) * (210, 297, 210, 297)
    return bool(max(abs(left), abs(right)) < 4 and -4 < bottom < 6 and top < 6)


def _true_boxes(drawn: Drawn, picture: np.ndarray, photographed: bool) -> list[Box]:
    """The name's, then the answers'. On a photographed blank they are placed by registering the drawing to it."""
    corners = np.array([area.box for area in (drawn.name, *drawn.layout.answers)]).reshape(-1, 2)
    if not photographed:
        return [Box(*box) for box in (corners / (210, 297)).reshape(-1, 4).tolist()]
    exact, gray = flatten_blank(drawn.page()), cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    landmarks = Landmarks.of(exact, Print.of(exact))
    match = landmarks.match(features_of(gray))
    assert match, "The photographed blank was spoilt in flattening."
    placed = landmarks.fit(gray, match).in_photo(corners) / gray.shape[::-1]
    return [Box(*box) for box in placed.reshape(-1, 4).tolist()]


def _photo(drawn: Drawn, words: list[Word], condition: Callable[[Sheet], bytes], rng: np.random.Generator) -> Photo:
    inks = {number: word.image for number, word in enumerate(words)}
    return open_page(io.BytesIO(condition(Sheet(drawn.page(), drawn.layout, inks, rng))))


def _find(photo: Photo, blank: Blank, reader: Reader) -> Filled | None:
    try:
        return find_filled(photo, [blank], reader)
    except PageNotFound:
        return None

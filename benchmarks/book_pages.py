"""Photos of spelling lists composed from real words, on many papers and in many layouts."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from benchmarks.handwriting import Word, load_words
from recognition.training.books import MARGIN, PER_MM, RED, Copybook, Ruling, Stationery
from recognition.training.pen import Hand, cross_out
from recognition.training.photos import Shot, photograph

QUESTIONS = 20
RULES = ((150, 175, 215), (185, 205, 230), (150, 150, 155), (165, 150, 205), (110, 110, 115))
TINTS = ((252, 251, 246), (255, 255, 255), (248, 240, 215), (235, 240, 245))


@dataclass(frozen=True)
class ListPhoto:
    jpeg: bytes
    words: list[Word]
    skipped: set[int]
    traits: list[str]


@cache
def _by_writer() -> list[list[Word]]:
    words = [word for word in load_words("iam-dev") if word.text.isalpha() and len(word.text) >= 3]
    hands = ([word for word in words if word.writer == writer] for writer in sorted({word.writer for word in words}))
    return [hand for hand in hands if len(hand) >= 2 * QUESTIONS]


def list_photo(seed: int, megapixels: float = 12, words: list[Word] | None = None) -> ListPhoto:
    rng = np.random.default_rng(seed)
    own = _by_writer()[rng.integers(len(_by_writer()))]
    drawn = [own[index] for index in rng.permutation(len(own))]
    words = words or drawn[:QUESTIONS]
    others = [word for word in drawn if word.text not in {each.text for each in words}]
    chances = {
        "numbered": 0.65, "two columns": 0.4, "heading": 0.7, "red pen": 0.3, "crossed out": 0.3, "last week": 0.2,
        "own paper": 0.15, "spread": 0.12, "fills the frame": 0.25, "turned": 0.3, "curled": 0.3, "askew": 0.3,
    }  # fmt: skip
    traits = [trait for trait, chance in chances.items() if rng.random() < chance]
    ruling = list(Ruling)[rng.integers(len(Ruling))]
    rows = (QUESTIONS // 2 if "two columns" in traits else QUESTIONS) + 4 + 6 * ("last week" in traits)
    pitch = min(rng.uniform(8, 14), 262 / rows)
    paper = Stationery(ruling, pitch, tint=TINTS[rng.integers(len(TINTS))], rules=RULES[rng.integers(len(RULES))])
    skipped = set(rng.choice(QUESTIONS, rng.integers(4), replace=False).tolist())
    page = _ListWriter(paper, rng, traits, words).page(words, skipped, others)
    if "spread" in traits:
        page = np.hstack([_ListWriter(paper, rng, traits, words).page(others[::-1][:QUESTIONS], set(), others), page])
        page = (page * (1 - 0.4 * np.exp(-np.abs(np.linspace(-40, 40, page.shape[1]))))[:, None]).astype(np.uint8)
    return ListPhoto(_shot(page, rng, traits, megapixels), words, skipped, [ruling, *traits])


class _ListWriter:
    def __init__(self, paper: Stationery, rng: np.random.Generator, traits: list[str], words: list[Word]) -> None:
        self.book, self.rng, self.traits = Copybook(paper, rng), rng, traits
        self.hand = Hand(int(rng.integers(1000)))
        self.x_height = float(np.median([word.image.shape[0] for word in words])) / 2.1
        self.stop = str(rng.choice([".", ".", ")", ""]))
        self.in_margin, self.keeps_room = rng.random(2) < (0.4, 0.75)

    def page(self, words: list[Word], skipped: set[int], others: list[Word]) -> np.ndarray:
        row = 0
        if "last week" in self.traits:
            row = self._column(dict(enumerate(others[:5])), set(), 0, 0, others) + 1
        if "heading" in self.traits:
            self._text("Name: Sam Jones", row, MARGIN + 3)
            self._text("12/3/27", row, 150)
            self._text("Spelling test", row + 1, 70)
            row += 2 + int(self.rng.integers(2))
        length = len(words) // 2 if "two columns" in self.traits else len(words)
        for start in range(0, len(words), length):
            self._column(dict(list(enumerate(words))[start : start + length]), skipped, row, 95 * bool(start), others)
        return self.book.page

    def _column(self, words: dict[int, Word], skipped: set[int], row: int, indent: float, others: list[Word]) -> int:
        spoilt = self.rng.choice(list(words)) if "crossed out" in self.traits else None
        for index, word in words.items():
            if index in skipped and not self.keeps_room:
                continue
            x = indent + MARGIN + 3 + self.rng.uniform(0, 2)
            if "numbered" in self.traits:
                after = self._text(f"{index + 1}{self.stop}", row, x - 17 * self.in_margin) + self.rng.uniform(1, 4)
                x = max(x, after)
            if index == spoilt and index not in skipped:
                x = self.book.write(cross_out(others[-1].image, self.rng), row, x, self.x_height, room=28).right + 3
            if index not in skipped:
                self._answer(word, row, x, (indent + 100 if "two columns" in self.traits else 200) - x)
            row += 1
        return row

    def _answer(self, word: Word, row: int, x: float, room: float) -> None:
        box = self.book.write(word.image, row, x, self.x_height, room)
        if "own paper" in self.traits:  # As if cut out and stuck in.
            patch = self.book.page[box.pixels(PER_MM)]
            patch[:] = cv2.resize(word.image, patch.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] * 0.93
        if "red pen" in self.traits:
            self.book.correct(box, word.text == word.intended)
            if word.text != word.intended and room - (box.right - x) > 30:
                self.book.write(self.hand.write(word.intended, self.rng), row, box.right + 6, room=24, pen=RED)

    def _text(self, text: str, row: int, x: float) -> float:
        return self.book.write(self.hand.write(text, self.rng), row, x, 32).right


def _shot(page: np.ndarray, rng: np.random.Generator, traits: list[str], megapixels: float) -> bytes:
    turns = int(rng.integers(1, 4)) if "turned" in traits else 0
    close, askew = "fills the frame" in traits, "askew" in traits
    if close:  # More paper all round, for the frame to cut off.
        page = cv2.copyMakeBorder(page, 420, 420, 320, 320, cv2.BORDER_REPLICATE)
    shot = Shot(
        turn=4 if close else 25 if askew else 6,
        tilt=0.07 if askew and not close else 0.03,
        curl=4 * ("curled" in traits),
    )
    sideways = "spread" in traits
    jpeg = photograph(np.ascontiguousarray(np.rot90(page, sideways)), rng, megapixels, shot)
    if not (turns or close):
        return jpeg
    photo = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
    if close:
        height, width = photo.shape[:2]
        photo = cv2.resize(photo[height // 9 : -height // 9, width // 9 : -width // 9], (width, height))
    return cv2.imencode(".jpg", np.rot90(photo, turns), [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()

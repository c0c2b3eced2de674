"""Aligns a passage with its key word by word, so that each word has its own box and reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from recognition.books.answers import Answer, Match, Question, skeleton, within_picture
from recognition.books.line import Line, around
from recognition.books.order import orders
from recognition.pages.layout import Box
from recognition.pages.legibility import Letter
from recognition.reader.reading import CROSSED_OUT, Reading

# How many words of the key, and of the page, can answer to each other.
PAIRINGS = ((1, 1), (1, 2), (1, 3), (2, 1), (3, 1))
MISSING, EXTRA, EACH_JOIN = -1.5, -1.5, -1.2
LEAST_FIT = 0.35
ROOM_FOR_A_WORD = 0.06  # Of the picture's width.


@dataclass(frozen=True)
class Word:
    line: int
    start: int  # Frames.
    stop: int
    letters: list[Letter]

    @property
    def text(self) -> str:
        return skeleton("".join(letter.char for letter in self.letters))


Pair = tuple[range, list[Word]]  # Words of the key, and what was written for them.


def words_of(passage: str) -> list[str]:
    """The words to ask about. Punctuation that stands alone, as in French, goes with its word."""
    return re.findall(r"(?:[«“(—–-]\s+)?\S*\w\S*(?:\s+[^\w\s«“(]+(?!\S))*", passage)


def match_passage(lines: Sequence[Line], words: Sequence[Question]) -> Match:
    keys = [skeleton(word.keys[0]) for word in words]
    tries = (_aligned(keys, [word for at in order for word in words_on(lines[at], at)]) for order in orders(lines))
    _, pairs = max(tries, key=lambda each: each[0])
    answers: dict[int, Answer] = {}
    likeness = np.zeros(len(words))
    for asked, written in pairs:
        likeness[asked] = Levenshtein.normalized_similarity(
            "".join(keys[at] for at in asked), "".join(word.text for word in written)
        )
        if len(asked) == 1:
            answers[asked[0]] = _answer(lines, written, doubtful=len({word.line for word in written}) > 1)
        else:  # Only a person can say whether the child left no gap, or the reader saw none.
            parts = _cut(written[0], [keys[at] for at in asked])
            answers |= {at: _answer(lines, [part], doubtful=True) for at, part in zip(asked, parts, strict=True)}
    fit = float(((likeness - 0.4).clip(0) / 0.6).mean()) if words else 0.0
    found = [answers.get(at) or _missing(at, answers, likeness, lines) for at in range(len(words))]
    return Match.of(found, fit, fit < LEAST_FIT)


def words_on(line: Line, index: int) -> list[Word]:
    """Parted at the spaces that were read. A crossing-out is no word, and loose punctuation joins the word before."""
    words: list[Word] = []
    letters: list[Letter] = []
    start = 0
    for letter in [*line.letters, Letter(" ", len(line.reading.sizes))]:
        if letter.char != " ":
            letters.append(letter)
            continue
        word = Word(index, start, letter.frame, letters)
        if word.text:
            words.append(word)
        elif words and words[-1].stop == start - 1 and all(each.char != CROSSED_OUT for each in letters):
            words[-1] = Word(index, words[-1].start, word.stop, words[-1].letters + letters)
        letters, start = [], letter.frame + 1
    return words


def _aligned(keys: list[str], written: list[Word]) -> tuple[float, list[Pair]]:
    """Whatever comes before or after the passage costs nothing."""
    texts = [word.text for word in written]
    gains = [_gains(keys, texts, asked, given) for asked, given in PAIRINGS]
    best = np.zeros((len(keys) + 1, len(texts) + 1))
    moves = np.zeros(best.shape, int)
    drift = EXTRA * np.arange(len(texts) + 1)
    for done in range(1, len(keys) + 1):
        options = np.full((len(PAIRINGS) + 1, len(texts) + 1), -np.inf)
        options[-1] = best[done - 1] + MISSING
        for move, (asked, given) in enumerate(PAIRINGS):
            if asked <= done and given <= len(texts):
                options[move, given:] = best[done - asked, :-given] + gains[move][done - asked]
        direct = options.max(axis=0)
        best[done] = np.maximum.accumulate(direct - drift) + drift
        moves[done] = np.where(best[done] > direct + 1e-6, -1, options.argmax(axis=0))
    pairs, done, seen = [], len(keys), int(best[-1].argmax())
    while done:
        move = moves[done, seen]
        asked, given = (0, 1) if move < 0 else (1, 0) if move == len(PAIRINGS) else PAIRINGS[move]
        if asked and given:
            pairs.append((range(done - asked, done), written[seen - given : seen]))
        done, seen = done - asked, seen - given
    return float(best[-1].max()), pairs


def _gains(keys: list[str], texts: list[str], asked: int, given: int) -> np.ndarray:
    wanted, found = (
        ["".join(words[start : start + count]) for start in range(len(words) - count + 1)]
        for words, count in ((keys, asked), (texts, given))
    )
    distance = cdist(wanted, found, scorer=Levenshtein.distance, dtype=np.int32)
    longer = np.maximum.outer([len(each) for each in wanted], [len(each) for each in found])
    # Letters that agree count for a pair, and those that don't against it, but never as much as leaving both out.
    gain = longer - 1.6 * distance
    return np.maximum(gain, -1.4) if asked == given else gain + EACH_JOIN * (asked + given - 2)


def _cut(word: Word, keys: list[str]) -> list[Word]:
    """A run of words with no gaps, cut where each of the keys would end."""
    letters = [letter for letter in word.letters if letter.char.isalnum()]
    columns = Levenshtein.opcodes("".join(keys), word.text)
    edges, reached = [word.start], 0
    for key in keys[:-1]:
        reached += len(key)
        block = next(each for each in columns if each.src_end >= reached)
        at = min(block.dest_start + reached - block.src_start, block.dest_end, len(letters) - 1)
        edges.append(max((letters[at - 1].frame + letters[at].frame + 1) // 2 if at else 0, edges[-1]))
    return [
        Word(word.line, start, max(stop, start + 1), [])
        for start, stop in zip(edges, [*edges[1:], word.stop], strict=True)
    ]


def _answer(lines: Sequence[Line], written: list[Word], doubtful: bool) -> Answer:
    own = tuple(dict.fromkeys(word.line for word in written))
    spans = [
        (lines[at], min(w.start for w in written if w.line == at), max(w.stop for w in written if w.line == at))
        for at in own
    ]
    return Answer(
        own,
        around(line.box_of(start, stop) for line, start, stop in spans),
        Reading.joined(line.reading.part(start, stop) for line, start, stop in spans),
        doubtful or any(line.doubtful for line, _, _ in spans),
    )


def _missing(at: int, answers: dict[int, Answer], likeness: np.ndarray, lines: Sequence[Line]) -> Answer:
    """Surely left out only where the words on both sides are clear, with no ink or room for a faint word between."""
    before, after = answers.get(at - 1), answers.get(at + 1)
    nearest = min(answers, key=lambda other: abs(other - at), default=None)
    if nearest is None:
        return Answer((), Box(0, 0, 1, 1), Reading(), doubtful=True)
    if not (before and after and before.lines[-1] == after.lines[0]):
        box = answers[nearest].box
        edge = box.right if nearest < at else box.left
        return Answer((), within_picture(Box(edge - 0.06, box.top, edge + 0.06, box.bottom)), Reading(), doubtful=True)
    between = any(
        before.box.right <= (blot.left + blot.right) / 2 <= after.box.left for blot in lines[after.lines[0]].blots
    )
    roomy = after.box.left - before.box.right > ROOM_FOR_A_WORD
    unclear = before.doubtful or after.doubtful or min(likeness[at - 1], likeness[at + 1]) < 0.75
    return Answer((), around([before.box, after.box]), Reading(), bool(between or unclear or roomy))

"""Cuts real lines into words and letters, and writes any text in one writer's own letters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from recognition.reader.reading import CROSSED_OUT
from recognition.reader.runtime import load_reader
from recognition.reader.strips import Gray
from recognition.training.aligning import LINE_HEIGHT, AlignedLine, align
from recognition.training.corpus import Sample
from recognition.training.texts import pick

Bank = dict[str, list[Gray]]  # The ink of each run of letters.

_LONGEST_PIECE = 3
_THINNEST_JOIN = 3.2 * 255  # More ink than one stroke's in a column, and the cut goes through a letter.
_DARKER_THAN_A_RULE = 110
_FEWEST_PIECES = 100


class Piece(NamedTuple):
    letters: str
    writer: str
    ink: Gray
    amount: float  # Of ink, in average letters of its line.


class Splicer:
    """The lines must be straight, with their baselines at one height."""

    def __init__(self, lines: Sequence[Sample], reader_weights: Path) -> None:
        aligned = [line for line in align(lines, load_reader(weights=reader_weights)) if line.sure.mean() > 0.6]
        self._starts = [
            (line, word) for line in aligned for word in range(len(line.words)) if _is_whole(line, word, word + 1)
        ]
        self._banks: dict[str, Bank] = defaultdict(dict)
        self._anyone: Bank = {}
        for piece in _typical([piece for line in aligned for piece in _pieces(line)]):
            self._banks[piece.writer].setdefault(piece.letters, []).append(piece.ink)
            if len(piece.letters) == 1:
                self._anyone.setdefault(piece.letters, []).append(piece.ink)
        self.writers = [writer for writer, bank in self._banks.items() if len(bank) >= _FEWEST_PIECES]
        # A word that everyone writes teaches a vocabulary, and little else.
        uses = Counter(line.words[word].lower() for line, word in self._starts)
        self._odds = np.cumsum([uses[line.words[word].lower()] ** -0.45 for line, word in self._starts])

    def write(self, text: str, writer: str, rng: np.random.Generator) -> Gray | None:
        """Dark on white. A letter that the writer never wrote is someone else's; None if nobody wrote it."""
        bank, parts, at = self._banks[writer], [], 0
        while at < len(text):
            runs = [run for size in range(_LONGEST_PIECE, 1, -1) if (run := text[at : at + size]) in bank]
            run = next((run for run in runs if rng.random() < 0.85), text[at])
            if run == " ":
                parts.append(np.zeros((LINE_HEIGHT, rng.integers(14, 32)), np.uint8))
            elif inks := bank.get(run) or self._anyone.get(run):
                parts.append(pick(inks, rng))
            else:
                return None
            at += len(run)
        return _on_paper(np.hstack(parts))

    def excerpt(self, most_words: int, rng: np.random.Generator) -> tuple[Gray, str]:
        """One or more neighbouring words, as they were written."""
        line, first = self._starts[np.searchsorted(self._odds, rng.random() * self._odds[-1])]
        last = first + 1 if rng.random() < 0.8 else min(first + int(rng.integers(1, most_words + 1)), len(line.words))
        if not _is_whole(line, first, last):
            last = first + 1
        spans = line.spans()
        return _on_paper(line.between(spans[first][0], spans[last - 1][1])), " ".join(line.words[first:last])


def _pieces(line: AlignedLine) -> Iterator[Piece]:
    """The short runs of letters that were read surely, and that come away cleanly."""
    letters = "".join(line.words)
    clean = np.append(line.ink.sum(axis=0), 0)[line.cuts] < _THINNEST_JOIN
    strokes = (line.ink > _DARKER_THAN_A_RULE).sum(axis=0)
    inked, usual = np.flatnonzero(strokes), strokes.sum() / len(letters)
    for first, last in line.spans():
        for start in range(first, last):
            for stop in range(start + 1, min(start + _LONGEST_PIECE, last) + 1):
                if not (clean[start] and clean[stop] and line.sure[max(start - 1, 0) : stop + 1].all()):
                    continue
                left, right = line.cuts[start], line.cuts[stop]
                own = inked[slice(*inked.searchsorted([left, right]))]
                if len(own) >= 2 * (stop - start) and CROSSED_OUT not in letters[start:stop]:
                    ink = line.ink[:, max(left, own[0] - 3) : min(right, own[-1] + 3)]  # Without the gap between words.
                    yield Piece(letters[start:stop], line.writer, ink, strokes[left:right].sum() / usual)


def _is_whole(line: AlignedLine, first: int, last: int) -> bool:
    """Whether these words can be cut out cleanly, and are what the label says."""
    spans = line.spans()
    start, stop = spans[first][0], spans[last - 1][1]
    ends = [cut for cut in (line.cuts[start], line.cuts[stop]) if 0 < cut < line.ink.shape[1]]
    return bool(
        line.placed[max(start - 1, 0) : stop + 1].all()
        and line.sure[start:stop].mean() >= 0.5
        and line.between(start, stop).any()
        and (line.ink[:, ends].sum(axis=0) < _THINNEST_JOIN).all()
    )


def _typical(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A piece with far more or less ink than its letters usually have was cut in the wrong place."""
    amounts = defaultdict(list)
    for piece in pieces:
        amounts[piece.letters].append(piece.amount)
    usual = {letters: median(found) for letters, found in amounts.items()}
    for piece in pieces:
        expected = sum(usual.get(letter, 1) for letter in piece.letters)
        if -0.25 < (piece.amount - expected) / expected * len(piece.letters) ** 0.5 < 0.35:
            yield piece


def _on_paper(ink: Gray) -> Gray:
    return 255 - np.pad(ink, ((0, 0), (4, 4)))

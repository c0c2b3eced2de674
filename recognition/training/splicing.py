"""Cuts real lines into words and letters, and writes any text in one writer's own letters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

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
_FEWEST_PIECES = 100


class Splicer:
    """The lines must be straight, with their baselines at one height."""

    def __init__(self, lines: Sequence[Sample], reader_weights: Path) -> None:
        self._banks: dict[str, Bank] = defaultdict(dict)
        self._starts: list[tuple[AlignedLine, int]] = []
        for line in align(lines, load_reader(weights=reader_weights)):
            if line.sure.mean() > 0.6:
                self._add_pieces(line)
                self._starts += [(line, word) for word in range(len(line.words)) if _is_whole(line, word, word + 1)]
        self._anyone: Bank = {}
        for bank in self._banks.values():
            for piece, inks in bank.items():
                bank[piece] = _typical(inks)
                if len(piece) == 1:
                    self._anyone.setdefault(piece, []).extend(bank[piece])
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

    def _add_pieces(self, line: AlignedLine) -> None:
        bank, letters = self._banks[line.writer], "".join(line.words)
        columns = line.ink.sum(axis=0)
        clean = np.append(columns, 0)[line.cuts] < _THINNEST_JOIN
        inked = np.flatnonzero(columns > 100)
        for first, last in line.spans():
            for start in range(first, last):
                for stop in range(start + 1, min(start + _LONGEST_PIECE, last) + 1):
                    if not (clean[start] and clean[stop] and line.sure[max(start - 1, 0) : stop + 1].all()):
                        continue
                    left, right = line.cuts[start], line.cuts[stop]
                    own = inked[slice(*inked.searchsorted([left, right]))]
                    if len(own) >= 2 * (stop - start) and CROSSED_OUT not in letters[start:stop]:
                        # The gap between two words is no part of either.
                        ink = line.ink[:, max(left, own[0] - 3) : min(right, own[-1] + 3)]
                        bank.setdefault(letters[start:stop], []).append(ink)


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


def _typical(inks: list[Gray]) -> list[Gray]:
    """A piece with far more or less ink than its fellows was cut in the wrong place."""
    amounts = [int(ink.sum()) for ink in inks]
    usual = sorted(amounts)[len(amounts) // 2]
    return [ink for ink, amount in zip(inks, amounts, strict=True) if 0.7 * usual <= amount <= 1.4 * usual]


def _on_paper(ink: Gray) -> Gray:
    return 255 - np.pad(ink, ((0, 0), (4, 4)))

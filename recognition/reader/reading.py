"""What the network saw in a crop, kept so that an answer can be marked again with no image and no model."""

import math
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

NOTHING = "\0"  # CTC's blank: the frame starts no new character.
CROSSED_OUT = "█"
FAINTEST = math.exp(-12)  # Characters less likely than this are not kept.

_MOST_A_FRAME = 8
_STEPS_A_NAT = 16
_PROBABILITY = [math.exp(-cost / _STEPS_A_NAT) for cost in range(256)]
_HEADER = struct.Struct("<BI")  # The format's version, and the number of frames.
_VERSION = 1


def worth_keeping(log_probs: NDArray[np.float32]) -> NDArray[np.bool_]:
    cut = np.sort(log_probs, axis=1)[:, -min(_MOST_A_FRAME, log_probs.shape[1])]
    kept = log_probs >= np.maximum(cut, math.log(FAINTEST))[:, None]
    empty = (kept.sum(axis=1) == 1) & kept[:, 0]
    kept[np.flatnonzero(empty[1:] & empty[:-1]) + 1] = False  # One empty frame says as much as a run of them.
    return kept


@dataclass(frozen=True)
class Reading:
    """The likeliest few characters of each frame, left to right. A crop with no ink has no frames."""

    sizes: bytes = b""  # How many characters each frame keeps.
    chars: str = ""  # Those characters, frame after frame. An accent is a character of its own (NFD).
    costs: bytes = b""  # Each one's -log probability, in sixteenths.

    @classmethod
    def from_log_probs(cls, log_probs: NDArray[np.float32], alphabet: str) -> Self:
        """From the network's (frames, 1 + len(alphabet)) output, whose first column is the blank."""
        kept = worth_keeping(log_probs)
        sizes = kept.sum(axis=1, dtype=np.uint8)
        codes = np.frombuffer((NOTHING + alphabet).encode("utf-32-le"), "<u4")[kept.nonzero()[1]]
        costs = np.rint(log_probs[kept] * -_STEPS_A_NAT).astype(np.uint8)
        return cls(sizes[sizes > 0].tobytes(), codes.tobytes().decode("utf-32-le"), costs.tobytes())

    @classmethod
    def joined(cls, readings: Iterable["Reading"]) -> Self:
        """The lines of one answer as one reading, with a space between them."""
        lines = [reading for reading in readings if reading.sizes]
        return cls(
            b"\x01".join(line.sizes for line in lines),
            " ".join(line.chars for line in lines),
            b"\x00".join(line.costs for line in lines),
        )

    def part(self, start: int, stop: int) -> Self:
        """These frames alone."""
        entries = slice(sum(self.sizes[:start]), sum(self.sizes[:stop]))
        return type(self)(self.sizes[start:stop], self.chars[entries], self.costs[entries])

    def frames(self) -> Iterator[Iterator[tuple[str, float]]]:
        """Each frame's characters with their probabilities. Use up one frame before taking the next."""
        entries = zip(self.chars, map(_PROBABILITY.__getitem__, self.costs), strict=True)
        return (islice(entries, size) for size in self.sizes)

    def to_bytes(self) -> bytes:
        return _HEADER.pack(_VERSION, len(self.sizes)) + self.sizes + self.costs + self.chars.encode()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        data = bytes(data)
        if len(data) < _HEADER.size or data[0] != _VERSION:
            raise ValueError("This is not a stored reading, or it comes from a newer Penmark.")
        costs_at = _HEADER.size + _HEADER.unpack_from(data)[1]
        sizes = data[_HEADER.size : costs_at]
        chars_at = costs_at + sum(sizes)
        reading = cls(sizes, data[chars_at:].decode(), data[costs_at:chars_at])
        if len(data) < chars_at or len(reading.chars) != len(reading.costs):
            raise ValueError("This stored reading is cut short or damaged.")
        return reading

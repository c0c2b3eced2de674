"""Batches of strips of like width. A round of batches depends only on the seed and its number, so a run can resume."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from recognition.reader.strips import FRAME, Strip
from recognition.training.mixing import Mixer
from recognition.training.recipe import Recipe

_BATCHES_A_ROUND = 12
_USUAL_WIDTH = 160
_MOST_WORDS = 10

Labelled = tuple[Strip, list[int]]


class Batch(NamedTuple):
    strips: Tensor
    frames: Tensor  # Each strip's own, without the batch's padding.
    labels: Tensor  # End to end.
    lengths: Tensor


class Round(NamedTuple):
    batches: list[Batch]
    counts: dict[str, int]  # Of the strips drawn: "used", "too_long" for their frames, or with an "unknown_letter".


def frames_needed(label: Sequence[int]) -> int:
    """CTC needs a blank between two letters that are the same."""
    return len(label) + sum(left == right for left, right in pairwise(label))


class Rounds(Dataset[Round]):
    def __init__(self, mixer: Mixer, alphabet: str, height: int, recipe: Recipe) -> None:
        self._mixer, self._height, self._recipe = mixer, height, recipe
        self._outputs = {char: output for output, char in enumerate(alphabet, 1)}

    def __getitem__(self, number: int) -> Round:
        recipe, rng = self._recipe, np.random.default_rng([self._recipe.seed, number])
        grown = min((number + 1) / (recipe.curriculum + 1), 1)
        count = _BATCHES_A_ROUND * max(recipe.columns // _USUAL_WIDTH, 1)
        usable, counts = [], Counter(used=0, too_long=0, unknown_letter=0)
        for strip, text in self._mixer.draw(count, max(round(grown * _MOST_WORDS), 1), self._height, rng):
            label = [self._outputs.get(char, 0) for char in unicodedata.normalize("NFD", text)]
            if 0 in label:
                counts["unknown_letter"] += 1
            elif frames_needed(label) > strip.shape[1] // FRAME:
                counts["too_long"] += 1
            else:
                usable.append((strip, label))
        usable.sort(key=lambda item: item[0].shape[1])
        usable = usable[: max(round(len(usable) * (0.5 + grown / 2)), 1)]  # The curriculum begins with the shortest.
        counts["used"] = len(usable)
        batches = [_stacked(bucket) for bucket in _buckets(usable, recipe.columns)]
        return Round([batches[index] for index in rng.permutation(len(batches))], dict(counts))


def _buckets(narrowest_first: Sequence[Labelled], columns: int) -> Iterator[Sequence[Labelled]]:
    """The widest strip alone sets a bucket's size. Torch builds kernels for each new shape, so shapes must recur."""
    stop = len(narrowest_first)
    while stop:
        start = max(stop - max(columns // narrowest_first[stop - 1][0].shape[1], 1), 0)
        yield narrowest_first[start:stop]
        stop = start


def _stacked(bucket: Sequence[Labelled]) -> Batch:
    strips = np.zeros((len(bucket), 1, *bucket[-1][0].shape), np.float32)
    for place, (strip, _) in zip(strips, bucket, strict=True):
        place[0, :, : strip.shape[1]] = strip
    return Batch(
        torch.from_numpy(strips),
        torch.tensor([strip.shape[1] // FRAME for strip, _ in bucket]),
        torch.tensor([output for _, label in bucket for output in label], dtype=torch.long),
        torch.tensor([len(label) for _, label in bucket]),
    )

"""A character n-gram model, for transcribing. It pulls a reading towards usual spellings, so it never marks."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from recognition.reader.ctc import Frame, likeliest, probability_of
from recognition.reader.rules import tidy

MAX_BYTES = 5_000_000

_ORDER = 6
_WEIGHT = 0.4  # How much the model counts beside the ink.
_BONUS = math.exp(0.8)  # About what the model charges for a usual character, or it would favour leaving them out.
_WIDTH, _LEAST = 12, 1e-3


class Ngram:
    """Witten-Bell smoothing: a context leans on the next shorter one as far as it has had varied sequels."""

    def __init__(self, text: str) -> None:
        tokens = f" {unicodedata.normalize('NFD', tidy(text))} "
        self._counts = Counter(
            tokens[start : start + size] for size in range(1, _ORDER + 1) for start in range(len(tokens) - size + 1)
        )
        self._kinds = Counter(gram[:-1] for gram in self._counts)
        self._totals: Counter[str] = Counter()
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
        self._cached = lru_cache(maxsize=1 << 16)(self.probability)

    def probability(self, context: str, token: str) -> float:
        estimate = 1 / (self._kinds[""] + 1)  # Every character seen, and one share for any other.
        for start in range(len(context), -1, -1):
            if not (kinds := self._kinds[known := context[start:]]):
                break
            estimate = (self._counts[known + token] + kinds * estimate) / (self._totals[known] + kinds)
        return estimate

    def search(self, frames: Sequence[Frame]) -> dict[str, float]:
        """The best text by ink and model together, with its probability by the ink alone."""
        scores = likeliest(frames, _WIDTH, _LEAST, self._prior)
        text = max(scores, key=scores.__getitem__)
        return {text: probability_of(text, frames)}

    def _prior(self, prefix: str, token: str) -> float:
        return self._cached(f" {prefix}"[1 - _ORDER :], token) ** _WEIGHT * _BONUS

"""A fixed set of misspellings in synthetic ink, to show whether a model reads them as the word that was meant."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from recognition.training.corpus import Sample
from recognition.training.fonts import shipped_fonts
from recognition.training.scrawl import Scrawl
from recognition.training.texts import Texts, pick


def misspellings(words: Sequence[str], count: int, seed: int) -> list[Sample]:
    """`text` is the misspelling and `intended` the word. Words that the synthetic hand can't write are passed over."""
    rng, texts = np.random.default_rng(seed), Texts(words)
    samples: list[Sample] = []
    for _ in range(20 * count):
        word = pick(words, rng)
        if len(samples) < count and (text := texts.misspell(word, rng)).lower() != word.lower():
            with suppress(ValueError):
                samples.append(Sample(Scrawl(shipped_fonts(), rng).write(text, rng), text, "synthetic", word))
    return samples

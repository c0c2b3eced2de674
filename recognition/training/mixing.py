"""Draws training strips from real, spliced and synthetic ink, and prepares them just as reading does."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from recognition.reader.reading import CROSSED_OUT
from recognition.reader.strips import Gray, Strip, find_ink, resized, to_strip
from recognition.training.corpus import Sample
from recognition.training.fonts import Font
from recognition.training.pen import cross_out
from recognition.training.recipe import Recipe, TrainingFailed
from recognition.training.scrawl import Scrawl
from recognition.training.splicing import Splicer
from recognition.training.texts import Texts, pick
from recognition.training.weather import weather

_WORDS_IN_A_LINE = 4  # Or more.
_EXCERPTS = 0.92  # Of the times that a line is drawn, if it can be cut into words.
_STRUCK_OUT = 0.015


class Mixer:
    def __init__(self, samples: Sequence[Sample], words: Sequence[str], fonts: Sequence[Font], recipe: Recipe) -> None:
        self._samples, self._fonts, self._recipe = samples, fonts, recipe
        self._texts = Texts(words) if words else None
        self._splicer = _splicer(samples, recipe) if recipe.spliced else None
        self._odds = np.cumsum([len(sample.text.split()) for sample in samples])  # Every word has the same chance.

    def draw(self, count: int, most_words: int, height: int, rng: np.random.Generator) -> list[tuple[Strip, str]]:
        drawn, neighbour = [], np.zeros((height, height), np.float32)
        for _ in range(count):
            image, text, harshness = self._source(most_words, rng)
            if (ink := find_ink(image)) is None:
                continue
            if self._texts and rng.random() < _STRUCK_OUT and neighbour.any():
                ink, text = _after_a_crossing_out(ink, text, neighbour, rng)
            if (seen := find_ink(weather(ink, neighbour, harshness, rng)) if harshness else ink) is not None:
                drawn.append((to_strip(seen, height, stretch=float(np.exp(rng.normal(0, 0.1 * harshness)))), text))
            neighbour = ink
        return drawn

    def _source(self, most_words: int, rng: np.random.Generator) -> tuple[Gray, str, float]:
        """An image, its text, and how harshly to treat it."""
        recipe, splicer, kind = self._recipe, self._splicer, rng.random()
        if self._texts and kind < recipe.penned + recipe.spliced:
            text = self._texts.line(most_words, rng)
            if splicer and kind < recipe.spliced:
                image = splicer.write(text, pick(splicer.writers, rng), rng)
                if image is not None:
                    return image, text, recipe.weather
            with suppress(ValueError):  # No font has one of the letters.
                return Scrawl(self._fonts, rng).write(text, rng), text, 1.0
        sample = self._samples[np.searchsorted(self._odds, rng.random() * self._odds[-1])]
        if splicer and _is_line(sample) and (rng.random() < _EXCERPTS or len(sample.text.split()) > most_words):
            return *splicer.excerpt(most_words, rng), recipe.weather
        return sample.image, sample.text, recipe.weather


def _is_line(sample: Sample) -> bool:
    return len(sample.text.split()) >= _WORDS_IN_A_LINE


def _splicer(samples: Sequence[Sample], recipe: Recipe) -> Splicer:
    if not (weights := recipe.aligner or recipe.parent):
        raise TrainingFailed("Splicing needs a model to find the letters with. Give an aligner, or a parent.")
    splicer = Splicer([*filter(_is_line, samples)], weights)
    if not splicer.writers:
        raise TrainingFailed(f"No writer has enough lines that {weights} can read, so nothing can be spliced.")
    return splicer


def _after_a_crossing_out(ink: Strip, text: str, mistake: Strip, rng: np.random.Generator) -> tuple[Strip, str]:
    height = len(ink)
    mistake = resized(mistake, max(mistake.shape[1] * height // len(mistake), 12), height)[:, : 5 * max(height, 3)]
    struck = (1 - cross_out((255 - 255 * mistake).astype(np.uint8), rng) / 255).astype(np.float32)
    if rng.random() < 0.2:
        return struck, CROSSED_OUT
    return np.hstack([struck, np.zeros((height, height // 3), np.float32), ink]), f"{CROSSED_OUT} {text}"

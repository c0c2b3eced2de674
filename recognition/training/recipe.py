"""Every setting of a training run. Importing this needs no torch."""

from dataclasses import dataclass
from pathlib import Path

from recognition.reader.modelfile import Encoder, Size


class TrainingFailed(Exception):
    """The message says why, and what to change."""


@dataclass(frozen=True)
class Recipe:
    seconds: float = 600
    steps: int | None = None  # Ends the run sooner. One that is paced by its steps can be repeated exactly.
    seed: int = 0

    parent: Path | None = None  # Weights to start from. They bring their own encoder and size.
    teacher: Path | None = None  # Weights whose frame probabilities are learnt, beside the labels.
    encoder: Encoder = Encoder.TRANSFORMER
    size: Size = Size.BASE

    rate: float = 1.5e-3
    columns: int = 4096  # Of strips, in a batch.
    dropout: float = 0.1
    anchor: float = 0  # The share of the parent's weights that is blended back in at the end, against forgetting.

    # The shares of each batch that are not the corpus's own samples.
    penned: float = 0.3
    spliced: float = 0
    aligner: Path | None = None  # Weights that find the letters to splice, if not the parent.
    weather: float = 1.0  # How roughly real ink is treated: 0 leaves it as it is.
    curriculum: int = 40  # Rounds of batches over which samples grow from one short word to whole lines.


def fine_tuning(parent: Path, seconds: float, seed: int = 0) -> Recipe:
    """For a few hundred to a few thousand words in new hands."""
    return Recipe(
        seconds,
        seed=seed,
        parent=parent,
        rate=2e-4,
        columns=2048,
        dropout=0,
        penned=0.25,
        weather=0.3,
        anchor=0.2,
        curriculum=0,
    )

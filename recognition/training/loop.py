"""The training loop: bounded by time, resumable, and quick to stop when it has gone wrong."""

import itertools
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from torch.utils.data import DataLoader

from recognition.reader.modelfile import model_info
from recognition.reader.network import save_network
from recognition.reader.reading import CROSSED_OUT
from recognition.reader.runtime import usable_cores
from recognition.training.batches import Batch, Rounds
from recognition.training.corpus import Sample
from recognition.training.export import export
from recognition.training.fonts import Font, shipped_fonts
from recognition.training.learner import Learner
from recognition.training.mixing import Mixer
from recognition.training.recipe import Recipe, TrainingFailed
from recognition.training.record import Progress, Record

__all__ = ["Progress", "TrainingFailed", "train"]

_REPORT_SECONDS, _CHECKPOINT_SECONDS = 1, 30
_USES_OF_A_NEW_LETTER = 100  # Before it joins a parent's alphabet.


def train(
    samples: Sequence[Sample],
    words: Sequence[str],
    recipe: Recipe,
    folder: Path,
    report: Callable[[Progress], None],
    fonts: Sequence[Font] = (),
) -> Path:
    """Returns the weights, with their export beside them. Called again with the same folder, it carries on.

    Synthetic ink is written from `words`, so there is none without them. To stop the run, raise from `report`.
    """
    if not samples:
        raise TrainingFailed("There are no samples to train on.")
    record = Record(folder, samples, words, recipe)
    if record.is_finished():
        return record.weights
    fonts = fonts or shipped_fonts()
    learner = Learner(alphabet_for(samples, words, fonts, recipe), recipe)
    rounds = Rounds(Mixer(samples, words, fonts, recipe), learner.network.alphabet, learner.network.height, recipe)
    progress = record.resume(learner)
    _learn(learner, _batches(rounds, progress, learner.device), recipe, progress, record, report)
    save_network(learner.result(), record.weights)
    export(record.weights)
    record.finish(learner, progress)
    return record.weights


def alphabet_for(samples: Sequence[Sample], words: Sequence[str], fonts: Sequence[Font], recipe: Recipe) -> str:
    """The corpus's characters and those of the synthetic ink, with accents apart. A teacher's alphabet is kept."""
    uses = Counter(unicodedata.normalize("NFD", "".join(sample.text for sample in samples)))
    if known := recipe.parent or recipe.teacher:
        alphabet = model_info(known).alphabet
        common = {char for char in uses if uses[char] >= _USES_OF_A_NEW_LETTER and not recipe.teacher}
        return alphabet + "".join(sorted(common - set(alphabet)))
    if words:
        uses.update(unicodedata.normalize("NFD", " ".join([*words, CROSSED_OUT])))
        uses.update(char for font in fonts for char in font.glyphs)
    return "".join(sorted(uses))


def _batches(rounds: Rounds, progress: Progress, device: str) -> Iterator[Batch]:
    helpers = usable_cores() - 1 if device == "cuda" else 0  # On a CPU the network needs every core.
    for batches, counts in DataLoader(rounds, None, sampler=itertools.count(progress.round), num_workers=helpers):
        if not batches:
            raise TrainingFailed(
                f"Nothing can be learnt: {counts['too_long']} labels were too long for their images, "
                f"{counts['unknown_letter']} had a letter outside the alphabet, and any other images were blank."
            )
        if not progress.batch:
            progress.strips = {cause: progress.strips.get(cause, 0) + count for cause, count in counts.items()}
        for batch in batches[progress.batch :]:
            progress.batch += 1
            yield batch
        progress.round, progress.batch = progress.round + 1, 0


def _learn(
    learner: Learner,
    batches: Iterator[Batch],
    recipe: Recipe,
    progress: Progress,
    record: Record,
    report: Callable[[Progress], None],
) -> None:
    began = time.monotonic() - progress.seconds
    reported, saved = progress.seconds - _REPORT_SECONDS, progress.seconds
    while (done := _share_done(recipe, progress)) < 1:
        loss, reading = learner.learn(next(batches), progress.step, done)
        progress.step, progress.seconds = progress.step + 1, time.monotonic() - began
        weight = max(1 / progress.step, 0.03)
        progress.loss += weight * (loss - progress.loss)
        progress.reading += weight * (reading - progress.reading)
        done = min(_share_done(recipe, progress), 1)
        progress.seconds_left = progress.seconds * (1 - done) / done
        _check_for_collapse(progress, done)
        if progress.seconds - saved >= _CHECKPOINT_SECONDS or done == 1:
            record.save(learner, progress)
            saved = progress.seconds
        if progress.seconds - reported >= _REPORT_SECONDS or done == 1:
            try:
                report(progress)
            except BaseException:
                record.save(learner, progress)
                raise
            reported = progress.seconds


def _share_done(recipe: Recipe, progress: Progress) -> float:
    return max(progress.seconds / recipe.seconds, progress.step / recipe.steps if recipe.steps else 0)


def _check_for_collapse(progress: Progress, done: float) -> None:
    """A new network reads nothing at first. It has collapsed if it goes back to that, or never gets past it."""
    progress.has_read |= progress.step > 100 and progress.reading > 0.8
    if progress.reading < 0.02 and (progress.has_read or done > 0.7):
        raise TrainingFailed(
            f"After {progress.step} steps the network reads everything as blank. "
            "Try a longer run or a lower rate, and check that the labels match the images."
        )

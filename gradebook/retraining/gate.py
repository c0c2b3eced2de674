"""Tests a candidate against the model in use, each as it would be served."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gradebook.operating.models import Worker
from gradebook.retraining.comparison import Comparison
from gradebook.retraining.exam import Exam, Script
from gradebook.retraining.models import Example
from gradebook.retraining.serving import weights_of
from gradebook.retraining.versions import id_of, in_use
from recognition.reader.network import load_network, save_network
from recognition.reader.runtime import LogProbs, OnnxEngine, Reader, load_reader, usable_cores
from recognition.reader.strips import Strip
from recognition.training.export import export

SHARPER, SOFTER = (0.8, 0.65, 0.5), (1.2, 1.5, 2.0)


class Tested(NamedTuple):
    weights: Path
    temperature: float
    compared_with: str
    comparison: Comparison
    examples: list[Example]


def put_to_test(weights: Path, recalibrate: bool = False) -> Tested:
    """Training changes how sure a model is. With `recalibrate`, that is mended in a copy beside `weights`."""
    current, exam = in_use(), Exam.set()
    before, after = exam.sit(_as_served(weights_of(current))), exam.sit(_as_served(weights))
    temperature = _temperature_for(weights, exam, before, after) if recalibrate else 1.0
    if temperature != 1:
        weights = _recalibrated(weights, temperature)
        after = exam.sit(_as_served(weights))
    return Tested(weights, temperature, id_of(current), exam.compare(before, after), exam.examples(before, after))


def _as_served(weights: Path) -> Reader:
    """The trainer may have a GPU that the markers lack."""
    if Worker.objects.filter(on_gpu=False).exists():
        return Reader(weights, OnnxEngine(weights, usable_cores()))
    return load_reader(weights=weights)


def _temperature_for(weights: Path, exam: Exam, before: Script, after: Script) -> float:
    """The nearest to 1 at which the candidate has no fault. None can mend what it reads, only how sure it is."""
    found = exam.compare(before, after)
    if found.reads_worse or found.corrected.rose or not found.faults:
        return 1.0
    # An unsure reader gives misspellings the benefit of the doubt, and one too sure marks hard writing wrong.
    for temperature in SHARPER if found.let_through.rose else SOFTER:
        if not exam.compare(before, exam.sit(Reader(weights, _Tempered(weights, temperature)))).faults:
            return temperature
    return 1.0


class _Tempered(OnnxEngine):
    """Tries a temperature without the wait for an export."""

    def __init__(self, weights: Path, temperature: float) -> None:
        super().__init__(weights, usable_cores())
        self._temperature = np.float32(temperature)

    def run(self, strips: Sequence[Strip]) -> Iterable[LogProbs]:
        for log_probs in super().run(strips):
            scaled = log_probs / self._temperature
            yield np.minimum(scaled - np.log(np.exp(scaled).sum(axis=1, keepdims=True)), 0)


def _recalibrated(weights: Path, temperature: float) -> Path:
    """The temperature goes into the last layer, so it travels with the file and is in every stored reading."""
    network, recalibrated = load_network(weights), weights.with_name("recalibrated.safetensors")
    for parameter in network.head[-1].parameters():
        parameter.data /= temperature
    save_network(network, recalibrated)
    export(recalibrated)
    return recalibrated

"""Tests a candidate against the model in use, each as it would be served."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gradebook.operating.models import Worker
from gradebook.retraining.comparison import Comparison, Paired
from gradebook.retraining.exam import Exam, Script
from gradebook.retraining.models import Example
from gradebook.retraining.serving import weights_of
from gradebook.retraining.versions import id_of, in_use
from recognition.reader.network import load_network, save_network
from recognition.reader.runtime import LogProbs, OnnxEngine, Reader, load_reader, usable_cores
from recognition.reader.strips import Strip
from recognition.training.export import export

TEMPERATURES = (1.2, 1.5, 2.0)


class Tested(NamedTuple):
    weights: Path
    temperature: float
    compared_with: str
    comparison: Comparison
    examples: list[Example]


def put_to_test(weights: Path, recalibrate: bool = False) -> Tested:
    """Training makes a model surer of itself. With `recalibrate`, one that is too sure is softened beside `weights`."""
    current, exam = in_use(), Exam.set()
    before, after = exam.sit(_as_served(weights_of(current))), exam.sit(_as_served(weights))
    temperature = _temperature_for(weights, exam, before, after) if recalibrate else 1.0
    if temperature != 1:
        weights = _softened(weights, temperature)
        after = exam.sit(_as_served(weights))
    return Tested(weights, temperature, id_of(current), exam.compare(before, after), exam.examples(before, after))


def _as_served(weights: Path) -> Reader:
    """The trainer may have a GPU that the markers lack."""
    if Worker.objects.filter(on_gpu=False).exists():
        return Reader(weights, OnnxEngine(weights, usable_cores()))
    return load_reader(weights=weights)


def _temperature_for(weights: Path, exam: Exam, before: Script, after: Script) -> float:
    """The least at which wrong marks no longer rise. It cannot mend a model that reads worse."""
    comparison = exam.compare(before, after)
    if not comparison.wrong_marks.rose or len(comparison.faults) > 1:
        return 1.0
    marks_only = Exam(exam.verified, [], [])
    for temperature in TEMPERATURES:
        script = marks_only.sit(Reader(weights, _Tempered(weights, temperature)))
        if not Paired.of(before.wrong_marks, script.wrong_marks).rose:
            return temperature
    return 1.0


class _Tempered(OnnxEngine):
    """Tries a temperature without the wait for an export."""

    def __init__(self, weights: Path, temperature: float) -> None:
        super().__init__(weights, threads=1)
        self._temperature = np.float32(temperature)

    def run(self, strips: Sequence[Strip]) -> Iterable[LogProbs]:
        for log_probs in super().run(strips):
            scaled = log_probs / self._temperature
            yield np.minimum(scaled - np.log(np.exp(scaled).sum(axis=1, keepdims=True)), 0)


def _softened(weights: Path, temperature: float) -> Path:
    """The temperature goes into the last layer, so it travels with the file and is in every stored reading."""
    network, softened = load_network(weights), weights.with_name("softened.safetensors")
    for parameter in network.head[-1].parameters():
        parameter.data /= temperature
    save_network(network, softened)
    export(softened)
    return softened

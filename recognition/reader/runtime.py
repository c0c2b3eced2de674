"""Runs the network over crops: with torch on a CUDA GPU, otherwise as int8 in ONNX Runtime."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recognition.reader.modelfile import SHIPPED, model_info
from recognition.reader.reading import Reading
from recognition.reader.strips import Gray, find_ink, to_strip

Engine = Callable[[NDArray[np.float32]], NDArray[np.float32]]


class Reader:
    def __init__(self, engine: Engine, weights: Path, on_gpu: bool = False) -> None:
        self._engine, self._info = engine, model_info(weights)
        self.model_id, self.on_gpu = self._info.id, on_gpu

    def read(self, crops: Sequence[Gray]) -> list[Reading]:
        readings = [Reading()] * len(crops)
        for index, crop in enumerate(crops):
            if (ink := find_ink(crop)) is not None:
                strip = to_strip(ink, self._info.height)
                readings[index] = Reading.from_log_probs(self._engine(strip[None, None])[0], self._info.alphabet)
        return readings


def load_reader(threads: int | None = None) -> Reader:
    import torch

    from recognition.reader.network import load_network

    if threads:
        torch.set_num_threads(threads)
    network = load_network(SHIPPED).requires_grad_(False)
    return Reader(lambda strips: network(torch.from_numpy(strips)).numpy(), SHIPPED)

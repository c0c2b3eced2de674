"""Runs the network over crops: with torch on a CUDA GPU, otherwise as int8 in ONNX Runtime."""

import ctypes
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from recognition.reader.modelfile import SHIPPED, UnusableModel, export_of, model_info
from recognition.reader.reading import Reading, worth_keeping
from recognition.reader.strips import Gray, Strip, across, find_ink, to_strip

# ONNX Runtime reports to its maker unless this is set before it starts, and Penmark makes no outside request.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

LogProbs = NDArray[np.float32]

_COLUMNS_A_BATCH = 4096


class Engine(Protocol):
    on_gpu: bool

    def run(self, strips: Sequence[Strip]) -> Iterable[LogProbs]: ...


class OnnxEngine:
    """Runs one strip at a time. Int8 matrix products scale to all of their input, so a batch would sway a reading."""

    on_gpu = False

    def __init__(self, weights: Path, threads: int) -> None:
        import onnxruntime

        if not export_of(weights).is_file():
            raise UnusableModel(f"{export_of(weights)} is missing. Training writes it beside the weights.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Strips are small: a core for each beats sharing one among cores.
        self._session = onnxruntime.InferenceSession(export_of(weights), options, ["CPUExecutionProvider"])
        if self._session.get_modelmeta().custom_metadata_map.get("id") != model_info(weights).id:
            raise UnusableModel(f"{export_of(weights)} was exported from other weights than {weights}.")
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None

    def run(self, strips: Sequence[Strip]) -> Iterable[LogProbs]:
        return self._pool.map(self._run_one, strips) if self._pool else map(self._run_one, strips)

    def _run_one(self, strip: Strip) -> LogProbs:
        return self._session.run(None, {"strips": strip[None, None]})[0][0]


class TorchEngine:
    """Batches strips of one width. Every batch of a width has the same shape, so the same kernels do its sums."""

    def __init__(self, weights: Path, device: str) -> None:
        from recognition.reader.network import load_network

        self._network, self._device = load_network(weights).to(device), device
        self.on_gpu = device != "cpu"

    def run(self, strips: Sequence[Strip]) -> Iterable[LogProbs]:
        by_width = defaultdict(list)
        for index, strip in enumerate(strips):
            by_width[strip.shape[1]].append(index)
        results: dict[int, LogProbs] = {}
        for width, indices in by_width.items():
            size = max(_COLUMNS_A_BATCH // width, 1)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                results.update(zip(batch, self._run_batch([strips[index] for index in batch], size), strict=True))
        return [results[index] for index in range(len(strips))]

    def _run_batch(self, strips: Sequence[Strip], size: int) -> LogProbs:
        import torch

        batch = np.zeros((size, 1, *strips[0].shape), np.float32)
        batch[: len(strips), 0] = strips
        with torch.inference_mode():
            return self._network(torch.from_numpy(batch).to(self._device))[: len(strips)].cpu().numpy()


class Reader:
    """Safe to call from several threads at once."""

    def __init__(self, weights: Path, engine: Engine) -> None:
        self._info, self._engine = model_info(weights), engine
        self.model_id, self.on_gpu = self._info.id, engine.on_gpu

    def read(self, crops: Sequence[Gray]) -> list[Reading]:
        """One reading for each crop of a word or a line, whatever else is read with it."""
        readings = [Reading()] * len(crops)
        for index, _, log_probs in self._run(crops):
            readings[index] = Reading.from_log_probs(log_probs, self._info.alphabet)
        return readings

    def read_placed(self, crops: Sequence[Gray]) -> list[tuple[Reading, list[float]]]:
        """Each reading with the place of each of its frames, from 0 where the ink starts to 1 where it ends."""
        placed: list[tuple[Reading, list[float]]] = [(Reading(), [])] * len(crops)
        for index, strip, log_probs in self._run(crops):
            places = across(strip, np.flatnonzero(worth_keeping(log_probs).any(axis=1)))
            placed[index] = Reading.from_log_probs(log_probs, self._info.alphabet), places.tolist()
        return placed

    def _run(self, crops: Sequence[Gray]) -> Iterable[tuple[int, Strip, LogProbs]]:
        inks = {index: ink for index, ink in enumerate(map(find_ink, crops)) if ink is not None}
        strips = [to_strip(ink, self._info.height) for ink in inks.values()]
        return zip(inks, strips, self._engine.run(strips), strict=True)


def load_reader(threads: int | None = None, weights: Path = SHIPPED) -> Reader:
    """On a CPU each call to `read` uses `threads` cores, all of them by default.

    Call this after any fork: neither CUDA nor threads survive one.
    """
    engine = TorchEngine(weights, "cuda") if _has_cuda() else OnnxEngine(weights, threads or usable_cores())
    return Reader(weights, engine)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _has_cuda() -> bool:
    try:  # Importing torch takes seconds, so look for NVIDIA's driver first.
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()

"""Writes a model's int8 ONNX export beside its weights: `python -m recognition.training.export [WEIGHTS]`."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from recognition.reader.modelfile import SHIPPED, UnusableModel, export_of, model_info
from recognition.reader.network import Network, load_network
from recognition.reader.runtime import OnnxEngine
from recognition.reader.strips import FRAME, Strip, find_ink, to_strip
from recognition.training.pen import Hand, cross_out

_MOST_DISAGREEMENT = 0.06  # The share of an average frame's probability that may move.
_TRACED_FRAMES = 37  # The size of no layer.
_CALIBRATION_WORDS = 200
_CALIBRATION_LETTERS = list("aaabcddeeeefghhiiijkllmnnoooppqrrssttuuvwxyzABEGMRSTéàüçñǎ0123456789'-.")


def export(weights: Path) -> Path:
    """Convolutions get fixed scales, calibrated on synthetic ink. Matrix products are scaled crop by crop.

    Weights keep to seven bits (`reduce_range`): an x86 processor without VNNI sums pairs of products in 16 bits,
    and with eight-bit weights those sums would saturate.
    """
    from onnxruntime import quantization  # Only now, once importing the runtime has turned its telemetry off.

    info = model_info(weights)
    with TemporaryDirectory() as folder, _without_advice():
        convolved = Path(folder) / "stem.onnx"
        model = _to_onnx(load_network(weights))
        quantization.quantize_static(
            model,
            convolved,
            _Calibration(info.height),
            quant_format=quantization.QuantFormat.QOperator,
            nodes_to_quantize=_stem_nodes(model),
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )
        quantization.quantize_dynamic(
            convolved, export_of(weights), op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
    model = onnx.load(export_of(weights))
    onnx.helper.set_model_props(model, info.to_metadata())
    onnx.save(model, export_of(weights))
    _check(weights)
    return export_of(weights)


@contextmanager
def _without_advice() -> Iterator[None]:
    """The exporter and the quantiser warn of things that do not apply, such as a missing torchvision."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _check(weights: Path) -> None:
    """An export that cannot be served, or that reads otherwise than its weights, fails here and not in a worker."""
    strips = list(islice(_synthetic_strips(model_info(weights).height), 12))
    network = load_network(weights).requires_grad_(False)
    exact = np.concatenate([network(torch.from_numpy(strip)[None, None])[0].numpy() for strip in strips])
    served = np.concatenate(list(OnnxEngine(weights, threads=1).run(strips)))
    if not np.abs(np.exp(exact) - np.exp(served)).sum(axis=1).mean() / 2 < _MOST_DISAGREEMENT:
        export_of(weights).unlink()
        raise UnusableModel(f"{weights} reads differently once it is rounded to eight bits, so it cannot be served.")


def _to_onnx(network: Network) -> onnx.ModelProto:
    for block in list(network.modules()):
        if isinstance(block, nn.Sequential) and isinstance(plain := block[0], nn.Conv2d):
            fused = fuse_conv_bn_eval(plain, cast(nn.BatchNorm2d, block[1]))
            fused.weight.data = _rounded_evenly(fused.weight.data)
            block[0], block[1] = fused, nn.Identity()
    program = torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 1, network.height, FRAME * _TRACED_FRAMES),),
        input_names=["strips"],
        output_names=["log_probs"],
        dynamic_shapes=({3: FRAME * torch.export.Dim("frames", min=2)},),
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    del graph.value_info[:]
    _free_the_width(graph)
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]  # Stack traces, with the paths of the machine that exported it.
    return model


def _free_the_width(graph: onnx.GraphProto) -> None:
    """After a recurrent layer, the exporter takes the width that it traced for the only one."""
    shapes = {node.input[1] for node in graph.node if node.op_type == "Reshape"}
    for constant in graph.initializer:
        if constant.name in shapes:
            shape = onnx.numpy_helper.to_array(constant)
            constant.CopyFrom(onnx.numpy_helper.from_array(np.where(shape == _TRACED_FRAMES, -1, shape), constant.name))
    graph.output[0].type.tensor_type.shape.dim[1].dim_param = "frames"


def _rounded_evenly(filters: Tensor) -> Tensor:
    """Rounds each filter to seven bits so that its errors cancel.

    Inputs are never negative, so plain rounding leaves each filter with a bias. This rounds the closest calls the
    other way until the bias is gone.
    """
    step = filters.flatten(1).abs().amax(1, keepdim=True).clamp(min=1e-12) / 64
    exact = filters.flatten(1) / step
    error = exact - exact.round()
    owed = error.sum(1, keepdim=True).round()
    closeness = (error * owed.sign()).argsort(dim=1, descending=True).argsort(dim=1)
    return ((exact.round() + owed.sign() * (closeness < owed.abs())) * step).view_as(filters)


def _stem_nodes(model: onnx.ModelProto) -> list[str]:
    last = max(index for index, node in enumerate(model.graph.node) if node.op_type == "Relu")
    return [node.name for node in model.graph.node[: last + 1] if node.op_type in {"Conv", "Add", "Relu"}]


class _Calibration:
    def __init__(self, height: int) -> None:
        self._feeds = ({"strips": strip[None, None]} for strip in _synthetic_strips(height))

    def get_next(self) -> dict[str, Strip] | None:
        return next(self._feeds, None)


def _synthetic_strips(height: int) -> Iterator[Strip]:
    """Letter soup in many hands, some of it bold, squeezed or crossed out, to span what real ink excites."""
    rng = np.random.default_rng(0)
    for seed in range(_CALIBRATION_WORDS):
        crop = Hand(seed).write("".join(rng.choice(_CALIBRATION_LETTERS, rng.integers(2, 10))), rng)
        if seed % 3 == 0:
            crop = np.asarray(cv2.erode(crop, np.ones((2, 2), np.uint8)), np.uint8)
        if seed % 20 == 0:
            crop = cross_out(crop, rng)
        if (ink := find_ink(crop)) is not None:
            yield to_strip(ink, height, stretch=rng.uniform(0.7, 1.3))


if __name__ == "__main__":
    print(export(Path(sys.argv[1]) if len(sys.argv) > 1 else SHIPPED))

"""The network: residual convolutions, a Transformer encoder, and CTC log-probabilities for every fourth column."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save, save_file
from torch import Tensor, nn

from recognition.reader.modelfile import ModelInfo, model_info

_FEATURES, _LAYERS, _HEADS = 256, 4, 8


def _convolution(inputs: int, outputs: int, stride: tuple[int, int] = (1, 1), kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_convolution(channels, channels), nn.ReLU(), _convolution(channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        return (features + self.body(features)).relu()


class EncoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_FEATURES)
        self.qkv = nn.Linear(_FEATURES, 3 * _FEATURES)
        self.out = nn.Linear(_FEATURES, _FEATURES)
        self.mlp = nn.Sequential(
            nn.LayerNorm(_FEATURES),
            nn.Linear(_FEATURES, 3 * _FEATURES),
            nn.GELU(),
            nn.Linear(3 * _FEATURES, _FEATURES),
        )

    def forward(self, frames: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.qkv(self.norm(frames)).unflatten(-1, (3 * _HEADS, -1)).transpose(1, 2).chunk(3, dim=1)
        attended = (query @ key.mT * query.shape[-1] ** -0.5 + bias).softmax(-1) @ value
        frames = frames + self.out(attended.transpose(1, 2).flatten(2))
        return frames + self.mlp(frames)


class Network(nn.Module):
    slopes: Tensor

    def __init__(self, alphabet: str, height: int) -> None:
        super().__init__()
        self.alphabet, self.height = alphabet, height
        self.stem = nn.Sequential(
            *(_convolution(1, 32, (2, 2), kernel=5), nn.ReLU()),
            *(_convolution(32, 64, (2, 2)), nn.ReLU(), Residual(64)),
            *(_convolution(64, 128, (2, 1)), nn.ReLU(), Residual(128), Residual(128)),
            *(_convolution(128, 192, (2, 1)), nn.ReLU(), Residual(192)),
        )
        self.project = nn.Linear(192 * height // 16, _FEATURES)
        self.layers = nn.ModuleList(EncoderLayer() for _ in range(_LAYERS))
        self.head = nn.Sequential(nn.LayerNorm(_FEATURES), nn.Linear(_FEATURES, 1 + len(alphabet)))
        # Attention fades with distance, at each head's own rate. With no absolute positions, any width works.
        self.register_buffer("slopes", 2 ** -torch.linspace(1, 6, _HEADS).view(1, -1, 1, 1), persistent=False)

    def forward(self, strips: Tensor) -> Tensor:
        """From (batch, 1, height, width) ink between 0 and 1 to (batch, width / 4, 1 + len(alphabet))."""
        frames = self.project(self.stem(strips).permute(0, 3, 2, 1).flatten(2))
        position = torch.arange(strips.shape[-1] // 4, device=strips.device)
        bias = -self.slopes * (position - position[:, None]).abs()
        for layer in self.layers:
            frames = layer(frames, bias)
        return self.head(frames).log_softmax(-1)


def load_network(weights: Path) -> Network:
    info = model_info(weights)
    network = Network(info.alphabet, info.height)
    network.load_state_dict(load_file(weights))
    return network.eval()


def save_network(network: Network, weights: Path) -> None:
    """Stores half-precision weights under an id that depends only on them."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    info = ModelInfo(hashlib.sha256(save(tensors)).hexdigest()[:12], network.alphabet, network.height)
    save_file(tensors, weights, info.to_metadata())

"""The network: residual convolutions, a sequence encoder, and CTC log-probabilities for every fourth column."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save, save_file
from torch import Tensor, nn

from recognition.reader.encoders import AttentionLayer, RecurrentLayer
from recognition.reader.modelfile import Encoder, ModelInfo, Size, model_info
from recognition.reader.strips import FRAME

# The first convolution's channels, from which the other widths follow, and the encoder's layers.
_SIZES = {Size.TINY: (8, 2), Size.SMALL: (16, 3), Size.BASE: (32, 4)}
_CELLS: dict[Encoder, type[nn.LSTM | nn.GRU]] = {Encoder.BILSTM: nn.LSTM, Encoder.BIGRU: nn.GRU}


def _convolution(inputs: int, outputs: int, stride: tuple[int, int] = (1, 1), kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_convolution(channels, channels), nn.ReLU(), _convolution(channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        return (features + self.body(features)).relu()


class Network(nn.Module):
    def __init__(self, alphabet: str, height: int, encoder: Encoder, size: Size, dropout: float = 0) -> None:
        super().__init__()
        self.alphabet, self.height, self.encoder, self.size = alphabet, height, encoder, size
        unit, layers = _SIZES[size]
        features = 8 * unit
        self.stem = nn.Sequential(
            *(_convolution(1, unit, (2, 2), kernel=5), nn.ReLU()),
            *(_convolution(unit, 2 * unit, (2, 2)), nn.ReLU(), Residual(2 * unit)),
            *(_convolution(2 * unit, 4 * unit, (2, 1)), nn.ReLU(), Residual(4 * unit), Residual(4 * unit)),
            *(_convolution(4 * unit, 6 * unit, (2, 1)), nn.ReLU(), Residual(6 * unit)),
        )
        self.project = nn.Linear(6 * unit * height // 16, features)
        cell = _CELLS.get(encoder)
        self.layers = nn.ModuleList(
            RecurrentLayer(cell, features, dropout) if cell else AttentionLayer(features, dropout)
            for _ in range(layers)
        )
        self.head = nn.Sequential(nn.LayerNorm(features), nn.Linear(features, 1 + len(alphabet)))

    def forward(self, strips: Tensor) -> Tensor:
        """From (batch, 1, height, width) ink between 0 and 1 to (batch, width / 4, 1 + len(alphabet))."""
        frames, distance = self._frames(strips)
        for layer in self.layers:
            frames = layer(frames, distance)
        return self.head(frames).float().log_softmax(-1)

    def attention(self, strips: Tensor) -> Tensor | None:
        """(layers, batch, heads, frames, frames), or None for a recurrent encoder."""
        (frames, distance), found = self._frames(strips), []
        for layer in self.layers:
            if isinstance(layer, AttentionLayer):
                found.append(layer.attend(frames, distance)[0])
            frames = layer(frames, distance)
        return torch.stack(found) if found else None

    def _frames(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        """The frames, and how far each is from each."""
        # Counted from the input: asking the stem for its width makes the int8 export drop one of its ReLUs.
        position = torch.arange(strips.shape[-1] // FRAME, device=strips.device)
        return self.project(self.stem(strips).permute(0, 3, 2, 1).flatten(2)), (position - position[:, None]).abs()


def load_network(weights: Path) -> Network:
    info = model_info(weights)
    network = Network(info.alphabet, info.height, info.encoder, info.size)
    network.load_state_dict(load_file(weights))
    return network.eval()


def save_network(network: Network, weights: Path) -> None:
    """Stores half-precision weights under an id that depends only on them."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    digest = hashlib.sha256(save(tensors)).hexdigest()[:12]
    info = ModelInfo(digest, network.alphabet, network.height, network.encoder, network.size)
    save_file(tensors, weights, info.to_metadata())

"""Sequence encoders, which let each frame see its neighbours. Each maps (batch, frames, features) to the same shape."""

import torch
from torch import Tensor, nn

_HEAD_FEATURES = 32


class AttentionLayer(nn.Module):
    slopes: Tensor

    def __init__(self, features: int, dropout: float) -> None:
        super().__init__()
        self.heads = features // _HEAD_FEATURES
        self.norm = nn.LayerNorm(features)
        self.qkv = nn.Linear(features, 3 * features)
        self.out = nn.Linear(features, features)
        self.mlp = nn.Sequential(
            nn.LayerNorm(features), nn.Linear(features, 3 * features), nn.GELU(), nn.Linear(3 * features, features)
        )
        self.dropout = nn.Dropout(dropout)
        # Attention fades with distance, at each head's own rate. With no absolute positions, any width works.
        self.register_buffer("slopes", 2 ** -torch.linspace(1, 6, self.heads).view(1, -1, 1, 1), persistent=False)

    def attend(self, frames: Tensor, distance: Tensor) -> tuple[Tensor, Tensor]:
        """The (batch, heads, frames, frames) attention, and the values that it mixes."""
        by_head = self.qkv(self.norm(frames)).unflatten(-1, (3 * self.heads, -1)).transpose(1, 2)
        query, key, value = by_head.chunk(3, dim=1)
        return (query @ key.mT * _HEAD_FEATURES**-0.5 - self.slopes * distance).softmax(-1), value

    def forward(self, frames: Tensor, distance: Tensor) -> Tensor:
        attention, value = self.attend(frames, distance)
        frames = frames + self.dropout(self.out((attention @ value).transpose(1, 2).flatten(2)))
        return frames + self.dropout(self.mlp(frames))


class RecurrentLayer(nn.Module):
    def __init__(self, cell: type[nn.LSTM | nn.GRU], features: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(features)
        self.both_ways = cell(features, features // 2, batch_first=True, bidirectional=True)
        self.out = nn.Linear(features, features)
        self.dropout = nn.Dropout(dropout)

    def forward(self, frames: Tensor, distance: Tensor) -> Tensor:
        return frames + self.dropout(self.out(self.both_ways(self.norm(frames))[0]))

"""The network that finds the lines in a rough."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.layers import convolution


class Plane(IntEnum):
    """The output channels."""

    LINE = 0  # logit of a ridge along each line that an inker would draw
    SOLID = 1  # logit of solid black
    EXTRA = 2  # logit of a ridge along hatching and construction lines
    WEIGHT = 3  # logarithm of the line's relative width


def lifted(darkness: Tensor) -> Tensor:
    """Faint lines are raised, and a firm line stays at 1."""
    return torch.asinh(3 * darkness) / 1.8


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(convolution(channels, channels), convolution(channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        refined: Tensor = features + self.body(features)
        return refined


class LineNet(nn.Module):
    """A U-Net that never works at full resolution. Batch norm, unlike instance norm, keeps tiles independent."""

    stride = 16  # input sides are multiples of this
    tile = 1024
    halo = (
        64  # pixels of context around a tile; the network's reach is longer, but its answer hardly depends on the rest
    )

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = channels
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(1, half, 2, 6), convolution(half, half)),
                nn.Sequential(convolution(half, quarter, 2), convolution(quarter, quarter)),
                nn.Sequential(convolution(quarter, eighth, 2), convolution(eighth, eighth)),
                nn.Sequential(convolution(eighth, sixteenth, 2), _Residual(sixteenth)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for wide, slim in pairwise(channels[::-1]))
        self.up = nn.ModuleList([_Residual(eighth), _Residual(quarter), convolution(half, half)])
        self.head = nn.Conv2d(half, 4 * len(Plane), 3, padding=1)

    def forward(self, darkness: Tensor) -> Tensor:
        """(batch, 1, height, width) of normalised darkness to (batch, planes, height, width)."""
        features = lifted(darkness)
        skips = []
        for stage in self.down:
            features = stage(features).contiguous(memory_format=torch.channels_last)
            skips.append(features)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            features = stage(skip + functional.interpolate(narrow(features), scale_factor=2.0))
        return functional.pixel_shuffle(self.head(features).contiguous(), 2)

"""The sketch-to-line paper's simplifier: a SPADE generator (Park et al., 2019), fed by an encoder of the rough."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.device import laid_out
from sketchdesk.models.ink_net import lifted
from sketchdesk.models.layers import SpectralConv, instance_norm
from sketchdesk.models.planes import Channel, Plane

LEAK = 0.2


class Spade(nn.Module):
    """Normalises each channel, and then scales and shifts every pixel by what the guide shows there."""

    def __init__(self, channels: int, guide: int, hidden: int) -> None:
        super().__init__()
        self.read = nn.Conv2d(guide, hidden, 3, padding=1)
        self.modulate = nn.Conv2d(hidden, 2 * channels, 3, padding=1)

    def forward(self, features: Tensor, guide: Tensor) -> Tensor:
        scale, shift = self.modulate(self.read(guide).relu()).chunk(2, 1)
        return torch.addcmul(shift, instance_norm(features), 1 + scale)


class _Block(nn.Module):
    def __init__(self, before: int, after: int, guide: int, hidden: int) -> None:
        super().__init__()
        middle = min(before, after)
        sizes = [(before, middle, 3), (middle, after, 3), (before, after, 1)][: 2 + (before != after)]
        self.norms = nn.ModuleList(Spade(channels, guide, hidden) for channels, _, _ in sizes)
        self.layers = nn.ModuleList(SpectralConv(a, b, size, padding=size // 2) for a, b, size in sizes)

    def forward(self, features: Tensor, guide: Tensor) -> Tensor:
        change = features
        for index in (0, 1):
            change = self.layers[index](functional.leaky_relu(self.norms[index](change, guide), LEAK))
        result: Tensor = change + (self.layers[2](self.norms[2](features, guide)) if len(self.layers) > 2 else features)
        return result


class SpadeNet(nn.Module):
    """Answers with the planes of `InkNet`. `channels` run from the finest level, which is 1/`shrink` of the page."""

    inputs, outputs = len(Channel), len(Plane)

    def __init__(self, channels: Sequence[int], hidden: int, shrink: int, layers: int, tile: int) -> None:
        """`layers` blocks work at the coarsest level. Instance norm needs a `tile` about as large as it trained on."""
        super().__init__()
        if not (1 < len(channels) <= 8 and shrink in (1, 2) and 32 <= tile <= 1024):
            raise ValueError("not the sizes of a SPADE network")
        self.stride, self.tile, self.halo, self._shrink = shrink * 2 ** (len(channels) - 1), tile, 32, shrink
        self.encoder = nn.ModuleList([nn.Conv2d(self.inputs, channels[0], 3 * shrink, shrink, shrink)])
        self.encoder.extend(nn.Conv2d(finer, coarser, 3, 2, 1) for finer, coarser in pairwise(channels))
        self.middle = nn.ModuleList(_Block(channels[-1], channels[-1], channels[-1], hidden) for _ in range(layers))
        self.up = nn.ModuleList(_Block(coarser, finer, finer, hidden) for coarser, finer in pairwise(channels[::-1]))
        self.head = nn.Conv2d(channels[0], shrink**2 * self.outputs, 3, padding=1)

    def forward(self, page: Tensor) -> Tensor:
        return self.generate(lifted(page))

    def generate(self, features: Tensor) -> Tensor:
        guides = []
        for layer in self.encoder:
            features = laid_out(functional.leaky_relu(layer(features), LEAK))
            guides.append(features)
        for block in self.middle:
            features = block(features, guides[-1])
        for block, guide in zip(self.up, guides[-2::-1], strict=True):
            features = block(functional.interpolate(features, scale_factor=2.0), guide)
        return functional.pixel_shuffle(self.head(functional.leaky_relu(features, LEAK)).contiguous(), self._shrink)

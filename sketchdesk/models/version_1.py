"""The cleaning networks of version 1 model files, which saw only grey and drew no picture.

Their answers are turned into today's planes inside the network, so they clean, and go on training, like any other.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from sketchdesk.models.ink_net import u_net
from sketchdesk.models.layers import Residual, convolution
from sketchdesk.models.planes import Channel
from sketchdesk.models.spade import SpadeNet

PLANES = 4  # a ridge along lines, solid black, a ridge along hatching, and the logarithm of a line's weight
NEVER = -12.0


def _grey(page: Tensor) -> Tensor:
    return torch.asinh(3 * page[:, Channel.DARK, None]) / 1.8


def _as_planes(answer: Tensor) -> Tensor:
    """The ink is the blacks, and each ridge cut off at the height where it is about two pixels wide."""
    line, solid, hatching, weight = answer.unbind(1)
    ink, nothing = torch.logaddexp(2.5 * (line + 0.6 + 2 * weight), 2 * solid + 1), torch.full_like(line, NEVER)
    return torch.stack([ink, line, solid, hatching, nothing], 1)


class LineNet(nn.Module):
    stride, tile, halo = 16, 1024, 64

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = channels
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(1, half, 2, 6), convolution(half, half)),
                nn.Sequential(convolution(half, quarter, 2), convolution(quarter, quarter)),
                nn.Sequential(convolution(quarter, eighth, 2), convolution(eighth, eighth)),
                nn.Sequential(convolution(eighth, sixteenth, 2), Residual(sixteenth)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for wide, slim in pairwise(channels[::-1]))
        self.up = nn.ModuleList([Residual(eighth), Residual(quarter), convolution(half, half)])
        self.head = nn.Conv2d(half, 4 * PLANES, 3, padding=1)

    def forward(self, page: Tensor) -> Tensor:
        return _as_planes(u_net(_grey(page), self.down, self.narrow, self.up, self.head))


class LineSpadeNet(SpadeNet):
    inputs, outputs = 1, PLANES

    def forward(self, page: Tensor) -> Tensor:
        return _as_planes(self.generate(_grey(page)))

"""The network that draws the ink of a rough."""

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.device import laid_out
from sketchdesk.models.layers import Residual, convolution
from sketchdesk.models.planes import Channel, Plane


def lifted(page: Tensor) -> Tensor:
    """Faint marks are raised, and a firm line stays at 1."""
    return page.abs().mul_(0.8).add_(0.2).rsqrt_().mul_(page)


class InkNet(nn.Module):
    """A U-Net that sees about 150 pixels each way, so it can judge, place by place, how loosely a line was drawn.

    It never works at full resolution, which would cost most of its time. Batch norm keeps tiles independent.
    """

    stride = 16  # input sides are multiples of this
    tile = 1536
    halo = 96  # pixels of context around a tile; the answer hardly depends on what lies beyond

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = channels
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(len(Channel), half, 2, 4), convolution(half, half)),
                nn.Sequential(convolution(half, quarter, 2), convolution(quarter, quarter)),
                nn.Sequential(convolution(quarter, eighth, 2), Residual(eighth)),
                nn.Sequential(convolution(eighth, sixteenth, 2), Residual(sixteenth), Residual(sixteenth)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for wide, slim in pairwise(channels[::-1]))
        self.up = nn.ModuleList([Residual(eighth), Residual(quarter), convolution(half, half)])
        self.head = nn.Conv2d(half, 4 * len(Plane), 3, padding=1)

    def forward(self, page: Tensor) -> Tensor:
        """(batch, channels, height, width) to (batch, planes, height, width)."""
        return u_net(lifted(page), self.down, self.narrow, self.up, self.head)


def u_net(features: Tensor, down: nn.ModuleList, narrow: nn.ModuleList, up: nn.ModuleList, head: nn.Module) -> Tensor:
    skips = []
    for stage in down:
        features = laid_out(stage(features))
        skips.append(features)
    for narrowing, stage, skip in zip(narrow, up, skips[-2::-1], strict=True):
        features = stage(functional.interpolate(narrowing(features), scale_factor=2.0).add_(skip))
    return functional.pixel_shuffle(head(features).contiguous(), 2)

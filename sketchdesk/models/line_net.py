"""The network that finds the lines in a rough."""

from enum import IntEnum
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval


class Plane(IntEnum):
    """The output channels."""

    LINE = 0  # logit of a ridge along each line that an inker would draw
    SOLID = 1  # logit of solid black
    EXTRA = 2  # logit of a ridge along hatching and construction lines
    WEIGHT = 3  # logarithm of the line's relative width


def _layer(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(channels, channels), _layer(channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        refined: Tensor = features + self.body(features)
        return refined


class LineNet(nn.Module):
    """A U-Net that never works at full resolution. Batch norm, unlike instance norm, keeps tiles independent."""

    STRIDE = 16  # input sides are multiples of this
    REACH = 128  # pixels; no output depends on input further away

    def __init__(self, channels: tuple[int, ...] = (24, 40, 64, 96)) -> None:
        super().__init__()
        self.channels = channels
        half, quarter, eighth, sixteenth = channels
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(1, half, 2, 6), _layer(half, half)),
                nn.Sequential(_layer(half, quarter, 2), _layer(quarter, quarter)),
                nn.Sequential(_layer(quarter, eighth, 2), _layer(eighth, eighth)),
                nn.Sequential(_layer(eighth, sixteenth, 2), _Residual(sixteenth)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for wide, slim in pairwise(channels[::-1]))
        self.up = nn.ModuleList([_Residual(eighth), _Residual(quarter), _layer(half, half)])
        self.head = nn.Conv2d(half, 4 * len(Plane), 3, padding=1)

    @torch.no_grad()
    def randomise(self, generator: torch.Generator) -> None:
        """Weights to train from. They come from `generator` alone, whatever other threads do with torch's own."""
        for module in self.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_uniform_(module.weight, 5**0.5, generator=generator)
                if module.bias is not None:
                    module.bias.zero_()
        assert self.head.bias is not None
        self.head.bias[: 4 * Plane.WEIGHT] = -3  # most of a page is paper

    def forward(self, darkness: Tensor) -> Tensor:
        """(batch, 1, height, width) of normalised darkness to (batch, planes, height, width)."""
        features = torch.asinh(3 * darkness) / 1.8  # lifts faint lines; a firm line stays at 1
        skips = []
        for stage in self.down:
            features = stage(features).contiguous(memory_format=torch.channels_last)
            skips.append(features)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            features = stage(skip + functional.interpolate(narrow(features), scale_factor=2.0))
        return functional.pixel_shuffle(self.head(features).contiguous(), 2)

    def fold_batch_norm(self) -> None:
        """For inference only: the same outputs with half the passes over memory."""
        for module in list(self.eval().modules()):
            if isinstance(module, nn.Sequential) and isinstance(module[0], nn.Conv2d):
                convolution, norm = module[0], module[1]
                assert isinstance(norm, nn.BatchNorm2d)
                module[0], module[1] = fuse_conv_bn_eval(convolution, norm), nn.Identity()

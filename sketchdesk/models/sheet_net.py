"""The network that tells a sheet of paper from what lies around it and what binds it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.device import laid_out
from sketchdesk.models.ink_net import u_net
from sketchdesk.models.layers import Residual, convolution
from sketchdesk.models.planes import Surround


class SheetNet(nn.Module):
    """A U-Net for a thumbnail, so that it has the whole page in view."""

    stride = 32  # input sides are multiples of this
    area = 320 * 256  # pixels in the thumbnails that it learnt from

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth, last = channels
        self.down = nn.ModuleList(
            [
                convolution(4, half, 2, 4),
                nn.Sequential(convolution(half, quarter, 2), convolution(quarter, quarter)),
                nn.Sequential(convolution(quarter, eighth, 2), convolution(eighth, eighth)),
                nn.Sequential(convolution(eighth, sixteenth, 2), Residual(sixteenth)),
                nn.Sequential(convolution(sixteenth, last, 2), Residual(last), Residual(last)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for wide, slim in pairwise(channels[::-1]))
        self.up = nn.ModuleList([*(convolution(each, each) for each in (sixteenth, eighth, quarter)), nn.ReLU()])
        self.head = nn.Conv2d(half, 4 * len(Surround), 3, padding=1)

    @torch.inference_mode()
    def probabilities(self, thumbnail: Array) -> Array:
        """From RGB bytes to (surrounds, height, width)."""
        return np.asarray(self(torch.from_numpy(thumbnail).permute(2, 0, 1)[None] / 255)[0].sigmoid())

    def forward(self, photo: Tensor) -> Tensor:
        """(batch, RGB, height, width), from 0 to 1, to (batch, surrounds, height, width)."""
        # In logarithms, and less their mean, the lamp's strength and colour drop out.
        light = (photo + 0.06).log()
        brightness = light.mean(1, keepdim=True)
        paper = brightness.mul(4).flatten(1).softmax(1).view_as(brightness)
        light = light - (light * paper).sum((2, 3), keepdim=True)
        brightness = light.mean(1, keepdim=True)
        # The last channel shows where the picture ends.
        features = torch.cat([2 * brightness, 4 * (light - brightness)[:, ::2], torch.ones_like(brightness)], 1)
        return u_net(laid_out(features), self.down, self.narrow, self.up, self.head)

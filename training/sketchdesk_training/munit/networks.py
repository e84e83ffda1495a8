"""MUNIT's autoencoders. A picture is split into content, which both domains share, and a style of its own domain."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.layers import instance_norm

STYLE = 8  # numbers in a style code


def _conv(before: int, after: int, size: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(before, after, size, stride, (size - 1) // 2, padding_mode="reflect")


class _InstanceNorm(nn.Module):
    def forward(self, features: Tensor) -> Tensor:
        return instance_norm(features)


class _LayerNorm(nn.GroupNorm):
    """torch's group norm is very slow on a CPU when the channels come last."""

    def forward(self, features: Tensor) -> Tensor:
        last = features.movedim(1, -1)
        normal = functional.layer_norm(last, last.shape[1:])
        return torch.addcmul(self.bias.to(normal), normal, self.weight.to(normal)).movedim(-1, 1)


def adain(features: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    """Gives each channel the deviation and mean that the style asks for. Both are (batch, channels)."""
    return torch.addcmul(shift[..., None, None], instance_norm(features), scale[..., None, None])


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = _conv(channels, channels, 3), _conv(channels, channels, 3)

    def forward(self, features: Tensor, style: Tensor | None = None) -> Tensor:
        """`style` is (batch, layer, scale or shift, channels). Without it, this is plain instance norm."""
        change = features
        for index, layer in enumerate((self.first, self.second)):
            change = layer(change.relu() if index else change)
            change = (
                instance_norm(change) if style is None else adain(change, 1 + style[:, index, 0], style[:, index, 1])
            )
        return features + change


class Autoencoder(nn.Module):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        deep = 4 * width
        steps = [(1, width, 7, 1), (width, 2 * width, 4, 2), (2 * width, deep, 4, 2)]
        self.content = nn.Sequential(
            *(part for step in steps for part in (_conv(*step), _InstanceNorm(), nn.ReLU())),
            *(_Residual(deep) for _ in range(layers)),
        )
        # The style's encoder has no norm, which would take out the very means and deviations that make a style.
        self.style = nn.Sequential(
            *(part for step in [*steps, *[(deep, deep, 4, 2)] * 2] for part in (_conv(*step), nn.ReLU())),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(deep, STYLE),
        )
        self.mapping = nn.Sequential(
            nn.Linear(STYLE, deep), nn.ReLU(), nn.Linear(deep, deep), nn.ReLU(), nn.Linear(deep, 4 * layers * deep)
        )
        self.styled = nn.ModuleList(_Residual(deep) for _ in range(layers))
        self.up = nn.ModuleList(
            nn.Sequential(_conv(2 * after, after, 5), _LayerNorm(1, after), nn.ReLU()) for after in (2 * width, width)
        )
        self.head = _conv(width, 1, 7)

    def decode(self, content: Tensor, style: Tensor) -> Tensor:
        styles = self.mapping(style).view(len(style), len(self.styled), 2, 2, -1).unbind(1)
        for block, own in zip(self.styled, styles, strict=True):
            content = block(content, own)
        for stage in self.up:
            content = stage(functional.interpolate(content, scale_factor=2.0))
        picture: Tensor = self.head(content).float().tanh()
        return picture


class Munit(nn.Module):
    """Pictures are (batch, 1, height, width), from -1 to 1, with sides that are multiples of 16."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.first, self.second = Autoencoder(width, layers), Autoencoder(width, layers)

    def forward(self, pictures: Tensor, style: Tensor) -> Tensor:
        """From the first domain into the second."""
        return self.second.decode(self.first.content(pictures), style)

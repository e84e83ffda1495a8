"""The generators of Cycle Sketch GAN (Kojima), and the sampling that follows them. Equation numbers are the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.layers import store_as, uniform

DROPOUT = 0.1
HEADS = 4
LEAK = 0.2


@dataclass(frozen=True)
class Moves:
    """A distribution over each move of a drawing (2)."""

    mean: Tensor  # (batch, points, 2)
    deviation: Tensor  # (batch, points, 2)
    correlation: Tensor  # (batch, points)
    pen_logits: Tensor  # (batch, points, 3)

    @staticmethod
    def of(outputs: Tensor) -> Moves:
        mean, spread, slant, pen = outputs.split([2, 2, 1, 3], -1)
        return Moves(mean, spread.clamp(-7, 5).exp(), slant[..., 0].clamp(-4, 4).tanh(), pen)  # clamped to stay finite

    def sample(self, rng: torch.Generator | None) -> Tensor:
        """Stroke-5 that gradients pass through (3 to 5). Without `rng`, all noise is zero."""
        offsets, logits = self.mean, self.pen_logits
        if rng:
            first, second = torch.randn(self.mean.shape, generator=rng, device=rng.device).unbind(-1)
            offsets = offsets + self.deviation * torch.stack(
                [first, self.correlation * first + (1 - self.correlation**2).sqrt() * second], -1
            )
            logits = logits - (-uniform(logits.shape, rng).clamp(1e-12).log()).log()
        pen = logits.softmax(-1)  # at a temperature of 1
        return torch.cat([offsets * (pen.argmax(-1, keepdim=True) != Pen.ENDED), pen], -1)

    def nll(self, drawings: Tensor) -> Tensor:
        """The cycle loss (9). Offsets count up to a drawing's end, and pen states to the end of its padding."""
        x, y = ((drawings[..., :2] - self.mean) / self.deviation).unbind(-1)
        rest = 1 - self.correlation**2
        offsets = (x**2 + y**2 - 2 * self.correlation * x * y) / (2 * rest) + (
            2 * torch.pi * self.deviation.prod(-1) * rest.sqrt()
        ).log()
        pen = -(drawings[..., 2:] * self.pen_logits.log_softmax(-1)).sum(-1)
        return (offsets * (1 - drawings[..., 2 + Pen.ENDED]) + pen).mean()


class EncoderLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.LeakyReLU(LEAK), nn.Linear(4 * width, width))
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        store_as(self, "mlp", "think")

    def forward(self, features: Tensor, rng: torch.Generator | None) -> Tensor:
        parts = self.attend(features).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = self.merge(functional.scaled_dot_product_attention(*parts.unbind()).transpose(1, 2).flatten(2))
        features = self.norms[0](features + _dropped(mixed, rng))
        result: Tensor = self.norms[1](features + _dropped(self.mlp(features), rng))
        return result


def _dropped(features: Tensor, rng: torch.Generator | None) -> Tensor:
    """torch's own dropout draws on a generator that other threads share."""
    return features * (uniform(features.shape, rng) >= DROPOUT) / (1 - DROPOUT) if rng else features


def position_code(points: int, width: int, device: torch.device | None = None) -> Tensor:
    columns = torch.arange(width, device=device)
    angles = torch.arange(points, device=device)[:, None] / 10_000 ** (columns // 2 * 2 / width)
    return torch.where(columns % 2 == 0, angles.sin(), angles.cos())


class Generator(nn.Module):
    """A transformer encoder whose input is stroke-5 joined to a position code (1)."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(width) for _ in range(layers))
        self.head = nn.Linear(width, 8)

    def forward(self, drawings: Tensor, rng: torch.Generator | None = None) -> Moves:
        code = position_code(drawings.shape[1], self.head.in_features - 5, drawings.device)
        features = torch.cat([drawings, code.expand(len(drawings), -1, -1)], -1)
        for layer in self.layers:
            features = layer(features, rng)
        return Moves.of(self.head(features))


class CycleSketchGan(nn.Module):
    """`into[i]` draws `words[i]`, whose offsets were divided by `scales[i]` to have a deviation of 1."""

    def __init__(self, words: Sequence[str], width: int, layers: int, points: int, scales: Sequence[float]) -> None:
        super().__init__()
        self.words, self.points, self.scales = list(words), points, [float(scale) for scale in scales]
        if not (
            len(self.words) == len(self.scales) == 2
            and min(self.scales) > 0
            and 2 <= points <= 500
            and width % HEADS == 0
        ):
            raise ValueError("not the sizes of a Cycle Sketch GAN")
        self.into = nn.ModuleList(Generator(width, layers) for _ in self.words)

"""The compact generators of Cycle Sketch GAN, which a few hundred drawings are enough to train.

The paper's generator gives one answer for each input, so on little data it averages unlike drawings into a knot. This
one quantises first: it looks up the nearest of its learnt prototypes, and its transformer then moves each point of that
one to suit the source.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sketchdesk.models.cycle_gan import HEADS, EncoderLayer, position_code
from sketchdesk.models.paths import spread, steps, waves

PROBES = 40  # points, spread along the source, that a generator sees
WAVES = 5
MOST_STRETCH = 1.4  # of either axis of a prototype
REACH = 0.07  # of the drawing's size: about how far the transformer can be relied on to move a line
GAIN = 0.1  # on the transformer's moves, so that they start small


def _features(points: Tensor) -> Tensor:
    return waves(points, 2, 24, WAVES)


def _stretched(points: Tensor, probes: Tensor) -> Tensor:
    """Towards the extent of `probes`. Both are centred."""
    wanted, own = (each.detach().abs().amax(-2, True) + 0.03 for each in (probes, points))
    return points * (wanted / own).clamp(1 / MOST_STRETCH, MOST_STRETCH)


@torch.no_grad()
def misses(probes: Tensor, points: Tensor, down: Tensor) -> Tensor:
    """(sources, shapes): how much of each source a stretched shape leaves out, from 0 to 1."""
    placed = _stretched(spread(points, down, 64)[None], probes[:, None])
    gaps = torch.cdist(probes, placed.flatten(1, 2)).unflatten(2, (len(points), -1)).amin(3)
    missed: Tensor = 1 - (-(gaps / REACH).square() / 2).exp()
    return missed.mean(1)


class ShapeGenerator(nn.Module):
    def __init__(self, width: int, layers: int, points: int, prototypes: int) -> None:
        super().__init__()
        self.prototypes = nn.Parameter(torch.zeros(prototypes, points, 2))
        self.pens = nn.Parameter(torch.zeros(prototypes, points))  # the pen draws where this is positive
        self.read_source, self.read_prototype = nn.Linear(4 * WAVES, width), nn.Linear(4 * WAVES + 5, width)
        self.layers = nn.ModuleList(EncoderLayer(width) for _ in range(layers))
        self.head = nn.Linear(width, 2)

    def misses(self, probes: Tensor) -> Tensor:
        """For each prototype, from (batch, `PROBES`, 2) points of normalised sources."""
        return misses(probes, self.prototypes, (self.pens > 0).float())

    def placed(self, probes: Tensor, choice: Tensor) -> Tensor:
        return _stretched(self.prototypes.index_select(0, choice), probes)

    def forward(self, probes: Tensor, choice: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The `points` and `down` of `models.paths`, in the sources' frames."""
        choice = self.misses(probes).argmin(1) if choice is None else choice
        start, pens = self.placed(probes, choice), self.pens.index_select(0, choice)
        down = (pens > 0) + (pens.sigmoid() - pens.sigmoid().detach())  # exactly 0 or 1, but with a gradient
        moves = 4 * steps(start)
        own = self.read_prototype(torch.cat([_features(start), moves, moves.roll(-1, 1), down[..., None]], 2).detach())
        order = position_code(own.shape[1], own.shape[2], own.device)
        features = torch.cat([own + 0.2 * order, self.read_source(_features(probes))], 1)
        for layer in self.layers:
            features = layer(features, None)
        return start + GAIN * self.head(features[:, : start.shape[1]]), down


class ShapeGan(nn.Module):
    """`into[i]` draws `words[i]`."""

    def __init__(self, words: Sequence[str], width: int, layers: int, points: int, prototypes: int) -> None:
        super().__init__()
        self.words, self.points = list(words), points
        if not (len(self.words) == 2 and points >= 2 and prototypes >= 1 and width % HEADS == 0):
            raise ValueError("not the sizes of a Cycle Sketch GAN")
        self.into = nn.ModuleList(ShapeGenerator(width, layers, points, prototypes) for _ in self.words)

    @property
    def generators(self) -> list[ShapeGenerator]:
        return [generator for generator in self.into if isinstance(generator, ShapeGenerator)]

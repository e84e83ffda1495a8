"""The compact generators of Cycle Sketch GAN, which a few hundred drawings are enough to train.

The paper's generator gives one answer for each input, so on little data it averages unlike drawings into a knot. This
one quantises first: it looks up the nearest of its learnt prototypes, and transformer layers then bend that one to suit
the source. Lengths are shares of the source's size.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.cycle_gan import HEADS, EncoderLayer
from sketchdesk.models.paths import spread, waves

PROBES = 40  # points, spread along a drawing, that a generator sees of it
WAVES = 4
MOST_STRETCH = 1.4  # of either axis of a prototype
REACH = 0.07  # about how far the layers can be relied on to move a line
SURPLUS = 0.3  # the cost of a prototype's line that the source lacks. At 0, scribbles suit every source
PULL_REACHES = 0.05, 0.12  # within which a layer is shown the source's lines
SMOOTHNESS = 0.11  # lines this near each other move together. Less follows the source better, and crumples small parts
SMALL = 0.28  # a stroke under this size, such as a wheel, keeps its shape
GAIN = 0.05  # on the moves that a layer makes of its own accord, so that they start small


def squared_gaps(these: Tensor, those: Tensor) -> Tensor:
    """(batch, these, those)."""
    return torch.baddbmm(these.square().sum(2)[..., None] + those.square().sum(2)[:, None], these, those.mT, alpha=-2)


def stretched(points: Tensor, probes: Tensor) -> Tensor:
    """Towards the extent of `probes`. Both are centred."""
    wanted, own = (each.detach().abs().amax(-2, True) + 0.03 for each in (probes, points))
    return points * (wanted / own).clamp(1 / MOST_STRETCH, MOST_STRETCH)


@torch.no_grad()
def misses(probes: Tensor, points: Tensor, down: Tensor) -> Tensor:
    """(sources, shapes): the share of each source that a stretched shape leaves out, and `SURPLUS` for what it adds."""
    placed = stretched(spread(points, down, PROBES)[None], probes[:, None])
    gaps = squared_gaps(probes, placed.flatten(1, 2)).unflatten(2, (len(points), -1))
    left_out, added = (1 - (-gaps.amin(axis) / (2 * REACH**2)).exp() for axis in (3, 1))
    missed: Tensor = left_out.mean(1) + SURPLUS * added.mean(2)
    return missed


def anchored(points: Tensor, down: Tensor) -> tuple[Tensor, Tensor]:
    """`PROBES` places along a drawing, and the direction of its line at each."""
    before, after = spread(points, down, 4 * PROBES).unflatten(1, (PROBES, 4))[:, :, 1:3].unbind(2)
    return before, functional.normalize(after - before, dim=2)


def pull(anchors: Tensor, directions: Tensor, probes: Tensor, reach: float) -> tuple[Tensor, Tensor]:
    """The move, across its own line, from each anchor to the probes within `reach`, and how many those are."""
    nearness = (-squared_gaps(anchors, probes) / (2 * reach**2)).exp()
    mass = nearness.sum(2, keepdim=True)
    move = (nearness @ probes - mass * anchors) / (mass + 0.05)
    return move - directions * (move * directions).sum(2, keepdim=True), mass


def bent(points: Tensor, down: Tensor, anchors: Tensor, moves: Tensor, logits: Tensor | float = 0) -> Tensor:
    """Each point follows the anchors near it, those with higher `logits` more. A small stroke moves as one."""
    moves = (logits - squared_gaps(points.detach(), anchors) / (2 * SMOOTHNESS**2)).softmax(2) @ moves
    stroke = ((down < 0.5).cumsum(1) - 1).clamp(0)[..., None].expand(-1, -1, 2)

    def each_stroke(values: Tensor, how: str) -> Tensor:
        return torch.zeros_like(values).scatter_reduce(1, stroke, values, how, include_self=False).gather(1, stroke)

    size = (each_stroke(points.detach(), "amax") - each_stroke(points.detach(), "amin")).amax(2, keepdim=True)
    return points + torch.where(size < SMALL, each_stroke(moves, "mean"), moves)


class Bender(nn.Module):
    """Chooses how far each part of a drawing follows the source's lines, and how it moves of its own accord."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(4 * WAVES + 3 + 3 * len(PULL_REACHES), width)
        self.layer = EncoderLayer(width)
        self.head = nn.Linear(width, 3 + len(PULL_REACHES))

    def forward(self, points: Tensor, down: Tensor, probes: Tensor) -> Tensor:
        anchors, directions = anchored(points.detach(), down)
        pulls, masses = zip(*(pull(anchors, directions, probes, reach) for reach in PULL_REACHES), strict=True)
        slant = [directions.square(), directions.prod(2, keepdim=True)]  # the same whichever way the line was drawn
        seen = [waves(anchors, 2, 16, WAVES), *slant, *(each / REACH for each in pulls), *map(torch.log1p, masses)]
        own, say, shares = self.head(self.layer(self.read(torch.cat(seen, 2)), None)).split([2, 1, len(pulls)], 2)
        return bent(points, down, anchors, GAIN * own + (torch.stack(pulls, 3) * shares[:, :, None]).sum(3), say.mT)


class ShapeGenerator(nn.Module):
    def __init__(self, width: int, layers: int, points: int, prototypes: int) -> None:
        super().__init__()
        self.prototypes = nn.Parameter(torch.zeros(prototypes, points, 2))
        self.pens = nn.Parameter(torch.zeros(prototypes, points))  # the pen draws where this is positive
        self.benders = nn.ModuleList(Bender(width) for _ in range(layers))

    def misses(self, probes: Tensor) -> Tensor:
        """For each prototype, from (batch, `PROBES`, 2) points of normalised sources."""
        return misses(probes, self.prototypes, (self.pens > 0).float())

    def placed(self, probes: Tensor, choice: Tensor) -> Tensor:
        return stretched(self.prototypes.index_select(0, choice), probes)

    def forward(self, probes: Tensor, choice: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The `points` and `down` of `models.paths`, in the sources' frames."""
        choice = self.misses(probes).argmin(1) if choice is None else choice
        points, pens = self.placed(probes, choice), self.pens.index_select(0, choice)
        down = (pens > 0) + (pens.sigmoid() - pens.sigmoid().detach())  # exactly 0 or 1, but with a gradient
        for bender in self.benders:
            points = bender(points, down.detach(), probes)
        return points, down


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

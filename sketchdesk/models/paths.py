"""Batches of drawings as tensors, for work that stays on a device or that gradients pass through.

`points` is (batch, length, 2), and `down` is (batch, length): 1 where the pen draws on its way to that point.
A short drawing is padded with its last point.
"""

import math

import torch
from torch import Tensor

DOT = 0.02  # of the drawing's size: the length that a shorter line counts as, so that dots are not lost
WAVES = 12


def waves(values: Tensor, slowest: float, fastest: float, count: int = WAVES) -> Tensor:
    """Fourier features, so that nearby places start out alike. Apple GPUs have no `torch.logspace`."""
    angles = values[..., None] * torch.linspace(math.log(slowest), math.log(fastest), count, device=values.device).exp()
    return torch.cat([angles.sin(), angles.cos()], -1).flatten(-2)


def framed(points: Tensor) -> Tensor:
    """Each drawing, centred and scaled to run from -0.5 to 0.5."""
    low, high = points.amin(1, keepdim=True), points.amax(1, keepdim=True)
    return (points - (low + high) / 2) / (high - low).amax(2, keepdim=True).clamp(1e-6)


def steps(points: Tensor) -> Tensor:
    """The move to each point, which is none for the first."""
    return points.diff(dim=1, prepend=points[:, :1])


def step_lengths(points: Tensor, down: Tensor) -> Tensor:
    lengths: Tensor = steps(points).norm(dim=2).clamp(DOT) * down
    return lengths


def spread(points: Tensor, down: Tensor, count: int) -> Tensor:
    """`count` points at equal steps along what is drawn."""
    lengths = step_lengths(points, down).detach() + 1e-7
    ends = lengths.cumsum(1)
    travelled = ends[:, -1:] * (torch.arange(count, device=points.device) + 0.5) / count
    step = torch.searchsorted(ends, travelled).clamp(max=points.shape[1] - 1)
    short = ((ends.gather(1, step) - travelled) / lengths.gather(1, step)).clamp(0, 1)
    both = torch.cat([points, steps(points)], 2).gather(1, step[..., None].expand(-1, -1, 4))
    return both[..., :2] - short[..., None] * both[..., 2:]


def distances(probes: Tensor, points: Tensor, down: Tensor) -> Tensor:
    """From each of (batch, probes, 2) to the nearest drawn line."""
    move, offset = steps(points)[:, None], points[:, None] - probes[:, :, None]
    short = ((offset * move).sum(3) / (move.square().sum(3) + 1e-9)).clamp(0, 1).detach()
    squared = (offset - short[..., None] * move).square().sum(3)
    return ((squared + 9 * (down[:, None] < 0.5)).amin(2) + 1e-8).sqrt()


def ink_density(points: Tensor, down: Tensor, side: int) -> Tensor:
    """(batch, side, side): the length of line in each pixel, framed as `translation.normal.picture` frames it."""
    points, count = framed(points), 10 * side
    places = spread(points, down, count) * (side - 4) + (side - 1) / 2
    corner = places.detach().floor().nan_to_num().clamp(0, side - 2)
    x, y = (places - corner).unbind(2)
    shares = torch.cat([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y], 1)
    cell = (corner[..., 1] * side + corner[..., 0]).long()
    cells = torch.cat([cell, cell + 1, cell + side, cell + side + 1], 1)
    each = step_lengths(points, down).sum(1, keepdim=True) * (side - 4) / count
    return points.new_zeros(len(points), side * side).scatter_add(1, cells, shares * each).view(-1, side, side)

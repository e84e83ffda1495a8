"""Drawings stacked in one tensor, so that they are augmented and measured on the device that trains on them.

A stack is (drawings, length, 3) rows of x, y and pen state. A short drawing is padded with its last point, ended.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen, pen_states
from sketchdesk.models.layers import uniform
from sketchdesk.models.paths import framed, ink_density, step_lengths, steps
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.translation.normal import TOLERANCE, simplified, within_points

LINE_GAIN = 1.5  # makes a line as heavy as `translation.normal.picture` draws it
CHUNK = 2048  # drawings that are pictured at once


def stacked(drawings: Sequence[Polylines], length: int) -> Array:
    """Each is simplified until it fits."""
    strokes = np.cumsum([0, *map(len, drawings)])
    every = Polylines(*map(np.concatenate, zip(*[(each.points, each.counts) for each in drawings], strict=True)))
    every = simplified(every, TOLERANCE)  # all at once is ten times as fast
    rows, bounds = np.column_stack([every.points, pen_states(every)]), np.append(0, every.last + 1)[strokes]
    stack = np.empty((len(drawings), length, 3), np.float32)
    for index, padded in enumerate(stack):
        if len(own := rows[bounds[index] : bounds[index + 1]]) > length:
            lines = within_points(drawings[index], length)
            own = np.column_stack([lines.points, pen_states(lines)])
        padded[: len(own)], padded[len(own) :] = own, (*own[-1, :2], Pen.ENDED)
    return stack


def step_rng(seed: int, step: int, device: torch.device) -> torch.Generator:
    return torch.Generator(device).manual_seed(int(np.random.default_rng([seed, step]).integers(2**62)))


def any_of(count: int, size: int, rng: torch.Generator) -> Tensor:
    return torch.randint(count, (size,), generator=rng, device=rng.device)


def paths(stack: Tensor) -> tuple[Tensor, Tensor]:
    """The `points` and `down` of `models.paths`."""
    return stack[..., :2], (stack[..., 2] == Pen.DOWN).float()


def with_points(stack: Tensor, points: Tensor) -> Tensor:
    return torch.cat([points, stack[..., 2:]], 2)


def distorted(points: Tensor, amount: float, rng: torch.Generator) -> Tensor:
    """Stretched by about `amount`, sheared, turned and bowed by less, and framed again."""
    change = amount * torch.randn((5, len(points), 1, 2), generator=rng, device=rng.device).clamp(-2, 2)
    other = points.flip(2)
    bow = change[2] * points.square() + change[3] * points * other + 0.5 * change[4] * other.square()
    return framed(points + change[0] * points + 0.4 * change[1] * other + bow)


def mirrored(points: Tensor, which: Tensor) -> Tensor:
    return torch.stack([torch.where(which[:, None], -points[..., 0], points[..., 0]), points[..., 1]], 2)


def shuffled(stack: Tensor, rng: torch.Generator) -> Tensor:
    """The same strokes in any order, and each in either direction."""
    pens, length = stack[..., 2], stack.shape[1]
    stroke = ((pens == Pen.UP).cumsum(1) - 1).clamp(0)
    rank = uniform(pens.shape, rng).argsort(1).gather(1, stroke)
    place = torch.arange(length, device=stack.device)
    place = torch.where(uniform(pens.shape, rng).gather(1, stroke) < 0.5, place, length - 1 - place)
    order = torch.where(pens == Pen.ENDED, length**2, rank * length + place).argsort(1)
    stroke = stroke.gather(1, order)
    opens = stroke.diff(dim=1, prepend=stroke[:, :1] - 1) != 0
    points = stack[..., :2].gather(1, order[..., None].expand(-1, -1, 2))
    return padded(torch.cat([points, opens[..., None].float()], 2), (pens != Pen.ENDED).sum(1))


def thinned(stack: Tensor, probability: float, rng: torch.Generator) -> Tensor:
    """Without some of the points inside strokes."""
    is_down = stack[..., 2] == Pen.DOWN
    goes = is_down & is_down.roll(-1, 1) & (uniform(is_down.shape, rng) < probability)
    order = goes.int().argsort(dim=1, stable=True)
    return padded(stack.gather(1, order[..., None].expand(-1, -1, 3)), ((stack[..., 2] != Pen.ENDED) & ~goes).sum(1))


def padded(stack: Tensor, counts: Tensor) -> Tensor:
    """Each drawing's first `counts` points."""
    place, last = torch.arange(stack.shape[1], device=stack.device), (counts[:, None] - 1).clamp(0)
    points = stack[..., :2].gather(1, torch.minimum(place, last)[..., None].expand(-1, -1, 2))
    return torch.cat([points, stack[..., 2].masked_fill(place > last, Pen.ENDED)[..., None]], 2)


def pictures(stack: Tensor, side: int, gain: Tensor | float = LINE_GAIN) -> Tensor:
    """As a recogniser takes them."""
    return 255 * (gain * ink_density(*paths(stack), side)).clamp(max=1)


@torch.no_grad()
def log_probabilities(recogniser: Recogniser, stack: Tensor) -> Tensor:
    logits = [
        recogniser(pictures(part, recogniser.side)) for part in stack.split(CHUNK // 16 if stack.is_cpu else CHUNK)
    ]
    return torch.cat(logits).float().log_softmax(1)


def untidiness(stack: Tensor, people: Tensor) -> Tensor:
    """Higher for drawings that are scribbled, shaky or lopsided, or barer or busier than `people` draw the word."""
    (doubled, shaky, ink, strokes, symmetry), usual = _measures(stack), _measures(people).mean(1)
    ink, strokes = ink / usual[2], strokes / usual[3]
    busy = 2 * (ink - 1.25).relu() + (strokes - 1.3).relu()
    bare = 1.5 * (1 - ink).relu() + 3 * (1 - strokes).relu()
    total: Tensor = 10 * doubled + 1.5 * shaky + busy + bare - 3 * _ramp(usual[4]) * symmetry
    return total


def symmetry_of(people: Tensor) -> Tensor:
    """From 0 to 1: how surely these are drawings of something symmetric."""
    return _ramp(_measures(people)[4].mean())


def _ramp(symmetry: Tensor) -> Tensor:
    return ((symmetry - 0.5) / 0.15).clamp(0, 1)


def _measures(stack: Tensor) -> Tensor:
    points, down = paths(stack)
    density, lengths = ink_density(points, down, 40), step_lengths(points, down)
    doubled = (density - 1.1).relu().sum((1, 2)) / (density.sum((1, 2)) + 1e-6)
    heading = torch.atan2(*steps(points).unbind(2))
    turn = ((heading.roll(-1, 1) - heading + torch.pi) % (2 * torch.pi) - torch.pi) * down * down.roll(-1, 1)
    swerve = torch.minimum(turn.abs(), turn.roll(1, 1).abs()).clamp(max=0.6) * (turn * turn.roll(1, 1) < 0)
    ink = lengths.sum(1) + 1e-6
    shaky = (swerve * (lengths < 0.15)).sum(1) / ink
    soft = functional.avg_pool2d(density.clamp(max=1)[:, None], 3, 1, 1)
    symmetry = functional.cosine_similarity(soft.flatten(1), soft.flip(3).flatten(1))
    return torch.stack([doubled, shaky, ink, (stack[..., 2] == Pen.UP).float().sum(1), symmetry])

"""One subject's drawings, on the device."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.layers import uniform
from sketchdesk.translation.normal import TOLERANCE, simplified
from sketchdesk_training import stacks
from sketchdesk_training.corpus import Subject

FEWEST_POINTS, MOST_POINTS = 50, 500
STRETCH = 0.15
DROP = 0.1


def points_needed(subjects: Sequence[Subject]) -> int:
    """Enough for most drawings of the more detailed subject. Longer ones are simplified until they fit."""
    usual = max(
        np.quantile([len(simplified(lines, TOLERANCE).points) for lines in subject.training[:500]], 0.8)
        for subject in subjects
    )
    return int(np.clip(usual // 10 * 10, FEWEST_POINTS, MOST_POINTS))


class Domain:
    def __init__(self, subject: Subject, points: int, device: torch.device) -> None:
        self.stack, self.held_out = (
            torch.from_numpy(stacks.stacked(drawings, points)).to(device)
            for drawings in (subject.training, subject.held_out[:64])
        )
        self.scale = _offsets(self.stack[..., :2])[self.stack[..., 2] != Pen.ENDED].std().item()

    def some(self, size: int, rng: torch.Generator) -> Tensor:
        return self.stack[stacks.any_of(len(self.stack), size, rng)]

    def stroke5(self, stack: Tensor) -> Tensor:
        """As the paper feeds it to its networks."""
        states = stack[..., 2:] == torch.arange(len(Pen), device=stack.device)
        return torch.cat([_offsets(stack[..., :2]) / self.scale, states], 2)


def _offsets(points: Tensor) -> Tensor:
    return points.diff(dim=1, prepend=torch.zeros_like(points[:, :1]))


def augmented(stack: Tensor, rng: torch.Generator) -> Tensor:
    """The paper's: each axis is stretched, and points inside strokes are dropped."""
    stretch = 1 + STRETCH * (2 * uniform((len(stack), 1, 2), rng) - 1)
    return stacks.thinned(stacks.with_points(stack, stack[..., :2] * stretch), DROP, rng)

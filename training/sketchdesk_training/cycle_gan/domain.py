"""One subject's drawings, as the paper feeds them to its networks."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import to_stroke5
from sketchdesk.translation.normal import TOLERANCE, simplified, within_points
from sketchdesk_training.corpus import Subject

FEWEST_POINTS, MOST_POINTS = 50, 500
STRETCH = 0.15
DROP = 0.1


def points_needed(subjects: Sequence[Subject]) -> int:
    """Enough for the usual drawing of the more detailed subject. Longer ones are simplified until they fit."""
    usual = max(
        np.median([len(simplified(lines, TOLERANCE).points) for lines in subject.training[:500]])
        for subject in subjects
    )
    return int(np.clip(1.2 * usual // 10 * 10, FEWEST_POINTS, MOST_POINTS))


class Domain:
    def __init__(self, subject: Subject, points: int) -> None:
        self.points = points
        self.drawings = [within_points(lines, points) for lines in subject.training]
        self.held_out = [within_points(lines, points) for lines in subject.held_out[:64]]
        self.scale = float(np.concatenate([to_stroke5(lines)[:-1, :2] for lines in self.drawings]).std())

    def batch(self, size: int, rng: Generator) -> Tensor:
        chosen = [augmented(self.drawings[index], rng) for index in rng.integers(len(self.drawings), size=size)]
        return self.tensor(chosen)

    def tensor(self, drawings: Sequence[Polylines]) -> Tensor:
        moves: Array = np.stack([to_stroke5(lines, self.points) for lines in drawings], dtype=np.float32)
        moves[..., :2] /= self.scale
        return torch.from_numpy(moves)


def augmented(lines: Polylines, rng: Generator) -> Polylines:
    """Each axis is stretched, and points inside strokes are dropped."""
    return thinned(Polylines(lines.points * rng.uniform(1 - STRETCH, 1 + STRETCH, 2), lines.counts), rng)


def thinned(lines: Polylines, rng: Generator) -> Polylines:
    keep = rng.random(len(lines.points)) >= DROP
    keep[lines.first] = keep[lines.last] = True
    return Polylines(lines.points[keep], np.bincount(lines.owner[keep]))

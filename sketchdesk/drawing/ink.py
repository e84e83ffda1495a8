"""Strokes, the one type in which the pen, the cleaner and the file formats meet."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain

import numpy as np

from sketchdesk.drawing.arrays import Array

BLACK = "#000000"

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Sample(IntEnum):
    X = 0
    Y = 1
    PRESSURE = 2  # 0 to 1
    TILT_X = 3  # degrees
    TILT_Y = 4
    TIME = 5  # seconds since the pen touched down


@dataclass(frozen=True, eq=False)
class Stroke:
    """A chain of cubic Béziers whose third coordinate is the line's width."""

    controls: Array  # (3 * curves + 1, 3): x, y and width, in page pixels
    colour: str = BLACK  # "#rrggbb"
    samples: Array | None = None  # (samples, 6): what the pen reported, in the columns of `Sample`

    @cached_property
    def bounds(self) -> Box:
        return box_around(self.controls, self.controls[:, 2].max() / 2)

    def transformed(self, matrix: Array) -> Stroke:
        """Moved by a 2x3 affine matrix. Width follows the change of area."""
        scale = np.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
        controls = np.column_stack([move(self.controls, matrix), self.controls[:, 2] * scale])
        samples = None if self.samples is None else np.column_stack([move(self.samples, matrix), self.samples[:, 2:]])
        return Stroke(controls, self.colour, samples)


@dataclass(frozen=True, eq=False)
class Solid:
    """A filled shape. Holes run the other way round from its outer edge."""

    rings: tuple[Array, ...]  # each (3 * curves + 1, 2): a closed chain of cubic Béziers
    colour: str = BLACK

    @cached_property
    def bounds(self) -> Box:
        return box_around(np.concatenate(self.rings))

    def transformed(self, matrix: Array) -> Solid:
        mirrored = np.linalg.det(matrix[:, :2]) < 0
        return replace(self, rings=tuple(move(ring[::-1] if mirrored else ring, matrix) for ring in self.rings))


Mark = Stroke | Solid
Ink = tuple[Mark, ...]  # bottom first


def is_colour(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("#[0-9a-f]{6}", value))


def move(points: Array, matrix: Array) -> Array:
    moved: Array = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
    return moved


def scaling(x: float, y: float, shift: tuple[float, float] = (0, 0)) -> Array:
    return np.array([[x, 0, shift[0]], [0, y, shift[1]]], float)


def box_around(points: Array, margin: float = 0) -> Box:
    columns = np.ascontiguousarray(points[:, :2].T)  # numpy reduces along rows many times as fast
    (left, top), (right, bottom) = columns.min(1).tolist(), columns.max(1).tolist()
    return left - margin, top - margin, right + margin, bottom + margin


def corners_of(box: Box) -> Array:
    """Clockwise on the screen, from the top left."""
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def bounds_of(ink: Ink) -> Array:
    """(marks, 4)."""
    return np.fromiter(chain.from_iterable(mark.bounds for mark in ink), float, 4 * len(ink)).reshape(-1, 4)


def overlapping(bounds: Array, box: Box) -> list[int]:
    left, top, right, bottom = bounds.T
    found: list[int] = np.flatnonzero(
        (left <= box[2]) & (top <= box[3]) & (right >= box[0]) & (bottom >= box[1])
    ).tolist()
    return found


def transformed(ink: Ink, matrix: Array) -> Ink:
    return tuple(mark.transformed(matrix) for mark in ink)

"""Strokes, the one type in which the pen, the cleaner and the file formats meet."""

from dataclasses import dataclass, replace

import numpy as np

from sketchdesk.drawing.arrays import Array

BLACK = "#000000"


@dataclass(frozen=True, eq=False)
class Stroke:
    """A chain of cubic Béziers whose third coordinate is the line's width."""

    controls: Array  # (3 * curves + 1, 3): x, y and width, in page pixels
    colour: str = BLACK  # "#rrggbb"

    def transformed(self, matrix: Array) -> "Stroke":
        """Moved by a 2x3 affine matrix. Width follows the change of area."""
        scale = np.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
        return replace(self, controls=np.column_stack([move(self.controls, matrix), self.controls[:, 2] * scale]))


@dataclass(frozen=True, eq=False)
class Solid:
    """A filled shape. Holes run the other way round from its outer edge."""

    rings: tuple[Array, ...]  # each (3 * curves + 1, 2): a closed chain of cubic Béziers
    colour: str = BLACK

    def transformed(self, matrix: Array) -> "Solid":
        mirrored = np.linalg.det(matrix[:, :2]) < 0
        return replace(self, rings=tuple(move(ring[::-1] if mirrored else ring, matrix) for ring in self.rings))


Mark = Stroke | Solid
Ink = tuple[Mark, ...]  # bottom first


def move(points: Array, matrix: Array) -> Array:
    moved: Array = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
    return moved


def scaling(x: float, y: float, shift: tuple[float, float] = (0, 0)) -> Array:
    return np.array([[x, 0, shift[0]], [0, y, shift[1]]], float)


def transformed(ink: Ink, matrix: Array) -> Ink:
    return tuple(mark.transformed(matrix) for mark in ink)

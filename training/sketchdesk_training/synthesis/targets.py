"""What the network should answer for a drawing."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.outline import stroke_rings
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk_training.synthesis.layout import STEP

_AROUND = (np.arange(-3, 4) + 1j * np.arange(-3, 4)[:, None]).ravel()
_AROUND = _AROUND[np.abs(_AROUND) < 3.7]
_AROUND_X, _AROUND_Y = _AROUND.real.astype(np.float32), _AROUND.imag.astype(np.float32)
_MARGIN = 4
BROAD = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))  # ink that holds this is a shape, and not a line


@dataclass(frozen=True)
class Inked:
    """The first three of the network's planes."""

    ink: Array
    line: Array
    solid: Array


def inked(lines: Polylines, widths: Array, solid: Array, spread: Array | float = 0) -> Inked:
    """A line stops where it enters a black, and one that only bounds a black is part of it."""
    size = len(solid)
    ink = np.maximum(covered(lines, widths, size), solid)
    blacks = solid
    if widths.max(initial=0) > 0.7 * len(BROAD):
        blacks = np.maximum(solid, cv2.morphologyEx(ink, cv2.MORPH_OPEN, BROAD))
    near = cv2.GaussianBlur(cv2.dilate(blacks, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))), (0, 0), 0.6)
    return Inked(ink, ridge(lines, spread + 0.4 * (widths - 3).clip(0), size) * (1 - near), ink * near)


def bounds_black(lines: Polylines, solid: Array) -> Array:
    """For each point, from 0 to 1, whether it lies along the edge of a black."""
    return sample(cv2.dilate(solid, np.ones((3, 3), np.uint8)), lines.positions)


def covered(lines: Polylines, widths: Array, size: int) -> Array:
    """How much of each pixel the lines cover."""
    keep = np.arange(len(widths)) % 2 == 0  # half the points draw the same picture, in half the time
    keep[lines.first] = keep[lines.last] = True
    points = np.column_stack([lines.points[:, :2], widths])[keep]
    rings = stroke_rings(Polylines(points, np.bincount(lines.owner[keep], minlength=len(lines))), 0.1)
    return fill(rings, (size, size)) * np.float32(1 / 255)


def ridge(lines: Polylines, spread: Array | float, size: int) -> Array:
    """1 along each line, falling away as a Gaussian.

    A loose bundle gets a wider ridge, so that the height says whether there is a line, and not how exactly it is known.
    """
    side = size + 2 * _MARGIN
    on_page = ((lines.points[:, :2] > -1) & (lines.points[:, :2] < size + 1)).all(1)
    sigma = np.broadcast_to(np.minimum(0.75 + 0.22 * np.asarray(spread), 1.5), len(lines.points))
    x, y, sigma = (values[on_page, None].astype(np.float32) for values in (*lines.points.T[:2], sigma))
    tangent = lines.tangents()[on_page, None].astype(np.complex64)
    tangent[tangent == 0] = 1
    column, row = np.floor(x).clip(-1, size) + _AROUND_X, np.floor(y).clip(-1, size) + _AROUND_Y
    right, down = column + 0.5 - x, row + 0.5 - y
    along, across = right * tangent.real + down * tangent.imag, down * tangent.real - right * tangent.imag
    squared = across**2 + np.maximum(np.abs(along) - STEP / 2, 0) ** 2
    heights = np.zeros(side * side, np.float32)
    cells = ((row + _MARGIN) * side + column + _MARGIN).astype(np.intp)
    np.maximum.at(heights, cells.ravel(), np.exp(squared * (-0.5 / sigma**2)).ravel())
    return heights.reshape(side, side)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

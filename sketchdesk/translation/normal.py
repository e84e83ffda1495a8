"""Brings a drawing of any size, place and detail to the form that the networks know."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines

TOLERANCE = 0.012  # of the drawing's size


@dataclass(frozen=True)
class Frame:
    """The square around a drawing. Inside it, coordinates run from -0.5 to 0.5."""

    centre: Array
    size: float

    @staticmethod
    def around(lines: Polylines) -> "Frame":
        low, high = lines.points[:, :2].min(0), lines.points[:, :2].max(0)
        return Frame((low + high) / 2, float((high - low).max()) or 1)

    def enter(self, lines: Polylines) -> Polylines:
        return Polylines((lines.points[:, :2] - self.centre) / self.size, lines.counts)

    def leave(self, lines: Polylines) -> Polylines:
        return Polylines(lines.points * self.size + self.centre, lines.counts)


def normalised(lines: Polylines) -> Polylines:
    return Frame.around(lines).enter(lines)


def within_points(lines: Polylines, most: int) -> Polylines:
    """A normalised drawing, simplified until it has `most` points at most. It is never cut short."""
    if 2 * len(lines) > most:
        lines = lines.select(np.argsort(np.argsort(-lines.lengths, kind="stable")) < most // 2)
    strokes, tolerance = [points.astype(np.float32) for points in lines.split()], TOLERANCE
    while sum(map(len, simple := [_simplified(points, tolerance) for points in strokes])) > most:
        tolerance *= 1.3
    return Polylines.of(simple)


def _simplified(points: Array, tolerance: float) -> Array:
    return points if len(points) < 3 else cv2.approxPolyDP(points, tolerance, closed=False)[:, 0]


def picture(lines: Polylines, side: int) -> Array:
    """White lines on black, filling the square whatever the drawing's size."""
    canvas = np.zeros((side, side), np.uint8)
    if len(lines):
        sixteenths = (16 * (normalised(lines).points * (side - 4) + (side - 1) / 2)).astype(np.int32)
        strokes = [points if len(points) > 1 else points.repeat(2, 0) for points in Polylines(sixteenths, lines.counts).split()]
        cv2.polylines(canvas, strokes, False, 255, 1, cv2.LINE_AA, 4)
    return canvas

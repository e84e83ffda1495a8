"""Brings a drawing of any size, place and detail to the form that the networks know."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import line_strings

TOLERANCE = 0.012  # of the drawing's size
NEAR = 0.035  # of the drawing's size; lines this close count as the same
FINE = 0.0025  # of the drawing's size; a smaller error is under a pixel on a screen


@dataclass(frozen=True)
class Frame:
    """The square around a drawing. Inside it, coordinates run from -0.5 to 0.5."""

    centre: Array
    size: float

    @staticmethod
    def around(lines: Polylines) -> Frame:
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
    tolerance = TOLERANCE
    while len((simple := simplified(lines, tolerance)).points) > most:
        tolerance *= 1.3
        if tolerance > 2:  # closed loops keep a third point at any tolerance
            return lines.resampled(1e9)
    return simple


def simplified(lines: Polylines, tolerance: float) -> Polylines:
    if not len(lines):
        return lines
    fewer = shapely.simplify(line_strings(lines), tolerance, preserve_topology=False)
    return Polylines(shapely.get_coordinates(fewer), shapely.get_num_coordinates(fewer).astype(np.intp))


def picture(lines: Polylines, side: int) -> Array:
    """White lines on black, filling the square whatever the drawing's size."""
    canvas = np.zeros((side, side), np.uint8)
    if len(lines):
        sixteenths = (16 * (normalised(lines).points * (side - 4) + (side - 1) / 2)).astype(np.int32)
        strokes = [
            points if len(points) > 1 else points.repeat(2, 0) for points in Polylines(sixteenths, lines.counts).split()
        ]
        cv2.polylines(canvas, strokes, False, 255, 1, cv2.LINE_AA, 4)
    return canvas


def begun(lines: Polylines, share: float) -> Polylines:
    """The drawing as it stood with `share` of its length drawn."""
    shares = lines.drawn_shares(share)
    return lines.cut(np.column_stack([np.arange(len(lines)), np.zeros(len(lines)), shares])[shares > 0])


def evenly(lines: Polylines, count: int) -> tuple[Array, Array]:
    """`count` points at equal steps through the whole drawing, and the vector of the step at each."""
    ends = np.cumsum(lines.lengths + 1e-6)
    step = ends[-1] / count
    travelled = (np.arange(count) + 0.5) * step
    line = np.searchsorted(ends, travelled)
    along = travelled - (ends - lines.lengths)[line]
    return lines.at(line, along), lines.at(line, along + step / 2) - lines.at(line, along - step / 2)


def boxes(lines: Polylines) -> Array:
    """(lines, 2, 2): the lowest and the highest corner of each."""
    return np.stack([each.reduceat(lines.points[:, :2], lines.first) for each in (np.minimum, np.maximum)], 1)


def sizes(lines: Polylines) -> Array:
    """The longer side of each line's box."""
    return np.asarray(np.ptp(boxes(lines), axis=1).max(1))


def gaps(these: Array, those: Array) -> Array:
    """The distance from each of some normalised points to each of others."""
    these, those = these.astype(np.float32), those.astype(np.float32)
    across, down = (these[:, axis, None] - those[:, axis] for axis in (0, 1))
    return np.asarray(np.sqrt(across * across + down * down))


def least_gaps(these: Array, those: Array) -> Array:
    """The distance from each of some normalised points to the nearest of others."""
    these, those = these.astype(np.float32), those.astype(np.float32)
    squares = (-2 * those) @ these.T
    squares += (those * those).sum(1)[:, None]
    return np.asarray(np.sqrt(np.abs(squares.min(0) + (these * these).sum(1))))


def together(*drawings: Polylines) -> Polylines:
    points, counts = zip(*[(lines.points[:, :2], lines.counts) for lines in drawings], strict=True)
    return Polylines(np.concatenate(points), np.concatenate(counts))


def share_kept(source: Polylines, result: Polylines, size: float | None = None) -> float:
    """The share of the source's length that lies within `NEAR` of its size, or of `size`, from the result."""
    if not len(result):
        return 0
    points = shapely.points(evenly(source, 200)[0])
    drawn = shapely.multilinestrings(line_strings(result))
    return float(np.mean(shapely.distance(points, drawn) <= NEAR * (size or Frame.around(source).size)))

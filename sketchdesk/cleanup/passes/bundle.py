"""Passes of the pen that stand for one line, kept as their mean curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.polylines import Polylines

# Columns after x and y: the ink's width, the number of passes there, and their standard deviation across the line.
WIDTH, WEIGHT, SPREAD = 2, 3, 4
COLUMNS = 5
FINEST = 1.0  # page pixels; a hand is no steadier for holding a finer pen than this
MOST_POINTS = 600  # on one bundle; more would follow a very long line's detail better, and be slower


@dataclass(frozen=True, eq=False)
class Bundle:
    points: Array  # (points, COLUMNS), evenly spaced. A ring's last point is its first
    colour: str
    pen: float  # its usual width: the unit of nearness, so that no measure of the page is needed
    strokes: frozenset[int]  # that it came from, counted in the order of drawing
    pass_length: float  # the mean
    passes: int = 1
    is_ring: bool = False

    @cached_property
    def arc(self) -> Array:
        return arc_of(self.points)

    @cached_property
    def length(self) -> float:
        return float(self.arc[-1])

    @cached_property
    def time(self) -> int:
        return max(self.strokes)


def lines_of(bundles: Sequence[Bundle]) -> Polylines:
    return Polylines.of([bundle.points for bundle in bundles], COLUMNS)


def arc_of(points: Array) -> Array:
    positions, arc = as_complex(points), np.zeros(len(points))
    np.cumsum(np.abs(positions[1:] - positions[:-1]), out=arc[1:])
    return arc


def rows_at(points: Array, known: Array, wanted: Array) -> Array:
    """Every column interpolated, given a rising value of `known` for each row."""
    place = np.interp(wanted, known, np.arange(len(known)))
    low = np.minimum(place.astype(np.intp), len(known) - 2)
    rows: Array = points[low] + (points[low + 1] - points[low]) * (place - low)[:, None]
    return rows


def spaced(points: Array, step: float, arc: Array | None = None) -> Array:
    arc = arc_of(points) if arc is None else arc
    steps = max(int(arc[-1] / step + 0.618), 3)  # an odd threshold, which round lengths do not sit on
    return rows_at(points, arc, np.arange(steps + 1) * (arc[-1] / steps))


def evened(points: Array, pen: float) -> Array:
    """With the spacing of a bundle: close enough for its bends, and no closer."""
    arc = arc_of(points)
    return spaced(points, max(min(arc[-1] / 36, 1.5 * pen), pen / 3, arc[-1] / MOST_POINTS), arc)


def ease(share: Array) -> Array:
    """From 0 to 1, level at both."""
    share = np.minimum(np.maximum(share, 0), 1)
    eased: Array = share * share * (3 - 2 * share)
    return eased

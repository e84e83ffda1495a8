"""Finds the strokes in lines that are stored as filled outlines, as tracers and pressure brushes store them."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill

WIDEST = 0.03  # of the drawing's longer side: a marker's line is about half of this
EDGE = 1600  # pixels on the longer side of the picture that is traced, which is the most that the tracer uses
MARGIN = 8  # pixels

Shape = Sequence[Array]  # its rings


def are_lines(shapes: Sequence[Shape], extent: float) -> list[bool]:
    """A long shape's mean width is twice its area over the length of its edge."""
    return [0 < 2 * abs(_area(shape)) < WIDEST * extent * _closed(shape).lengths.sum() for shape in shapes]


def traced_lines(shapes: Sequence[Shape]) -> list[Array]:
    if not shapes:
        return []
    from sketchdesk.drawing.tracing.clean_art import trace_clean_art

    # Shapes that ran opposite ways round would cancel where they cross.
    rings = _closed([ring[::step] for shape in shapes for step in [1 if _area(shape) > 0 else -1] for ring in shape])
    low, sides = rings.points.min(0), np.ptp(rings.points, axis=0)
    zoom = (EDGE - 2 * MARGIN) / sides.max()
    width, height = np.ceil(sides * zoom + 2 * MARGIN).astype(int).tolist()
    ink = fill(Polylines((rings.points - low) * zoom + MARGIN, rings.counts), (width, height))
    strokes = [mark for mark in trace_clean_art(ink / np.float32(255)) if isinstance(mark, Stroke)]
    return [(line[:, :2] - MARGIN) / zoom + low for line in centre_lines(strokes, 0.3).split()]


def _closed(rings: Shape) -> Polylines:
    return Polylines.of([np.vstack([ring, ring[:1]]) for ring in rings])


def _area(shape: Shape) -> float:
    """Signed, so that holes count against it."""
    return sum(float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) for x, y in (ring.T for ring in shape)) / 2

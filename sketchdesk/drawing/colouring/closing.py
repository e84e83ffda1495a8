"""Closes a gap with a stroke that matches the line that stopped short."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.colouring.picking import mark_at
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import Mark, Stroke

STRAIGHTEST = 0.6  # the cosine of the widest turn across which the stroke carries on a line's own curve
LEAST_WIDTH = 0.7  # of a line's usual width, so that a tapered end is not carried on as a hair
FROM_SOLID = 1.5  # pixels of width, where there is no line to match
NEAR = 1  # pixels within which a gap's end is on a mark


def closing_stroke(gap: Array, layers: Sequence[Layer]) -> tuple[Layer, Stroke]:
    """The stroke across one of `Areas.gaps`, and the one of `layers` that has the line which it starts from."""
    start, end = as_complex(gap).tolist()
    (layer, first), (_, second) = (_mark_at(place, layers) for place in (start, end))
    (leaving, width), (arriving, last_width) = _leaving(first, start, end), _leaving(second, end, start)
    width = width or last_width or FROM_SOLID
    third = abs(end - start) / 3
    places = as_columns(np.array([start, start + third * leaving, end + third * arriving, end]))
    controls = np.column_stack([places, np.linspace(width, min(last_width or width, 2 * width), 4)])
    return layer, Stroke(controls, first.colour) if first else Stroke(controls)


def _mark_at(place: complex, layers: Sequence[Layer]) -> tuple[Layer, Mark | None]:
    for layer in reversed(layers):
        if mark := mark_at(layer, place, NEAR):
            return layer, mark
    return layers[-1], None


def _leaving(mark: Mark | None, here: complex, there: complex) -> tuple[complex, float]:
    """The direction in which to leave a mark, and its width there, which is 0 unless it is a line."""
    straight = complex(unit(np.array(there - here)))
    if not isinstance(mark, Stroke):
        return straight, 0
    line = probe(mark)
    at, usual = int(np.abs(line.positions - here).argmin()), usual_width(mark)
    outward = {0: -1, len(line.points) - 1: 1}.get(at, 0) * complex(line.tangents(round(4 * usual) + 1)[at])
    way = outward if (outward * straight.conjugate()).real > STRAIGHTEST else straight
    return way, max(float(line.points[at, 2]), LEAST_WIDTH * usual)

"""The edge of a mark. The canvas, PNG and SVG all fill this one outline, by the non-zero rule."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, ragged_range, unit
from sketchdesk.drawing.ink import Mark, Solid, Stroke
from sketchdesk.drawing.polylines import Polylines


def centre_lines(strokes: Sequence[Stroke], tolerance: float = 0.05) -> Polylines:
    """Columns x, y and width."""
    return curves.flatten(Polylines.of([stroke.controls for stroke in strokes], 3), tolerance)


def outlines(marks: Sequence[Mark], tolerance: float = 0.05) -> tuple[Polylines, Array]:
    """Closed rings, clockwise on the screen but for holes, and the index of the mark that each belongs to."""
    strokes = {index: mark for index, mark in enumerate(marks) if isinstance(mark, Stroke)}
    rings = [(index, ring) for index, mark in enumerate(marks) if isinstance(mark, Solid) for ring in mark.rings]
    around = stroke_rings(centre_lines(list(strokes.values()), tolerance), tolerance)
    solid = curves.flatten(Polylines.of([ring for _, ring in rings]), tolerance)
    both = Polylines(np.concatenate([around.points, solid.points]), np.concatenate([around.counts, solid.counts]))
    return both, np.array([*strokes, *(index for index, _ in rings)], np.intp)


def stroke_rings(centres: Polylines, tolerance: float) -> Polylines:
    """Walk each line there and back, keeping half its width to the left. Caps are then just joins of 180°."""
    moved = np.abs(centres.positions - centres.positions[centres.neighbours(-1)]) > 1e-6
    moved[centres.first] = True
    centres = Polylines(centres.points[moved], np.bincount(centres.owner[moved], minlength=len(centres)))

    visits = np.maximum(2 * centres.counts - 2, 1)
    line, place = ragged_range(visits)
    top = centres.counts[line] - 1
    index = centres.first[line] + top - np.abs(top - place)
    origin = np.arange(len(line)) - place
    position, radius = centres.positions[index], np.maximum(centres.points[index, 2], 0) / 2
    outgoing = np.where(top == 0, 1, unit(position[origin + (place + 1) % visits[line]] - position))
    incoming = outgoing[origin + (place - 1) % visits[line]]
    turn = np.angle(outgoing / incoming)
    turn[np.abs(turn) > np.pi - 1e-6] = np.pi
    turn[top == 0] = 2 * np.pi

    # A slight turn needs one point, on its bisector. A sharper one gets a fan.
    step = np.minimum(np.sqrt(8 * tolerance / np.maximum(radius, 1e-6)), 0.6)
    fan = np.where(np.abs(turn) < step, 1, np.ceil(np.abs(turn) / step) + 1).astype(np.intp)
    visit, blade = ragged_range(fan)
    share = np.where(fan[visit] == 1, 0.5, blade / np.maximum(fan[visit] - 1, 1))
    edge = position[visit] - 1j * incoming[visit] * radius[visit] * np.exp(1j * turn[visit] * share)

    counts = np.bincount(line, fan, len(centres)).astype(np.intp)
    ends = np.cumsum(counts)
    return Polylines(as_columns(np.insert(edge, ends, edge[ends - counts])), counts + 1)

"""A mark's outline as few curves, for vector formats."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, ragged_range
from sketchdesk.drawing.ink import Mark, Solid, Stroke
from sketchdesk.drawing.outline import centre_lines, stroke_rings
from sketchdesk.drawing.polylines import Polylines

TOLERANCE = 0.06  # of the usual line's width


def usual_width(stroke: Stroke) -> float:
    """The mean along its length, near enough."""
    return float(stroke.controls[1:-1, 2].mean())


def is_uniform(stroke: Stroke) -> bool:
    return bool(np.ptp(stroke.controls[:, 2]) < 0.01 * stroke.controls[0, 2])


def edge_curves(marks: Sequence[Mark]) -> list[Sequence[Array]]:
    """For each mark, closed chains of cubics to fill by the non-zero rule."""
    strokes = [mark for mark in marks if isinstance(mark, Stroke)]
    fitted: list[Array] = []
    if strokes:
        width = max(float(np.median([usual_width(stroke) for stroke in strokes])), 0.2)
        tolerance = min(TOLERANCE * width, 0.25)
        rings = stroke_rings(centre_lines(strokes, tolerance / 4), tolerance / 4)
        # Knots go where a side meets a round end or join, since no one cubic suits both.
        steps = np.abs(rings.positions[rings.neighbours(1)] - rings.positions) + 1e-6
        meets_fan = (np.abs(np.log(steps / steps[rings.neighbours(-1)])) > 1) & (rings.turns() > 0.05)
        dense, original = subdivided(rings, np.ceil(steps / width).clip(1, 8).astype(np.intp))
        corners = np.zeros(len(dense.points), bool)
        corners[original[meets_fan | (rings.turns() > 0.8)]] = True
        fitted = curves.fit(dense, tolerance, corners).split()
    chains = iter(fitted)
    return [mark.rings if isinstance(mark, Solid) else (next(chains),) for mark in marks]


def subdivided(lines: Polylines, parts: Array) -> tuple[Polylines, Array]:
    """Each step cut into `parts`, and where the original points now are."""
    point, place = ragged_range(parts)
    ahead = lines.points[lines.neighbours(1)] - lines.points
    points = lines.points[point] + ahead[point] * (place / parts[point])[:, None]
    return Polylines(points, np.bincount(lines.owner[point])), np.flatnonzero(place == 0)

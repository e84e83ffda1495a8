"""From a ridge map to strokes: skeleton, repaired graph, routes, smoothing, curves."""

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.graph import build_graph, repair
from sketchdesk.drawing.tracing.routes import Routes, find_routes
from sketchdesk.drawing.tracing.skeleton import find_skeleton
from sketchdesk.drawing.tracing.smoothing import smooth

TOLERANCE = 0.35  # pixels between the smoothed line and its curves


def trace_routes(ridge: Array, faint: float, sure: float, gap: float = 0) -> Routes:
    """The lines of a map whose ridges are about three pixels wide, with points a pixel apart."""
    routes = find_routes(repair(build_graph(find_skeleton(ridge, faint, sure)), gap, ridge, sure))
    return Routes(routes.lines.resampled(1), routes.loose)


def fit_strokes(lines: Polylines, widths: Array, smoothing: float = 2.2, wobble: float = 0) -> list[Stroke]:
    """Smooth strokes along traced lines, given a width at each point."""
    smoothed, corners = smooth(Polylines(np.column_stack([lines.points, widths]), lines.counts), smoothing, wobble)
    chains = curves.fit(smoothed, TOLERANCE, corners)
    chains.points[:, 2] = chains.points[:, 2].clip(widths.min(initial=np.inf))
    return [Stroke(controls) for controls in chains.split()]

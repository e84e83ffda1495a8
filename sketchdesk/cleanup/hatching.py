"""Traces shading strokes and construction lines, apart from the drawing's own so that the two never weld."""

import numpy as np

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import sample
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.tracer import trace_routes

FAINT, SURE = 0.14, 0.26  # the network is seldom sure which stroke of a patch is which
SHARPEST = np.radians(24)  # a hand does not turn so much within a stroke, so such a turn is a jump to the next one
SHORTEST = 8  # pixels
GAP = 6


def hatching_lines(planes: Planes, options: CleanOptions) -> Polylines:
    """Columns x, y and weight, which tapers from 1 at the ends."""
    share = 1 if options.hatching else float(np.interp(options.simplify, [0.05, 0.4], [1, 0]))
    if not share:
        return Polylines.of([], 3)
    ridge = planes.hatching * (1 - planes.ink)
    lines = trace_routes(ridge, FAINT, SURE + 0.5 * (1 - share), GAP).lines
    lines = lines.runs(lines.turns(4) < SHARPEST)
    lines = lines.select(lines.lengths > SHORTEST)
    certainty = lines.mean_near(sample(ridge, lines.positions), 8)
    to_tip = np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc)
    weight = np.sqrt(certainty / 0.6).clip(0.6, 1.1) * np.minimum(0.6 + to_tip / 15, 1)
    return Polylines(np.column_stack([lines.points, weight]), lines.counts)

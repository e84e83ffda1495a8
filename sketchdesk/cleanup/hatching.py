"""Traces shading strokes and construction lines, apart from the drawing's own so that the two never weld."""

import numpy as np
import shapely

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array, as_columns, sample, unit
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.routes import Routes
from sketchdesk.drawing.tracing.tracer import trace_routes

FAINT, SURE = 0.14, 0.26  # the network is seldom sure which stroke of a patch is which
SHARPEST = np.radians(24)  # a hand does not turn so much within a stroke, so such a turn is a jump to the next one
SHORTEST = 8  # pixels
GAP = 6
# A row of strokes. Darker, fewer or wider apart, they may be hair or railings.
PALE, FEWEST, WIDEST_INTERVAL, PARALLEL = 0.55, 6, 14, np.sin(np.radians(10))


def are_hatching(routes: Routes, dark: Array) -> Array:
    """For each line, whether it is one of a row of pale, straight, parallel strokes. A row goes or stays as a whole."""
    lines = routes.lines
    start, end = lines.positions[lines.first], lines.positions[lines.last]
    is_stroke = (np.abs(end - start) > np.maximum(0.95 * lines.lengths, SHORTEST)) & routes.loose.any(1)
    tones = lines.means(sample(dark, lines.positions))
    strokes = np.flatnonzero(is_stroke & (tones < PALE * np.percentile(np.pad(tones[lines.owner], (0, 1)), 90)))
    middles, along = ((start + end) / 2)[strokes], unit(end - start)[strokes]
    places = np.asarray(shapely.points(as_columns(middles)))
    first, second = shapely.STRtree(places).query(places, "dwithin", 2 * WIDEST_INTERVAL)
    aside = np.abs(((middles[second] - middles[first]) * along[first].conj()).imag)
    is_next = (aside < WIDEST_INTERVAL) & (np.abs((along[first] * along[second].conj()).imag) < PARALLEL)
    first, second, row = first[is_next], second[is_next], np.arange(len(strokes))
    while (row[first] != row[second]).any():
        np.minimum.at(row, first, row[second])
        np.minimum.at(row, second, row[first])
        row = row[row]
    return np.isin(np.arange(len(lines)), strokes[np.bincount(row)[row] >= FEWEST])


def hatching_lines(planes: Planes, rows: Polylines, options: CleanOptions) -> Polylines:
    """Those of the network's plane, and the `rows` that it took for lines. The third column is weight, 1 or less."""
    share = 1 if options.hatching else float(np.interp(options.simplify, [0.05, 0.4], [1, 0]))
    if not share:
        return Polylines.of([], 3)
    ridge = planes.hatching * np.float32(1 / 255) * (1 - planes.ink.clip(0, 1))
    lines = trace_routes(ridge, FAINT, SURE + 0.5 * (1 - share), GAP).lines
    lines = lines.runs(lines.turns(4) < SHARPEST)
    lines = lines.select(lines.lengths > SHORTEST)
    certainty = np.append(lines.mean_near(sample(ridge, lines.positions), 8), np.full(len(rows.points), 0.6))
    lines = Polylines(np.concatenate([lines.points, rows.points[:, :2]]), np.append(lines.counts, rows.counts))
    to_tip = np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc)
    weight = np.sqrt(certainty / 0.6).clip(0.6, 1) * np.minimum(0.6 + to_tip / 15, 1)
    return Polylines(np.column_stack([lines.points, weight]), lines.counts)

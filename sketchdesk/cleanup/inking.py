"""Turns the network's planes into strokes and solids. Lengths are in working pixels."""

import cv2
import numpy as np

from sketchdesk.cleanup.blacks import solid_areas
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.ink import Ink
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.gaps import reach_lines
from sketchdesk.drawing.tracing.routes import Routes
from sketchdesk.drawing.tracing.solids import trace_solids
from sketchdesk.drawing.tracing.tracer import fit_strokes, trace_routes

BORDER = 2.5
FEW_PIXELS = 4000  # of line; so few say little about a page, and may be only dirt
USUAL_HEIGHT = 0.64  # of the ridges' pixels, on a page that the network is sure of
WIDEST_BREAK, FARTHEST_REACH = 14, 17  # from a loose end to another, and to any line, when `gaps` is 1
SMOOTHING, WOBBLE = 1.4, 0.7


def ink_planes(planes: Planes, dark: Array, options: CleanOptions, width: float, thinnest: float) -> Ink:
    """`width` is that of a usual line, and no line tapers below `thinnest`."""
    solid = solid_areas(planes, dark)
    ridge = _ridge(planes, solid, options)
    faint = float(np.interp(options.simplify, [0, 0.5, 1], [0.15, 0.28, 0.38]))
    sure = float(np.interp(options.simplify, [0, 0.5, 1], [0.35, 0.5, 0.75]))
    routes = trace_routes(ridge, faint, sure, WIDEST_BREAK * options.gaps)
    routes = routes.select(_worth_inking(routes, ridge, dark, options))
    routes = reach_lines(routes, FARTHEST_REACH * options.gaps, ridge.shape)
    widths = np.full(len(routes.lines.points), width)
    if options.weight == "natural" and len(routes.lines):
        widths = np.maximum(width * natural_weight(routes, planes), min(thinnest, width))
    return (*trace_solids(solid), *fit_strokes(routes.lines, widths, SMOOTHING, WOBBLE))


def natural_weight(routes: Routes, planes: Planes) -> Array:
    """Heavier where the artist pressed, and tapering to each loose end. A usual line has 1."""
    lines = routes.lines
    logarithm = sample(planes.weight, lines.positions)
    is_extra = sample(planes.extra, lines.positions) > sample(planes.line, lines.positions)
    logarithm = np.where(is_extra, -0.4, logarithm - np.median(logarithm))
    weight = np.exp(lines.blur(logarithm, 4).clip(-0.55, 0.6))
    length = lines.lengths[lines.owner]
    to_tip = np.where(routes.loose[lines.owner], np.column_stack([lines.arc, length - lines.arc]), np.inf).min(1)
    tip = np.interp(length, [5, 14], [1, 0.5])  # a dot has no room to taper
    tapered: Array = weight * (1 - (1 - tip) * (1 - np.minimum(to_tip / np.minimum(length / 2.5 + 1e-6, 14), 1)) ** 2)
    return tapered


def _ridge(planes: Planes, solid: Array, options: CleanOptions) -> Array:
    extra = 1 if options.hatching else float(np.interp(options.simplify, [0.1, 0.45], [1, 0]))
    ridge = np.minimum(planes.line + extra * planes.extra, 1) if extra else planes.line
    ridge = ridge * np.float32(_boldness(ridge))
    ridge[cv2.erode(solid, np.ones((5, 5), np.uint8)) > 0] = 0
    return ridge


def _boldness(ridge: Array) -> float:
    """Amid heavy shading the network is unsure of every line, and the usual thresholds would drop half the drawing."""
    heights = ridge[ridge > 0.25]
    usual = (heights.sum() + USUAL_HEIGHT * FEW_PIXELS) / (len(heights) + FEW_PIXELS)
    return float(np.clip((USUAL_HEIGHT / usual) ** 2, 1, 1.6))


def _worth_inking(routes: Routes, ridge: Array, dark: Array, options: CleanOptions) -> Array:
    """A line with a loose end must be long, dark or certain. One that joins two others holds the drawing together."""
    lines: Polylines = routes.lines
    certainty = lines.means(sample(ridge, lines.positions))
    firmness = lines.means(sample(dark, lines.positions)).clip(0, 1)
    loose_ends = routes.loose.sum(1)
    merit = (lines.lengths + 2) * certainty**2 * np.sqrt(firmness)
    speck = np.interp(options.specks, [0, 0.5, 1], [0, 3, 14])
    minor = np.interp(options.simplify, [0, 0.5, 0.75, 1], [0.5, 4, 8, 18])
    needed = np.select([loose_ends == 2, loose_ends == 1], [max(speck, minor - 4), minor], 0)
    # The edge of the sheet, or of the scanner's glass, shows as a line that hugs the picture's border.
    margin = np.minimum(lines.points, np.array(ridge.shape[::-1]) - lines.points).min(1)
    worth: Array = (merit >= needed) & (lines.means(margin) > BORDER)
    return worth

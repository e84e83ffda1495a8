"""Turns the network's planes into strokes and solids. Lengths are in working pixels."""

import cv2
import numpy as np

from sketchdesk.cleanup.blacks import solid_areas
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.tiles import Planes
from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.ink import Ink
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.gaps import reach_lines
from sketchdesk.drawing.tracing.routes import Routes
from sketchdesk.drawing.tracing.solids import trace_solids
from sketchdesk.drawing.tracing.tracer import fit_strokes, trace_routes

BORDER = 2.5
P = dict(faint=0.3, sure=0.5, solid=0.4, spur=2, gap=12, speck=1.0, gain=1.0, reach=18, sharp=0, smooth=1.4, wobble=0.7)


def ink_planes(planes: Planes, dark: Array, options: CleanOptions, width: float, thinnest: float) -> Ink:
    """`width` is that of a usual line, and no line tapers below `thinnest`."""
    solid = solid_areas(planes, dark)
    ridge = _ridge(planes, solid, options)
    faint = float(np.interp(options.simplify, [0, 0.5, 1], [0.15, P["faint"], 0.38]))
    sure = float(np.interp(options.simplify, [0, 0.5, 1], [0.35, P["sure"], 0.75]))
    routes = trace_routes(ridge, faint, sure, P["gap"] * options.gaps)
    routes = routes.select(_worth_inking(routes, ridge, dark, options))
    routes = reach_lines(routes, P["reach"] * options.gaps, ridge.shape)
    widths = np.full(len(routes.lines.points), width)
    if options.weight == "natural" and len(routes.lines):
        widths = np.maximum(width * natural_weight(routes, planes), min(thinnest, width))
    return (*trace_solids(solid), *fit_strokes(routes.lines, widths, P["smooth"], P["wobble"]))


def natural_weight(routes: Routes, planes: Planes) -> Array:
    """Heavier where the artist pressed, and tapering to each loose end. A usual line has 1."""
    lines = routes.lines
    logarithm = sample(planes.weight, lines.positions)
    is_extra = sample(planes.extra, lines.positions) > sample(planes.line, lines.positions)
    logarithm = np.where(is_extra, -0.4, logarithm - np.median(logarithm))
    weight = np.exp(lines.blur(P["gain"] * logarithm, 4).clip(-0.55, 0.6))
    length = lines.lengths[lines.owner]
    to_tip = np.where(routes.loose[lines.owner], np.column_stack([lines.arc, length - lines.arc]), np.inf).min(1)
    tip = np.interp(length, [5, 14], [1, 0.5])  # a dot has no room to taper
    tapered: Array = weight * (1 - (1 - tip) * (1 - np.minimum(to_tip / np.minimum(length / 2.5 + 1e-6, 14), 1)) ** 2)
    return tapered


def _ridge(planes: Planes, solid: Array, options: CleanOptions) -> Array:
    extra = 1 if options.hatching else float(np.interp(options.simplify, [0.1, 0.45], [1, 0]))
    ridge = np.minimum(planes.line + extra * planes.extra, 1) if extra else planes.line.copy()
    if P["sharp"]:
        ridge = ridge + P["sharp"] * (ridge - cv2.GaussianBlur(ridge, (0, 0), 1.5))
    ridge[cv2.erode(solid, np.ones((5, 5), np.uint8)) > 0] = 0
    return ridge


def _worth_inking(routes: Routes, ridge: Array, dark: Array, options: CleanOptions) -> Array:
    """A line with a loose end must be long, dark or certain. One that joins two others holds the drawing together."""
    lines: Polylines = routes.lines
    certainty = lines.means(sample(ridge, lines.positions))
    firmness = lines.means(sample(dark, lines.positions)).clip(0, 1)
    loose_ends = routes.loose.sum(1)
    merit = (lines.lengths + 2) * certainty**2 * np.sqrt(firmness)
    speck = P["speck"] * np.interp(options.specks, [0, 0.5, 1], [0, 1.2, 12])
    minor = np.interp(options.simplify, [0, 0.5, 0.75, 1], [0.5, 2 * P["spur"], 6, 16])
    needed = np.select([loose_ends == 2, loose_ends == 1], [max(speck, minor - 2 * P["spur"]), minor], 0)
    # The edge of the sheet, or of the scanner's glass, shows as a line that hugs the picture's border.
    margin = np.minimum(lines.points, np.array(ridge.shape[::-1]) - lines.points).min(1)
    worth: Array = (merit >= needed) & (lines.means(margin) > BORDER)
    return worth

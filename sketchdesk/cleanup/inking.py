"""Fits marks to the picture that the network drew: strokes to its lines, and filled shapes to the rest.

Lengths are in working pixels.
"""

from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from sketchdesk.cleanup.dust import are_dust
from sketchdesk.cleanup.hatching import are_hatching, hatching_lines
from sketchdesk.cleanup.options import CleanOptions, Extra
from sketchdesk.cleanup.planes import Planes
from sketchdesk.cleanup.show_through import find_show_through
from sketchdesk.cleanup.steadying import USUAL_WIDTH, pressure_of, steadied, tapers
from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.hand import Hand
from sketchdesk.drawing.ink import Ink, Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.gaps import reach_lines
from sketchdesk.drawing.tracing.routes import Routes
from sketchdesk.drawing.tracing.solids import trace_solids
from sketchdesk.drawing.tracing.tracer import fit_strokes, trace_routes
from sketchdesk.drawing.tracing.widths import measured

BORDER = 2.5
WIDEST_BREAK, FARTHEST_REACH = 36, 28  # from a loose end to another, and to any line, when `gaps` is 1
SMOOTHING, WOBBLE = 1.4, 0.5
HATCHING_WEIGHT = 0.55  # of a usual line
# At the default Simplify. Lower values keep more faint features, and more stray passes; these come from real pairs.
FAINT, SURE = 0.23, 0.5  # a ridge is followed while it is over the first, if it reaches the second
MINOR = 5  # the merit that a spur needs
GHOST = (0.45, 0.76), (0.55, 0.15)  # for two certainties, the pressure under which a loose line is only a trace
LIGHT, MOST_LIGHT = 0.28, 0.25  # with a greater share of lines under this pressure, they are a drawing of their own
TICK = 28  # a shorter line may be a nose or a blush, which are often faint
SPECK = 20  # a longer line is no speck of dust
AROUND_TIP = 1.5 * np.exp(0.25j * np.pi * np.arange(8))
BESIDE = np.array([-5.5, -4, -2.5, 2.5, 4, 5.5])  # where a surer line makes a doubtful one a stray pass


@dataclass(frozen=True, eq=False)
class Fitting:
    """The marks of a page, before the artist has chosen their weight."""

    lines: Polylines  # x, y and width
    loose: Array  # (lines, 2): which of their ends touch nothing
    tapers: Array  # a factor on the width at each point, unless a hand brings its own
    hatching: Polylines
    solids: list[Solid]
    show_through: Array | None  # a picture of it, whether or not it is kept

    @property
    def usual_width(self) -> float:
        return float(np.median(self.lines.points[:, 2])) if len(self.lines) else USUAL_WIDTH

    def select(self, keep: Array) -> Fitting:
        tapers = self.tapers[keep[self.lines.owner]]
        return replace(self, lines=self.lines.select(keep), loose=self.loose[keep], tapers=tapers)

    def with_fine_lines(self, more: Polylines) -> Fitting:
        points, counts = (
            np.concatenate(pair) for pair in ((self.hatching.points, more.points), (self.hatching.counts, more.counts))
        )
        return replace(self, hatching=Polylines(points, counts))

    def marks(self, width: float, thinnest: float, is_uniform: bool, hand: Hand | None = None) -> Ink:
        """`width` is that of a usual line, and no line tapers below `thinnest`."""
        own = self.lines.points[:, 2]
        weights = hand.widths(self.lines, self.loose, width) / width if hand else self.tapers * own / self.usual_width
        weights = np.append(weights, HATCHING_WEIGHT * self.hatching.points[:, 2])
        widths = np.full(len(weights), width) if is_uniform else np.maximum(width * weights, min(thinnest, width))
        points = np.concatenate([self.lines.points, self.hatching.points])[:, :2]
        lines = Polylines(points, np.append(self.lines.counts, self.hatching.counts))
        blacks = hand.blacks_of(self.solids, width) if hand else self.solids
        return (*blacks, *fit_strokes(lines, widths, SMOOTHING, WOBBLE))


def fit_marks(planes: Planes, dark: Array, options: CleanOptions) -> Fitting:
    faint = float(np.interp(options.simplify, [0, 0.5, 1], [0.15, FAINT, 0.38]))
    sure = float(np.interp(options.simplify, [0, 0.5, 1], [0.3, SURE, 0.75]))
    routes = trace_routes(planes.line, faint, sure, WIDEST_BREAK * options.gaps)
    if (behind := find_show_through(routes.lines, dark)) is not None and Extra.SHOW_THROUGH not in options.keep:
        in_front = 1 - cv2.blur(behind, (3, 3)) * np.float32(1 / 255)
        planes = replace(planes, ink=planes.ink * in_front, line=planes.line * in_front)
        routes = trace_routes(planes.line, faint, sure, WIDEST_BREAK * options.gaps)
    blacks = (np.minimum(planes.solid, planes.ink) > 0.5).view(np.uint8)
    routes = Routes(measured(routes.lines, planes.ink, blacks), routes.loose)
    shapes = _shapes(planes.ink, blacks, routes.lines)
    tips = routes.lines.positions[np.column_stack([routes.lines.first, routes.lines.last])]
    meets_shape = (sample(shapes, tips[..., None] + AROUND_TIP) > 0.5).any(-1)
    pressure = pressure_of(routes.lines, dark)
    routes = Routes(steadied(routes.lines, planes, pressure), routes.loose & ~meets_shape)
    routes = routes.select(_worth_inking(routes, planes, shapes, pressure, options))
    is_shading = are_hatching(routes, dark)
    shading, routes = routes.lines.select(is_shading), routes.select(~is_shading)
    solids = trace_solids(shapes, float(np.interp(options.specks, [0, 0.5, 1], [1, 4, 40])), 2)
    if options.specks:
        routes, solids = _dusted(routes, solids, dark.shape)
    routes = reach_lines(routes, FARTHEST_REACH * options.gaps, blacks.shape)
    hatching = hatching_lines(planes, shading, options)
    return Fitting(routes.lines, routes.loose, tapers(routes, planes), hatching, solids, behind)


def _dusted(routes: Routes, solids: list[Solid], shape: tuple[int, ...]) -> tuple[Routes, list[Solid]]:
    lines, rims = routes.lines, Polylines.of([solid.rings[0][::3] for solid in solids])
    is_short = lines.lengths < SPECK
    if is_short.all():
        return routes, solids
    drawn = lines.select(~is_short)
    places = np.append(
        lines.means(lines.points[:, 0]) + 1j * lines.means(lines.points[:, 1]),
        [rim.mean(0) @ (1, 1j) for rim in rims.split()],
    )
    sizes = np.append(
        np.where(
            is_short,
            np.abs(lines.positions[lines.last] - lines.positions[lines.first]) + lines.means(lines.points[:, 2]),
            np.inf,
        ),
        [np.ptp(rim, axis=0).max() for rim in rims.split()],
    )
    is_dust = are_dust(places, sizes / np.median(drawn.points[:, 2]), drawn.positions, shape)
    return routes.select(~is_dust[: len(lines)]), list(compress(solids, ~is_dust[len(lines) :]))


def _shapes(ink: Array, blacks: Array, lines: Polylines) -> Array:
    """The picture, only where it is a black or where the strokes leave some of it out."""
    bare = cv2.threshold(ink, 0.62, 1, cv2.THRESH_BINARY)[1].astype(np.uint8)
    _erase(bare, lines)
    missed = cv2.morphologyEx(bare, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    zone = cv2.dilate(blacks | missed, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)))
    soft = cv2.blur(zone * np.uint8(255), (3, 3)) * np.float32(1 / 255)
    return np.asarray(np.minimum(ink, soft))


def _erase(mask: Array, lines: Polylines) -> None:
    """Clears the pixels under each line, and a little beyond."""
    x, y = np.clip(lines.points[:, :2], 0, np.array(mask.shape[::-1]) - 1).astype(np.intp).T
    reach = np.rint(lines.points[:, 2] / 2 + 0.9).astype(np.intp)
    for radius in np.unique(reach).tolist():
        down, across = np.nonzero(np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius + 0.3)
        rows, columns = y[reach == radius, None] + down - radius, x[reach == radius, None] + across - radius
        mask[rows.clip(0, mask.shape[0] - 1), columns.clip(0, mask.shape[1] - 1)] = 0


def _worth_inking(routes: Routes, planes: Planes, shapes: Array, pressure: Array, options: CleanOptions) -> Array:
    """A line with a loose end must be long, bold or certain. One that joins two others holds the drawing together."""
    lines = routes.lines
    heights = sample(planes.line, lines.positions)
    certainty = lines.means(heights)
    across = 1j * lines.tangents(3)
    beside = sample(planes.line, lines.positions + BESIDE[:, None] * across).max(0)
    is_stray = (lines.means(beside > 1.25 * heights) > 0.5) & (certainty < 0.6)
    loose_ends = routes.loose.sum(1)
    ghostly = np.interp(certainty, *GHOST) * np.interp(options.simplify, [0.2, 0.5], [0, 1])
    ghostly *= np.sum(pressure < LIGHT) < MOST_LIGHT * len(pressure)
    is_stray |= (lines.means(pressure) < ghostly * np.where(loose_ends, 1, 0.7)) & (lines.lengths > TICK)
    merit = (lines.lengths + lines.means(lines.points[:, 2])) * certainty**2
    speck = np.interp(options.specks, [0, 0.5, 1], [0, 1, 16])
    minor = np.interp(options.simplify, [0, 0.5, 0.75, 1], [0.5, MINOR, 9, 20])
    needed = np.select([loose_ends == 2, loose_ends == 1], [max(speck, minor - MINOR), minor], 0)
    # The edge of the sheet, or of the scanner's glass, shows as a line that hugs the picture's border.
    places = lines.points[:, :2]
    beyond = np.array(shapes.shape[::-1]) - places
    to_edges = np.minimum(places, beyond)
    margin = to_edges.min(1)
    is_hidden = lines.means(sample(shapes, lines.positions) < 0.4) * lines.counts < np.minimum(0.1 * lines.counts, 3)
    worth: Array = (merit >= needed) & (lines.means(margin) > BORDER) & ~is_hidden & ~is_stray
    return worth

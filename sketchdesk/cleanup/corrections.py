"""The correction brushes. Each changes finished ink near its own path, so it holds whatever the sliders say."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.cleanup.keeping import keep
from sketchdesk.cleanup.options import CleanOptions, stored_options
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing import cutting, reshaping, shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.document import Cleaning, Correction
from sketchdesk.drawing.ink import Ink, Mark, Stroke, bounds_of
from sketchdesk.drawing.pen import PenStyle, pen_strokes
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import CancelToken

ACROSS = 0.64  # sine of the angle from which a line crosses a Remove stroke rather than follows it


def cleaned(rough: Rough, cleaning: Cleaning, cancel: CancelToken) -> Ink:
    """Regions come first, so that a brush stroke holds inside one too."""
    options = stored_options(cleaning.options)
    ink = rough.ink(options, cancel) if cleaning.whole_page else ()
    for correction in sorted(cleaning.corrections, key=lambda correction: correction.kind != "region"):
        cancel.check()
        ink = corrected(ink, correction, rough, options, cancel)
    return ink


def corrected(ink: Ink, correction: Correction, rough: Rough, options: CleanOptions, cancel: CancelToken) -> Ink:
    match correction.kind:
        case "keep":
            return keep(ink, correction, rough, options, cancel)
        case "remove":
            return _remove(ink, correction)
        case "connect":
            return _connect(ink, correction, rough.line_width(options))
        case "region":
            return _swap(ink, rough.ink(stored_options(correction.options), cancel), shapes.polygon(correction.points))


def _swap(ink: Ink, other: Ink, area: BaseGeometry) -> Ink:
    if area.is_empty:
        return ink
    around = cutting.replaced(
        ink, {index: cutting.outside(ink[index], area, with_width=False) for index in shapes.near(ink, area)}
    )
    return (
        *around,
        *(part for index in sorted(shapes.near(other, area)) for part in cutting.inside(other[index], area)),
    )


def _remove(ink: Ink, correction: Correction) -> Ink:
    """Lines that only cross the brush's path are spared, so that a stray line can be taken from among good ones."""
    path = shapes.path_of(correction.points)
    area, bounds = path.buffer(correction.radius), bounds_of(ink)
    is_dab = path.length < correction.radius
    changes: dict[int, list[Mark]] = {}
    for index in shapes.near(ink, area, 0, bounds):
        mark = ink[index]
        if not isinstance(mark, Stroke):
            changes[index] = (
                []
                if shapes.area_of(mark).difference(area).area < 0.4 * shapes.area_of(mark).area
                else cutting.outside(mark, area)
            )
            continue
        line = cutting.probe(mark)
        doomed = np.asarray(shapely.intersects_xy(area, *line.points[:, :2].T))
        if isinstance(path, shapely.LineString) and not is_dab and not doomed.all():
            doomed &= _follows(line, doomed, path, correction.radius)
        if doomed.any():
            parts = cutting.kept_parts(mark, line, ~doomed)
            changes[index] = [part for part in parts if cutting.probe(part).lengths[0] > correction.radius]  # no stubs
    return cutting.replaced(ink, changes)


def _follows(line: Polylines, under: Array, path: shapely.LineString, radius: float) -> Array:
    """For each point, whether the run under the brush that it belongs to goes the brush's way."""
    along = shapely.line_locate_point(path, shapes.points_of(line.points[under]))
    ahead, behind = (
        shapely.get_coordinates(shapely.line_interpolate_point(path, (along + step).clip(0)))
        for step in (radius, -radius)
    )
    across = np.zeros(len(under))
    across[under] = np.abs(np.sin(np.angle(as_complex(ahead - behind) * line.tangents(4)[under].conj())))
    run = np.cumsum(under != under[line.neighbours(-1)])
    follows: Array = (np.bincount(run, across) / np.bincount(run) < ACROSS)[run]
    return follows


def _connect(ink: Ink, correction: Correction, width: float) -> Ink:
    """Joins the loose ends nearest the path's own into one stroke, or else draws a line between what is there."""
    start, end = correction.points[0], correction.points[-1]
    reach = correction.radius + 2 * width
    touched = shapes.near(ink, shapely.MultiPoint([start, end]), reach)
    ends = [
        (index, stroke)
        for index in touched
        if isinstance(mark := ink[index], Stroke)
        for stroke in (mark, reshaping.reversed_stroke(mark))
    ]

    def away(stroke: Stroke, point: Array) -> float:
        return float(np.hypot(*(stroke.controls[-1, :2] - point)))

    # The hand often starts on the line, short of its end, so an end counts anywhere near the path.
    path = shapes.path_of(correction.points)
    ends = [(index, stroke) for index, stroke in ends if path.distance(shapely.Point(stroke.controls[-1, :2])) <= reach]
    pairs = [(away(a[1], start) + away(b[1], end), a, b) for a in ends for b in ends if a is not b]
    if pairs:
        _, (first, leaving), (second, arriving) = min(pairs, key=lambda pair: pair[0])
        bridge = reshaping.bridged(leaving, None if first == second else reshaping.reversed_stroke(arriving))
        return cutting.replaced(ink, {second: [], first: [bridge]})
    if not path.length:
        return ink
    points = correction.points.astype(float)
    for tip, share in ((0, np.linspace(1, 0, len(points))), (-1, np.linspace(0, 1, len(points)))):
        if found := shapes.near(ink, shapely.Point(points[tip]), reach):
            loose = [stroke.controls[-1, :2] for _, stroke in ends if away(stroke, points[tip]) <= 2 * reach]
            on_ink = shapely.shortest_line(shapes.shapes_of([ink[found[0]]])[0], shapely.Point(points[tip])).coords[0]
            points = points + share[:, None] * ((loose[0] if loose else np.array(on_ink)) - points[tip])
    return (*ink, *pen_strokes(Polylines.of([points]), PenStyle(width, smoothing=0.7, taper=0), 2 / width))

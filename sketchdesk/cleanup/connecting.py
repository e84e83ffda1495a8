"""The Connect brush. It makes one smooth stroke across a gap."""

from dataclasses import replace

import numpy as np
import shapely

from sketchdesk.drawing import cutting, reshaping, shapes
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import BLACK, Ink, Stroke
from sketchdesk.drawing.pen import PenStyle, pen_strokes
from sketchdesk.drawing.polylines import Polylines

End = tuple[int, Stroke]  # a mark's index, and the stroke turned so that it finishes at the end in question


def connect(ink: Ink, correction: Correction, width: float) -> Ink:
    """Joins two loose ends, or carries one up to other ink, or else draws a line. `width` is for one on bare paper."""
    points, radius = correction.points.astype(float), correction.radius
    leaving, arriving = _loose_ends(ink, points, radius), _loose_ends(ink, points[::-1], radius)
    pairs = [(a_cost + b_cost, a, b) for a_cost, a in leaving for b_cost, b in arriving if _can_join(a, b)]
    if pairs:
        _, (first, before), (second, after) = min(pairs, key=lambda pair: pair[0])
        following = None if first == second else reshaping.reversed_stroke(after)
        line = reshaping.bridged(before, following)
        # Across a wide gap, the way that the brush went matters.
        way = _between(points, _tip(before), _tip(after))
        if len(way) > 3 and shapely.distance(shapes.points_of(way), shapes.shapes_of([line])[0]).max() > radius:
            line = reshaping.bridged(reshaping.bridged(before, _drawn(way[1:-1], before)), following)
        return cutting.replaced(ink, {second: [], first: [line]})
    if not np.ptp(points, axis=0).any():
        return ink
    if leaving or arriving:
        options = [
            (cost, end, way) for ends, way in ((leaving, points), (arriving, points[::-1])) for cost, end in ends
        ]
        _, (index, stroke), way = min(options, key=lambda option: option[0])
        return cutting.replaced(ink, {index: [_carried_on(stroke, way, ink[:index] + ink[index + 1 :], radius)]})
    like = Stroke(np.full((4, 3), width), BLACK)
    for _ in range(2):
        points = points[::-1]
        if found := shapes.near(ink, shapely.Point(points[-1]), radius):
            mark = ink[found[0]]
            points, like = (
                _landed(points, ink, radius),
                mark if isinstance(mark, Stroke) else replace(like, colour=mark.colour),
            )
    return (*ink, _drawn(points, like))


def _loose_ends(ink: Ink, points: Array, radius: float) -> list[tuple[float, End]]:
    """The ends that a brush going through `points` may have set out from, each with a cost."""
    path, start, found = shapes.path_of(points), as_complex(points[0]), []
    ahead = Polylines.of([points])
    for index in shapes.near(ink, shapely.Point(points[0]), 2 * radius):
        mark = ink[index]
        if not isinstance(mark, Stroke):
            continue
        if (
            np.allclose(mark.controls[0, :2], mark.controls[-1, :2], rtol=0, atol=0.01)
            and np.ptp(mark.controls[:, :2], axis=0).any()
        ):
            continue  # a ring
        # The hand often starts on the line, short of its end, so an end counts anywhere near the path.
        for stroke in (mark, reshaping.reversed_stroke(mark)):
            tip = shapely.Point(_tip(stroke))
            if path.distance(tip) <= radius + 2 * usual_width(stroke):
                along = path.project(tip) if path.length else 0
                course = np.diff(as_complex(ahead.at(np.zeros(2, int), np.array([-radius, radius]) + along)))[0]
                agreement = float((_heading(stroke) * unit(course).conj()).real)
                if agreement > -0.5:
                    cost = abs(as_complex(_tip(stroke)) - start) + path.distance(tip) + 2 * radius * (1 - agreement)
                    found.append((float(cost), (index, stroke)))
    return found


def _can_join(a: End, b: End) -> bool:
    """A stroke's own two ends can, if it comes round."""
    gap = float(np.hypot(*(_tip(a[1]) - _tip(b[1]))))
    return a[0] != b[0] or 0 < 1.3 * gap < cutting.probe(a[1]).lengths[0]


def _carried_on(stroke: Stroke, points: Array, others: Ink, radius: float) -> Stroke:
    """Straight on, if that meets the ink where the brush stopped, and otherwise the way that the brush went."""
    tip = _tip(stroke)
    way = _landed(_between(points, tip, points[-1]), others, radius)
    if found := shapes.near(others, shapely.Point(points[-1]), radius):
        ray = shapely.LineString([tip, tip + as_columns(_heading(stroke)) * (np.hypot(*(way[-1] - tip)) + 2 * radius)])
        met = shapely.get_coordinates(ray & shapes.shapes_of([others[found[0]]])[0])
        if len(met) and shapely.distance(shapes.points_of(way), ray).max() <= radius:
            way = np.array([tip, met[np.argmin(np.hypot(*(met - tip).T))]])
    return reshaping.bridged(stroke, _drawn(way, stroke)) if np.hypot(*(way[-1] - tip)) > 0.5 else stroke


def _between(points: Array, start: Array, end: Array) -> Array:
    """The part of the brush's path from abreast of `start` to abreast of `end`."""
    path = shapes.path_of(points)
    if not path.length:
        return points[:1]
    low, high = (path.project(shapely.Point(place)) for place in (start, end))
    along = np.linspace(low, max(high, low), int(max(high - low, 0) / 3) + 2)
    return Polylines.of([points]).at(np.zeros(len(along), int), along)


def _landed(points: Array, ink: Ink, radius: float) -> Array:
    """Bent so that it finishes on the ink near its last point, if there is any."""
    last = shapely.Point(points[-1])
    if not (found := shapes.near(ink, last, radius)):
        return points
    landing = np.array(shapely.shortest_line(shapes.shapes_of([ink[found[0]]])[0], last).coords[0])
    bent: Array = points + np.linspace(0, 1, len(points))[:, None] * (landing - points[-1])
    return bent


def _drawn(points: Array, like: Stroke) -> Stroke:
    width = max(float(np.median(cutting.probe(like).points[:, 2])), 0.1)
    return pen_strokes(Polylines.of([points]), PenStyle(width, like.colour, smoothing=0.7, taper=0), 2 / width)[0]


def _tip(stroke: Stroke) -> Array:
    return stroke.controls[-1, :2]


def _heading(stroke: Stroke) -> Array:
    """Over its last few widths, which a hook at the very end does not sway."""
    line = cutting.probe(stroke).positions
    return unit(line[-1] - line[-int(5 * usual_width(stroke) / cutting.STEP) - 2 :][0])

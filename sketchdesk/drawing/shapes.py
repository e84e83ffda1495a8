"""Marks as shapely geometry, and finding the marks at a place."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, Mark, Solid, Stroke, bounds_of, overlapping
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines

AREA_TOLERANCE = 0.1  # pixels between a solid's curves and its polygon

_areas: WeakKeyDictionary[Solid, BaseGeometry] = WeakKeyDictionary()


def line_strings(lines: Polylines) -> Array:
    index = np.repeat(
        np.arange(len(lines.points)), np.where(lines.counts == 1, 2, 1)[lines.owner]
    )  # shapely needs two points
    return (
        np.asarray(shapely.linestrings(lines.points[index, :2], indices=lines.owner[index]))
        if len(lines)
        else np.empty(0, object)
    )


def shapes_of(marks: Sequence[Mark]) -> Array:
    """A stroke's centre line, or a solid's area."""
    shapes = np.empty(len(marks), object)
    is_stroke = np.array([isinstance(mark, Stroke) for mark in marks], bool)
    lines = line_strings(centre_lines([mark for mark in marks if isinstance(mark, Stroke)], 0.2))
    shapes[is_stroke] = np.where(shapely.length(lines) > 0, lines, shapely.get_point(lines, 0))
    shapes[~is_stroke] = [area_of(mark) for mark in marks if isinstance(mark, Solid)]
    return shapes


def area_of(solid: Solid) -> BaseGeometry:
    if solid not in _areas:
        edge, *holes = curves.flatten(Polylines.of(solid.rings), AREA_TOLERANCE).split()
        area = shapely.Polygon(edge, [hole for hole in holes if len(hole) > 3]) if len(edge) > 3 else shapely.Polygon()
        _areas[solid] = area if area.is_valid else shapely.make_valid(area, method="structure", keep_collapsed=False)
    return _areas[solid]


def polygon(points: Array) -> BaseGeometry:
    """The area inside a path that may cross itself, as a lasso does."""
    if len(points) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)


def points_of(points: Array) -> Array:
    """A shapely point for each row."""
    return np.asarray(shapely.points(points[:, :2]))


def path_of(points: Array) -> BaseGeometry:
    return shapely.LineString(points) if np.ptp(points, axis=0).any() else shapely.Point(points[0])


def half_widths(marks: Sequence[Mark]) -> Array:
    return np.array([mark.controls[:, 2].mean() / 2 if isinstance(mark, Stroke) else 0 for mark in marks])


def near(ink: Ink, place: BaseGeometry, reach: float = 0, bounds: Array | None = None) -> list[int]:
    """The marks whose ink comes within `reach` of `place`, nearest and then topmost first.

    Pass `bounds` if they are at hand.
    """
    left, top, right, bottom = place.bounds
    box = left - reach, top - reach, right + reach, bottom + reach
    candidates = overlapping(bounds_of(ink) if bounds is None else bounds, box)[::-1]
    marks = [ink[index] for index in candidates]
    gaps = shapely.distance(shapes_of(marks), place) - half_widths(marks)
    return [candidates[index] for index in np.argsort(gaps, kind="stable") if gaps[index] <= reach]


def mostly_inside(ink: Ink, area: BaseGeometry, bounds: Array) -> list[int]:
    candidates = overlapping(bounds, area.bounds)
    marks = [ink[index] for index in candidates]
    chains = Polylines.of([mark.controls[:, :2] if isinstance(mark, Stroke) else mark.rings[0] for mark in marks])
    lines = curves.flatten(chains, 1)
    probes = lines.at(np.repeat(np.arange(len(lines)), 9), np.outer(lines.lengths, np.linspace(0, 1, 9)).ravel())
    inside = shapely.contains_xy(area, probes[:, 0], probes[:, 1]).reshape(-1, 9).mean(1)
    return [index for index, share in zip(candidates, inside, strict=True) if share > 0.5]

"""Leaves out of the cleaner's ink whatever lies where the artist erased, or runs along a line of theirs."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, Mark, Solid, Stroke, bounds_of
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines

STEPS = 4  # points in a length of `reach`, at which lines are compared
ACROSS = 0.55  # sine of the angle from which a line crosses another rather than runs along it
SHORTEST_RUN = 2 * STEPS  # points. A briefer likeness is a crossing, and a briefer remnant is a stub
MOSTLY = 0.7  # the share of a filled shape that takes all of it, so that no rind is left


def outside(ink: Ink, area: BaseGeometry) -> Ink:
    if area.is_empty:
        return ink
    return cutting.replaced(
        ink, {index: cutting.outside(ink[index], area, with_width=False) for index in shapes.near(ink, area)}
    )


def without_doubles(ink: Ink, places: Ink, reach: float, spared: Ink = ()) -> Ink:
    """`ink`, less what runs within `reach` along a stroke of `places` or lies in a filled shape of theirs.

    What is nearer to a mark of `spared` stays, so that erasing one of two close lines does not take the other.
    """
    if not places or not (candidates := _around(ink, places, reach)):
        return ink
    places, spared = (_around(marks, candidates, reach) for marks in (places, spared))
    strokes, solids = _strokes(candidates), _solids(candidates)
    changes = _stroke_remnants(strokes, places, reach, spared) | _solid_remnants(solids, places, reach, spared)
    return tuple(part for mark in ink for part in changes.get(mark, (mark,)))


def _stroke_remnants(strokes: list[Stroke], places: Ink, reach: float, spared: Ink) -> dict[Mark, Sequence[Mark]]:
    if not strokes:
        return {}
    lines = _evenly(strokes, reach)
    gap = _gap_along(lines, _strokes(places), reach)
    gap[shapely.contains_xy(_area(_solids(places), reach / STEPS), *lines.points[:, :2].T)] = reach / STEPS
    if spared_strokes := _strokes(spared):
        gap[_gap_along(lines, spared_strokes, reach) < gap] = np.inf
    goes = np.isfinite(gap)
    goes = np.where((lines.counts < 2 * SHORTEST_RUN)[lines.owner], (lines.means(goes) > 0.5)[lines.owner], goes)
    goes = lines.without_brief_runs(lines.without_brief_runs(goes, True, SHORTEST_RUN), False, SHORTEST_RUN)
    remnants: dict[Mark, Sequence[Mark]] = {}
    for stroke, mask in zip(strokes, Polylines(goes, lines.counts).split(), strict=True):
        if mask.all():
            remnants[stroke] = ()
        elif mask.any():
            line = cutting.probe(stroke)
            # The remnant reaches up to the first point that goes, so that it still meets the artist's line.
            keep = np.interp(np.linspace(0, 1, len(line.points)), np.linspace(0, 1, len(mask)), mask) < 1
            remnants[stroke] = cutting.kept_parts(stroke, line, keep)
    return remnants


def _gap_along(lines: Polylines, others: list[Stroke], reach: float) -> Array:
    """For each point, its distance to a stroke that it runs beside within `reach`, or else infinity."""
    if not others:
        return np.full(len(lines.points), np.inf)
    from scipy.spatial import KDTree  # the command, which has no hand edits, starts sooner without it

    theirs = _evenly(others, reach)
    _, nearest = KDTree(theirs.points[:, :2]).query(lines.points[:, :2], 2 * STEPS, distance_upper_bound=reach)
    is_found = nearest < len(theirs.points)
    nearest = np.where(is_found, nearest, 0)
    heading = theirs.tangents()[nearest].conj()
    offset = lines.positions[:, None] - theirs.positions[nearest]
    is_beside = np.abs((offset * heading).real) <= 0.75 * reach / STEPS  # and not beyond an end
    is_parallel = np.abs((lines.tangents()[:, None] * heading).imag) < ACROSS
    is_dot = (lines.lengths < reach)[lines.owner, None]  # which has no direction to speak of
    gap: Array = np.where(is_found & (is_beside & is_parallel | is_dot), np.abs(offset), np.inf).min(1)
    return gap


def _solid_remnants(solids: list[Solid], places: Ink, reach: float, spared: Ink) -> dict[Mark, Sequence[Mark]]:
    remnants: dict[Mark, Sequence[Mark]] = {}
    for solid in solids:
        near, shape = _around(places, (solid,), reach), shapes.area_of(solid)
        stays = _area(_solids(_around(spared, (solid,), reach)), 0)
        filled = _area(_solids(near), reach / 2) - stays
        if (shape & (_area(near, reach / 2) - stays)).area >= MOSTLY * shape.area:
            remnants[solid] = ()
        elif (shape & filled).area > reach**2:
            remnants[solid] = cutting.outside(solid, filled)
    return remnants


def _around(ink: Sequence[Mark], others: Sequence[Mark], reach: float) -> Ink:
    """The marks whose bounds come within `reach` of the bounds of any of `others`."""
    tree = shapely.STRtree(shapely.box(*(bounds_of(tuple(others)) + reach * np.array([-1, -1, 1, 1])).T))
    return tuple(ink[index] for index in np.unique(tree.query(shapely.box(*bounds_of(tuple(ink)).T))[0]))


def _area(marks: Sequence[Mark], margin: float) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(), *shapely.buffer(shapes.shapes_of(marks), margin)])


def _evenly(strokes: list[Stroke], reach: float) -> Polylines:
    return centre_lines(strokes, 0.2).resampled(reach / STEPS)


def _strokes(ink: Ink) -> list[Stroke]:
    return [mark for mark in ink if isinstance(mark, Stroke)]


def _solids(ink: Ink) -> list[Solid]:
    return [mark for mark in ink if isinstance(mark, Solid)]

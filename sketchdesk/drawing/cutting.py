"""Takes parts out of marks. What is left keeps its exact curves, and its share of the pen's samples."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, ragged_range
from sketchdesk.drawing.edges import subdivided
from sketchdesk.drawing.ink import Ink, Mark, Solid, Stroke
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import AREA_TOLERANCE, area_of, near, points_of, shapes_of

STEP = 0.5  # pixels between the places where a stroke can be cut
SHORTEST = 3  # steps; a shorter remnant is a crumb


def probe(stroke: Stroke, step: float = STEP) -> Polylines:
    """Evenly spaced points with the columns x, y, width and time, which counts the curves passed."""
    times = np.arange(len(stroke.controls)) / 3
    line = curves.flatten(Polylines.of([np.column_stack([stroke.controls, times])]), 0.03)
    return line.resampled(max(step, line.lengths[0] / 50_000))


def kept_parts(stroke: Stroke, probed: Polylines, keep: Array) -> list[Stroke]:
    """`keep` has a value for each point of `probed`."""
    if keep.all():
        return [stroke]
    runs = Polylines(
        np.column_stack([probed.points[:, 3], probed.arc / max(probed.lengths[0], 1e-9)]), probed.counts
    ).runs(keep)
    return [
        Stroke(
            between(stroke.controls, run[0, 0], run[-1, 0]),
            stroke.colour,
            _samples_between(stroke.samples, run[0, 1], run[-1, 1]),
        )
        for run in runs.split()
        if len(run) >= SHORTEST
    ]


def outside(mark: Mark, area: BaseGeometry, with_width: bool = True) -> list[Mark]:
    """What is left of a mark outside `area`. `with_width` cuts further back, so that no round end reaches into it."""
    if isinstance(mark, Solid):
        return solids_of(area_of(mark) - area, mark.colour, mark) if area.intersects(area_of(mark)) else [mark]
    probed = probe(mark)
    reached = area.buffer(probed.points[:, 2].mean() / 2) if with_width else area
    return [*kept_parts(mark, probed, ~shapely.intersects_xy(reached, probed.points[:, 0], probed.points[:, 1]))]


def inside(mark: Mark, area: BaseGeometry) -> list[Mark]:
    if isinstance(mark, Solid):
        return [mark] if area.covers(area_of(mark)) else solids_of(area_of(mark) & area, mark.colour, mark)
    probed = probe(mark)
    return [*kept_parts(mark, probed, shapely.dwithin(points_of(probed.points), area, STEP))]


def clipped(mark: Mark, area: BaseGeometry) -> list[Mark]:
    """Cut off flush with the edge of `area`. Where a stroke meets that edge, it becomes a filled shape."""
    if isinstance(mark, Solid):
        return inside(mark, area)
    probed = probe(mark)
    points, radii = points_of(probed.points), probed.points[:, 2] / 2
    is_on_edge = shapely.distance(points, area.boundary) <= radii
    kept = kept_parts(mark, probed, shapely.intersects(points, area) & ~is_on_edge)
    steps = np.stack([probed.points[probed.neighbours(way), :2] for way in (-SHORTEST, SHORTEST)], 1)[is_on_edge]
    ink = shapely.union_all(shapely.buffer(shapely.linestrings(steps), radii[is_on_edge]))
    return [*kept, *solids_of(ink & area, mark.colour)]


def without_span(ink: Ink, index: int, at: BaseGeometry, bounds: Array) -> list[Mark]:
    """What is left of a stroke when it is erased from `at` to the next crossing either way."""
    stroke = ink[index]
    if isinstance(stroke, Solid):
        return []
    probed = probe(stroke)
    points = points_of(probed.points)
    others = [ink[other] for other in near(ink, shapes_of([stroke])[0], 1, bounds) if other != index]
    gap = (
        shapely.distance(points, shapely.GeometryCollection(list(shapes_of(others))))
        if others
        else np.full(len(points), np.inf)
    )
    # A line that ends on this one counts as a crossing too, and so does this one crossing itself.
    is_crossing = (
        (gap <= gap[probed.neighbours(-1)]) & (gap <= gap[probed.neighbours(1)]) & (gap < 1 + probed.points[:, 2])
    )
    first, second = shapely.STRtree(points).query(points, "dwithin", STEP)
    is_crossing[first[np.abs(first - second) > 12]] = True
    here, crossings = np.argmin(shapely.distance(points, at)), np.flatnonzero(is_crossing)
    place = np.arange(len(points))
    keep = (place <= crossings[crossings < here].max(initial=-1)) | (
        place >= crossings[crossings > here].min(initial=len(place))
    )
    return [*kept_parts(stroke, probed, keep & (place != here))]


def replaced(ink: Ink, changes: dict[int, list[Mark]]) -> Ink:
    marks = list(ink)
    for index in sorted(changes, reverse=True):
        marks[index : index + 1] = changes[index]
    return tuple(marks)


def between(controls: Array, start: float, end: float) -> Array:
    """The part of a chain between two times, which count the curves passed."""
    first = min(int(start), len(controls) // 3 - 1)
    last = int(np.clip(np.ceil(end - 1e-9), first + 1, len(controls) // 3))
    part = controls[3 * first : 3 * last + 1].astype(float)
    share = end - (last - 1)
    part[-4:] = _head(part[-4:], share)
    part[:4] = _head(part[3::-1], 1 - (start - first) / (max(share, 1e-9) if last == first + 1 else 1))[::-1]
    return part


def _head(cubic: Array, t: float) -> Array:
    """The part of a cubic from 0 to `t`, by de Casteljau."""
    head = []
    while len(cubic):
        head.append(cubic[0])
        cubic = cubic[:-1] + t * np.diff(cubic, axis=0)
    return np.array(head)


def _samples_between(samples: Array | None, start: float, end: float) -> Array | None:
    if samples is None:
        return None
    path = Polylines.of([samples])
    low, high = start * path.lengths[0], end * path.lengths[0]
    first, last = path.at(np.zeros(2, int), np.array([low, high]))
    return np.vstack([first, samples[(path.arc > low) & (path.arc < high)], last])


def solids_of(area: BaseGeometry, colour: str, source: Solid | None = None) -> list[Mark]:
    """Where `area` was cut from `source`, the curves that were not touched stay exactly as they are."""
    parts = [part for part in shapely.get_parts(area) if isinstance(part, shapely.Polygon) and part.area > 1]
    if not parts:
        return []
    edges, part = shapely.get_rings(shapely.orient_polygons(np.array(parts, object)), return_index=True)
    rings = Polylines(shapely.get_coordinates(edges), shapely.get_num_coordinates(edges))
    starts, ends, kept = _intact_curves(rings, source)

    is_covered = (
        np.cumsum(np.bincount(starts, minlength=len(rings.points)) - np.bincount(ends, minlength=len(rings.points))) > 0
    )
    is_covered[rings.last] = True
    opens, closes = np.flatnonzero(np.diff(is_covered, prepend=True)).reshape(-1, 2).T
    span, place = ragged_range(closes - opens + 1)
    new = Polylines(rings.points[opens[span] + place], closes - opens + 1)
    new, _ = subdivided(
        new, np.ceil(np.abs(new.positions[new.neighbours(1)] - new.positions) / 2).clip(1).astype(np.intp)
    )
    fitted, span = curves.segments(curves.fit(new, 0.15, new.turns() > 0.7))

    position = np.append(starts, opens[span])
    order = np.argsort(position, kind="stable")
    pieces = np.split(np.concatenate([kept, fitted])[order], np.searchsorted(position[order], rings.first[1:]))
    chains = [np.vstack([each[0, :1], each[:, 1:].reshape(-1, 2)]) for each in pieces]
    return [Solid(tuple(chains[ring] for ring in np.flatnonzero(part == index)), colour) for index in range(len(parts))]


def _intact_curves(rings: Polylines, source: Solid | None) -> tuple[Array, Array, Array]:
    """The points of `rings` at which whole curves of `source` start and end, and those curves."""
    if not source:
        return np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((0, 4, 2))
    cubics, _ = curves.segments(Polylines.of(source.rings))
    each = curves.flatten(Polylines(cubics.reshape(-1, 2), np.full(len(cubics), 4)), AREA_TOLERANCE)
    order = np.argsort(heads := each.positions[each.first])
    curve = order[np.searchsorted(heads[order], rings.positions).clip(max=len(order) - 1)]
    starts = np.flatnonzero(
        (heads[curve] == rings.positions) & (np.arange(len(curve)) + each.counts[curve] - 1 <= rings.last[rings.owner])
    )
    curve = curve[starts]
    match, place = ragged_range(each.counts[curve])
    differs = rings.positions[starts[match] + place] != each.positions[each.first[curve][match] + place]
    is_whole = np.bincount(match, differs, len(curve)) == 0
    return starts[is_whole], (starts + each.counts[curve] - 1)[is_whole], cubics[curve[is_whole]]

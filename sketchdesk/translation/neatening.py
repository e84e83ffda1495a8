"""Sets the parts of a tidied drawing in order with each other. Lengths are shares of the drawing's size."""

from itertools import combinations

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import line_strings
from sketchdesk.translation.normal import boxes, gaps

SLANT, STRAIGHT = 0.17, 0.1  # a straight of this length, at a lower slope than this, was meant to be level or upright
ALIKE, ABREAST = 1.5, 0.07  # loops within this ratio of size, and this near in height, are a pair
TOUCH, BESIDE = 0.008, 0.025  # a shorter stub only touches, and lines nearer than the second are doubled
PEEPING = 0.45  # a loop with less of itself inside a larger one lies behind it
OVERSHOOT = 0.07  # a line that runs on no further past another was meant to end there. More would crop whiskers


def levelled(lines: Polylines) -> Polylines:
    points, is_loop = lines.points.copy(), _are_loops(lines)
    moves = np.abs(points[lines.neighbours(1)] - points)
    for axis in (0, 1):
        is_flat = (moves[:, 1 - axis] > STRAIGHT) & (moves[:, axis] < SLANT * moves[:, 1 - axis])
        if not is_flat.any():
            continue
        group, names = np.append(0, np.cumsum(~is_flat[:-1])), np.arange(len(points))
        names[group[lines.last[is_loop]]] = group[lines.first[is_loop]]
        group = names[group]
        shift = np.bincount(group, points[:, axis])[group] / np.bincount(group)[group] - points[:, axis]
        # The curves between straights follow, so that no kink opens.
        is_held = np.isin(group, group[is_flat])
        for own in np.split(np.arange(len(points)), lines.first[1:]):
            if len(held := own[is_held[own]]):
                points[own, axis] += np.interp(lines.arc[own], lines.arc[held], shift[held])
    points[lines.last[is_loop]] = points[lines.first[is_loop]]
    return Polylines(points, lines.counts)


def matched(lines: Polylines) -> Polylines:
    """Two loops side by side, such as eyes, wheels or windows, become mirror images."""
    strokes, box = lines.split(), boxes(lines)
    middle, extent = box.mean(1), np.ptp(box, axis=1) + 1e-3
    single = set(np.flatnonzero(_are_loops(lines)).tolist())
    pairs = sorted(combinations(single, 2), key=lambda pair: abs(middle[pair[0], 1] - middle[pair[1], 1]))
    for one, other in pairs:
        across, down = np.abs(middle[one] - middle[other])
        is_alike = (np.abs(np.log(extent[one] / extent[other])) < np.log(ALIKE)).all()
        is_apart = across > (extent[one, 0] + extent[other, 0]) / 2
        if {one, other} <= single and is_alike and is_apart and down < min(ABREAST, 0.3 * across):
            single -= {one, other}
            shape = (strokes[one] - middle[one]) * np.sqrt(extent[other] / extent[one])
            height = (middle[one, 1] + middle[other, 1]) / 2
            strokes[one] = shape + np.array([middle[one, 0], height])
            strokes[other] = shape * (-1, 1) + np.array([middle[other, 0], height])
    return Polylines.of(strokes)


def layered(lines: Polylines) -> Polylines:
    """An ear, a petal or a wheel that runs into a larger shape is hidden by it."""
    strings, strokes = line_strings(lines), lines.split()
    loops = np.flatnonzero(_are_loops(lines))
    shapes = {index: shapely.make_valid(shapely.Polygon(strokes[index])) for index in loops.tolist()}
    for index, own in shapes.items():
        larger = [shape for shape in shapes.values() if shape.area > own.area]
        fronts = [shape for shape in larger if 0 < shape.intersection(own).area < PEEPING * own.area]
        if fronts:
            seen = shapely.line_merge(strings[index].difference(shapely.union_all(fronts)))
            if seen.geom_type == "LineString" and not seen.is_empty:
                strokes[index] = shapely.get_coordinates(seen)
    return Polylines.of(strokes)


def trimmed(lines: Polylines) -> Polylines:
    strings = line_strings(lines)
    runs = np.column_stack([np.arange(len(lines)), np.zeros(len(lines)), np.ones(len(lines))])
    for index in np.flatnonzero(~_are_loops(lines) & (lines.lengths > OVERSHOOT)):
        crossings = shapely.get_coordinates(shapely.intersection(strings[index], np.delete(strings, index)))
        shares = shapely.line_locate_point(strings[index], shapely.points(crossings), normalized=True)
        most = min(OVERSHOOT / lines.lengths[index], 0.22)
        # An end that touches a line is where it should be, whatever it crosses on its way.
        start, end = shares.min(initial=1), shares.max(initial=0)
        runs[index, 1:] = start if start < most else 0, end if end > 1 - most else 1
    return lines.cut(runs)


def flaws(lines: Polylines) -> float:
    """About 1 for each knot, stub, stretch of doubled line, or arch that is adrift."""
    strings = line_strings(lines)
    pieces = shapely.length(shapely.get_parts(shapely.union_all(strings)))
    stubs = np.count_nonzero((pieces > TOUCH) & (pieces < OVERSHOOT)) - np.count_nonzero(lines.lengths < OVERSHOOT)
    even = lines.resampled(BESIDE / 2)
    is_far_along = (even.owner[:, None] != even.owner) | (np.abs(even.arc[:, None] - even.arc) > 3 * BESIDE)
    is_end = (even.arc < BESIDE) | (even.lengths[even.owner] - even.arc < BESIDE)
    is_beside = (gaps(even.points, even.points) < BESIDE) & is_far_along & ~is_end & ~is_end[:, None]
    tips: Array = np.asarray(shapely.points(lines.points[[lines.first, lines.last]]))
    misses: Array = np.asarray(shapely.distance(tips[..., None], strings))
    misses = misses.min(2, where=~np.eye(len(lines), dtype=bool), initial=np.inf)
    adrift = np.count_nonzero((misses > BESIDE) & (misses < 2 * OVERSHOOT) & are_arches(lines))
    return float(0.5 * max(int(stubs), 0) + np.count_nonzero(is_beside.any(1)) / 10 + 0.7 * adrift)


def are_arches(lines: Polylines) -> Array:
    """Such as ears, wings and handles, which stand on something."""
    chords = np.abs(lines.positions[lines.first] - lines.positions[lines.last])
    return np.asarray((lines.lengths > 0.2) & (chords < 0.6 * lines.lengths) & (chords > 0))


def _are_loops(lines: Polylines) -> Array:
    return np.asarray((lines.positions[lines.first] == lines.positions[lines.last]) & (lines.counts > 3))

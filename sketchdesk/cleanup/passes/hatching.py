"""Tells hatching from overdrawing: its passes step steadily sideways, where those of one line wander about it."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchdesk.cleanup.passes.bundle import Bundle, lines_of
from sketchdesk.drawing.arrays import Array, as_columns, unit
from sketchdesk.drawing.shapes import line_strings

FEWEST = 5  # passes; fewer would take in toes, whiskers, and a line that was tried three times
PARALLEL = np.cos(np.radians(20))
SPACING = 1.1, 0.35  # at least this many pen widths, and at most this share of a pass's length
UNEVEN = 2.5  # the most by which one step may exceed the next


def find_hatching(passes: Sequence[Bundle]) -> Array:
    """Whether each pass belongs to a patch of hatching. They must be in the order of drawing."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    count = len(passes)
    if count < FEWEST:
        return np.zeros(count, bool)
    lines, own = lines_of(passes), np.arange(count)
    pen, length = np.array([(each.pen, each.length) for each in passes]).T
    middle = lines.positions[(lines.first + lines.last) // 2]
    chord = lines.positions[lines.last] - lines.positions[lines.first]
    heading = unit(chord)

    # The pass drawn next among the neighbours, so that nothing drawn elsewhere breaks a series.
    distance, near = KDTree(as_columns(middle)).query(as_columns(middle), range(1, min(16, count) + 1))
    is_later = (near > own[:, None]) & (distance < 0.6 * length[:, None])
    following = np.where(is_later, near, count).min(1)
    following = np.where(following < count, following, own)
    normal = 1j * heading
    step = normal * ((middle[following] - middle) * normal.conj()).real
    size = np.abs(step)
    steps = (size > SPACING[0] * pen) & (size < SPACING[1] * length) & (np.abs(chord) > 0.85 * length)
    steps &= np.abs((heading * heading[following].conj()).real) > PARALLEL
    steps &= (length < 2 * length[following]) & (length[following] < 2 * length)
    # Passes chained along a bend step sideways too, but they touch. A zigzag's touch only at their tips.
    bodies = line_strings(lines.cut(np.column_stack([own, np.full((count, 2), [0.3, 0.7])])))
    steps[steps] = shapely.distance(bodies[steps], line_strings(lines)[following[steps]]) > 0.4 * size[steps]
    steps &= np.abs(middle[following] - middle) < 3 * size + 0.1 * length
    steady = steps & steps[following] & ((step * step[following].conj()).real > 0)
    steady &= (size < UNEVEN * size[following]) & (size[following] < UNEVEN * size)
    linked = np.concatenate([own[steady], following[steady]])
    links = coo_array((np.ones(len(linked)), (linked, following[linked])), (count, count))
    patch = connected_components(links, directed=False)[1]
    is_hatching: Array = np.bincount(patch)[patch] >= FEWEST
    return is_hatching

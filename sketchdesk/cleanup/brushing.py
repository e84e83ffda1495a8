"""How a stroke lies under a correction brush."""

from dataclasses import dataclass

import numpy as np
import shapely

from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.polylines import Polylines

ACROSS = 0.64  # sine of the angle from which a line crosses a brush's path rather than follows it


@dataclass(frozen=True, eq=False)
class Brushed:
    """The arrays have a value for each point of `line`."""

    line: Polylines  # the stroke, probed
    distance: Array  # from the brush's path
    foot: Array  # the nearest place on that path, as a shapely point
    under: Array
    followed: Array  # under the brush, in a run that goes the brush's way


def is_dab(correction: Correction) -> bool:
    return shapes.path_of(correction.points).length < correction.radius


def brushed(stroke: Stroke, correction: Correction) -> Brushed:
    path, radius, line = shapes.path_of(correction.points), correction.radius, cutting.probe(stroke)
    points = shapes.points_of(line.points)
    distance = shapely.distance(points, path)
    under = distance <= np.maximum(radius, line.points[:, 2] / 2)
    foot = np.full(len(points), shapely.Point(correction.points[0]))
    if is_dab(correction) or not isinstance(path, shapely.LineString):
        return Brushed(line, distance, foot, under, under)
    along, across = np.zeros((2, len(points)))
    along[under] = shapely.line_locate_point(path, points[under])
    foot[under] = shapely.line_interpolate_point(path, along[under])
    ahead, behind = (
        shapely.get_coordinates(shapely.line_interpolate_point(path, (along[under] + step).clip(0)))
        for step in (radius, -radius)
    )
    across[under] = np.abs(np.sin(np.angle(as_complex(ahead - behind) * line.tangents(4)[under].conj())))
    followed = np.zeros(len(points), bool)
    for run in runs_of(under):
        # A line that only meets the brush's round end goes no distance along its path.
        if across[run].mean() < ACROSS and np.ptp(along[run]) > min(radius, line.lengths[0]) / 2:
            aligned = run[across[run] < ACROSS]
            # Where it turns a corner and leaves the brush, the other leg stays.
            first, last = (
                end if end in (0, len(points) - 1) else aligned[side] for side, end in ((0, run[0]), (-1, run[-1]))
            )
            followed[first : last + 1] = True
    return Brushed(line, distance, foot, under, followed)


def runs_of(mask: Array) -> list[Array]:
    """The indices of each unbroken run of true values."""
    index = np.flatnonzero(mask)
    return np.split(index, np.flatnonzero(np.diff(index) > 1) + 1) if len(index) else []

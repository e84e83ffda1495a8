"""The Remove brush. It takes what it was aimed at, and spares what it only crosses or grazes."""

import numpy as np
import shapely

from sketchdesk.cleanup.brushing import Brushed, brushed, is_dab, runs_of
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Ink, Mark, Solid, Stroke

# In radii of the brush.
TIE = 0.15  # lines whose distances from the path differ by less both go; more forgives the hand, and takes neighbours
RIM = 0.8  # ink that keeps further from the path is only grazed
CORE = 0.5  # beside a line that goes, a small mark goes too only if it lies this near the path
STRETCH = 5  # a line that is the nearest for this far goes there, even if it is not elsewhere

COVERED = 0.6  # share of a filled shape under the brush, from which it goes whole


def remove(ink: Ink, correction: Correction) -> Ink:
    path, radius = shapes.path_of(correction.points), correction.radius
    area = path.buffer(radius)
    touched = {index: ink[index] for index in shapes.near(ink, area)}
    strokes = {index: brushed(mark, correction) for index, mark in touched.items() if isinstance(mark, Stroke)}
    solids = {index: shapes.area_of(mark) for index, mark in touched.items() if isinstance(mark, Solid)}
    covered = {index for index, shape in solids.items() if (shape & area).area >= COVERED * shape.area}
    entered = {index for index, shape in solids.items() if path.intersects(shape)}

    places = [each.line.points[each.followed, :2] for each in strokes.values()]
    places += [shapely.get_coordinates(solids[index].centroid) for index in covered]
    rivals = shapely.STRtree(shapes.points_of(np.vstack([np.zeros((0, 2)), *places])))
    doomed = {index: _aimed_at(each, rivals, radius) for index, each in strokes.items()}
    if is_dab(correction) and entered:
        doomed = {index: mask & strokes[index].under.all() for index, mask in doomed.items()}
    gone = [shapely.MultiPoint(strokes[index].line.points[mask, :2]) for index, mask in doomed.items() if mask.any()]

    def is_bystander(points: Array) -> bool:
        """A small mark off the brush's middle, where the brush has a line to take."""
        is_aside = shapely.distance(shapes.points_of(points), path).mean() > CORE * radius
        return bool(is_aside) and any(line.dwithin(shapely.MultiPoint(points[:, :2]), radius) for line in gone)

    changes: dict[int, list[Mark]] = {}
    for index, mark in touched.items():
        if isinstance(mark, Stroke):
            line, mask = strokes[index].line, doomed[index]
            is_passed_over = strokes[index].followed.any() and not mask.any() and line.lengths[0] > 2 * radius
            if strokes[index].under.all() and not is_passed_over and not is_bystander(line.points):
                changes[index] = []
            elif mask.any():
                parts = cutting.kept_parts(mark, line, ~mask)
                changes[index] = [part for part in parts if cutting.probe(part).lengths[0] > radius]  # no stubs
        elif index in covered:
            changes[index] = [mark] if is_bystander(shapely.get_coordinates(solids[index])) else []
        elif index in entered and (not gone or (path & solids[index]).length > path.length / 2):
            changes[index] = cutting.outside(mark, area)
    return cutting.replaced(ink, changes)


def _aimed_at(stroke: Brushed, rivals: shapely.STRtree, radius: float) -> Array:
    """The points in runs that follow the brush, with nothing nearer its path."""
    followed, line = stroke.followed, stroke.line
    is_nearest, doomed = np.zeros((2, len(followed)), bool)
    if not followed.any():
        return followed
    nearest = rivals.query_nearest(stroke.foot[followed], return_distance=True, all_matches=False)[1]
    own = shapely.distance(stroke.foot[followed], shapely.linestrings(line.points[:, :2]))
    is_nearest[followed] = (own <= nearest + TIE * radius) & (own - line.points[followed, 2] / 2 < RIM * radius)
    for run in runs_of(followed):
        doomed[run] = is_nearest[run].mean() > 0.5
    for run in runs_of(is_nearest):
        doomed[run] |= np.ptp(line.arc[run]) > STRETCH * radius
    return np.asarray(doomed)

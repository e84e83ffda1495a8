"""Moving, adding and removing the control points of a stroke. Every third is a knot, and the rest are its handles."""

from dataclasses import replace

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.cutting import between, probe
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.pen import laid_along
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.repair.joints import Move
from sketchdesk.drawing.sampled import carried, is_closed

SMOOTH = 0.1  # radians; a knot whose handles are nearer than this to one line is kept so
STEPS = 16  # in each curve, when lines are compared


def with_point_moved(stroke: Stroke, index: int, to: complex, breaks: bool = False) -> tuple[Stroke, Move]:
    """A knot takes its handles along. A handle turns its partner too, unless they make a corner or it `breaks` free."""
    places, last, closed = as_complex(stroke.controls), len(stroke.controls) - 1, is_closed(stroke.controls)
    if index % 3 == 0:
        knots = {0, last} if closed and index in (0, last) else {index}
        places[[knot + side for knot in knots for side in (-1, 0, 1) if 0 <= knot + side <= last]] += to - places[index]
    else:
        knot = index - 1 if index % 3 == 1 else index + 1
        partner = (2 * knot - index) % last
        arm = places[partner] - places[knot]
        is_smooth = abs(np.angle(-arm * (places[index] - places[knot]).conjugate())) < SMOOTH
        if (closed or 0 < knot < last) and is_smooth and not breaks and to != places[knot]:
            places[partner] = places[knot] - unit(to - places[knot]) * abs(arm)
        places[index] = to
    controls = np.column_stack([as_columns(places), stroke.controls[:, 2]])
    move = Move(stroke, _points(stroke.controls), _points(controls))
    samples = None if stroke.samples is None else carried(stroke.samples, move.before, move.after)
    return Stroke(controls, stroke.colour, samples), move


def with_knot(stroke: Stroke, near: complex) -> tuple[Stroke, int]:
    """The same shape with a knot at the place nearest to `near`, and that knot's index."""
    line = probe(stroke)
    time, count = line.points[np.argmin(np.abs(line.positions - near)), 3], len(stroke.controls) // 3
    if abs(time - round(time)) < 1e-3:
        return stroke, 3 * round(time)
    head = between(stroke.controls, 0, time)
    return replace(stroke, controls=np.vstack([head, between(stroke.controls, time, count)[1:]])), len(head) - 1


def without_knot(stroke: Stroke, index: int) -> tuple[Stroke, Move] | None:
    """One curve takes the place of the two that met there, or an end takes its curve away. None if too few remain."""
    controls, last = stroke.controls, len(stroke.controls) - 1
    if last <= (6 if is_closed(controls) else 3):
        return None
    if index in (0, last) and is_closed(controls):
        controls, index = np.vstack([controls[-4:-1], controls[:-3]]), 3
    if index in (0, last):
        new = controls[3:] if index == 0 else controls[:-3]
        before = after = _points(new)
    else:
        pair = Polylines.of([_points(controls[index - 3 : index + 4])])
        one = curves.fit(pair, np.inf).points
        for end, handle, kept in ((0, 1, index - 2), (3, 2, index + 2)):  # its neighbours stay smooth
            along = unit(as_complex(controls[kept] - one[end]))
            one[handle, :2] = one[end, :2] + as_columns(along * abs(as_complex(one[handle] - one[end])))
        one[:, 2] = one[:, 2].clip(pair.points[:, 2].min(), None)
        new, before = np.vstack([controls[: index - 3], one, controls[index + 4 :]]), pair.points
        after = (merged := Polylines.of([_points(one)])).at(
            np.zeros(len(before), int), pair.arc * merged.lengths[0] / max(pair.lengths[0], 1e-9)
        )
    samples = None if stroke.samples is None else laid_along(stroke.samples, _points(new))
    return Stroke(new, stroke.colour, samples), Move(stroke, before, after)


def _points(controls: Array) -> Array:
    pieces, chain = curves.segments(Polylines.of([controls]))
    return curves.stepped(pieces, chain, np.full(len(pieces), STEPS)).points

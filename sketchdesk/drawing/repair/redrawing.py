"""Draw along part of a line, and that part is replaced. The line keeps its weight, and has no step at either join."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from sketchdesk.drawing import curves, shapes
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.cutting import between, kept_parts, probe
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark, Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.pen import laid_along
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.repair.joints import Move, followers
from sketchdesk.drawing.reshaping import bridged, reversed_stroke
from sketchdesk.drawing.sampled import CORNER, TOLERANCE, is_closed, spliced

ALONG = np.cos(np.radians(55))  # a hand that meets a line more steeply is crossing it
ONTO_ANOTHER = np.cos(np.radians(30))  # stricter, since landing on a second line makes one of the two
BLEND = 3  # reaches over which the hand takes over from the line. Less follows the hand sooner, and bends harder
TAPER = 10  # line widths at its end that keep their own widths, however long the line becomes
MOST_TAIL = 0.6  # of the hand's path. A line that goes on for more beyond it is rejoined, and not cut short


@dataclass(frozen=True)
class _Anchor:
    """Where one end of the hand's path lies on a line, which is turned to run the way that the hand went."""

    mark: Stroke
    line: Stroke
    arc: float
    length: float
    agreement: float  # the cosine between their directions
    cost: float


def redrawn(layer: Layer, hand: Stroke, reach: float, keep_joined: bool = True) -> dict[Mark, list[Mark]]:
    """Nothing, unless the hand began or ended along a line, within `reach` of it."""
    path = probe(hand, reach / 12)
    if path.lengths[0] < reach:
        return {}
    start, end = _choose(layer, path, reach)
    if not start:
        path = Polylines.of([path.points[::-1]])
        start, end = _choose(layer, path, reach)
    if not start:
        return {}
    olds, line, branches = {start.mark: start.line}, start.line, list[Stroke]()
    if end and end.mark is not start.mark:
        first, *branches = _parted(start.line, start.arc, end.line, hand, reach)
        second, *more = _parted(reversed_stroke(end.line), end.length - end.arc, start.line, hand, reach)
        olds, line = {start.mark: first, end.mark: second}, bridged(first, reversed_stroke(second))
        branches += more
    elif end and end.arc < start.arc and not is_closed(line.controls):
        line = bridged(line, None)
    new = _with_path(line, path, reach)
    if start.line is not start.mark:
        new = reversed_stroke(new)
    moves = [_move(old, part, new, reach) for old, part in olds.items()]
    if branches:
        layer = replace(layer, marks=(*layer.marks, *branches))
    following = followers(layer, moves) if keep_joined else {}
    made = [new, *(following.pop(branch, branch) for branch in branches)]
    changes: dict[Mark, list[Mark]] = {old: [mark] for old, mark in following.items()}
    changes |= {old: made if old is start.mark else [] for old in olds}
    return changes


def _parted(line: Stroke, arc: float, other: Stroke, hand: Stroke, reach: float) -> list[Stroke]:
    """The line, in two if beyond `arc` it passes the `other` and goes off where the hand has not been.

    The cleaner often carries a line through a fork into another thing, such as from a cheek into a lock of hair.
    """
    old = probe(line, reach / 12)
    to_other, to_hand = shapely.distance(shapes.shapes_of([other, hand])[:, None], shapes.points_of(old.points))
    fork = int(np.where(old.arc > arc, to_other, np.inf).argmin())
    if not fork or np.minimum(to_other, to_hand)[fork:].max() < reach:
        return [line]
    parts = [
        part for keep in (old.arc <= old.arc[fork], old.arc >= old.arc[fork]) for part in kept_parts(line, old, keep)
    ]
    return parts if len(parts) == 2 else [line]


def _choose(layer: Layer, path: Polylines, reach: float) -> tuple[_Anchor | None, _Anchor | None]:
    """The lines that the hand left and came back to. One line for both is likelier than two."""
    length, lead = path.lengths[0], np.linspace(0, min(1.5 * reach, path.lengths[0] / 2), 5)
    first, last = (as_complex(path.at(np.zeros(5, int), arcs)) for arcs in (lead, length - lead))
    starts = _anchors(layer, first, first[-1] - first[0], reach)
    ends = _anchors(layer, last, last[0] - last[-1], reach)

    def cost(pair: tuple[_Anchor, _Anchor | None]) -> float:
        start, end = pair
        if not end:
            return start.cost + 2 * reach
        if start.mark is end.mark:
            is_onward = end.arc > start.arc or is_closed(start.mark.controls)
            if is_onward or start.length - start.arc + end.arc < 1.5 * length:
                return start.cost + end.cost
        elif end.agreement > ONTO_ANOTHER and not (is_closed(start.mark.controls) or is_closed(end.mark.controls)):
            lost = start.length - start.arc, end.arc
            if max(lost) < length + reach:
                return start.cost + end.cost + reach / 2
        return np.inf

    return min(((start, end) for start in starts for end in (None, *ends)), key=cost, default=(None, None))


def _anchors(layer: Layer, lead: Array, heading: complex, reach: float) -> list[_Anchor]:
    """`lead` has some places along the hand's path, from one end of it inwards."""
    tip, heading = lead[0], heading / max(abs(heading), 1e-9)
    found = []
    for index in shapes.near(layer.marks, shapely.Point(tip.real, tip.imag), reach, layer.bounds)[:8]:
        if isinstance(mark := layer.marks[index], Stroke):
            line = centre_lines([mark]).resampled(reach / 12)
            gaps = np.abs(line.positions - lead[:, None])
            along = (line.tangents(4) * heading.conjugate()).real
            # A line that doubles back has two sides near the hand.
            place = np.argmin(gaps[0] + reach * (np.abs(along) < ALONG))
            length, is_forward = float(line.lengths[0]), along[place] > 0
            if abs(along[place]) > ALONG and abs(line.positions[place] - tip) < reach + line.points[place, 2]:
                turned, arc = (
                    (mark, line.arc[place]) if is_forward else (reversed_stroke(mark), length - line.arc[place])
                )
                cost = gaps[0, place] + gaps.min(1).mean() / 2 + 2 * reach * (1 - abs(along[place]))
                found.append(_Anchor(mark, turned, float(arc), length, abs(along[place]), float(cost)))
    return found


def _with_path(line: Stroke, path: Polylines, reach: float) -> Stroke:
    """The line, with the hand's path in place of the part that it went along."""
    old, controls, length = probe(line, reach / 12), line.controls, path.lengths[0]
    tangents = path.tangents(9)
    leaves = _closest(old, path.positions[0], tangents[0], reach, 0)
    if is_closed(controls):  # it is opened where the hand began, so that the path cannot cross its seam
        time = old.points[leaves, 3]
        if 1e-6 < time < len(controls) // 3 - 1e-6:
            controls = np.vstack([between(controls, time, len(controls) // 3), between(controls, 0, time)[1:]])
        old, leaves = probe(Stroke(controls), reach / 12), 0
    returns = _closest(old, path.positions[-1], tangents[-1], reach, min(leaves + 6, len(old.arc) - 1))
    beyond, gap = old.lengths[0] - old.arc[returns], abs(old.positions[returns] - path.positions[-1])
    rejoins = is_closed(controls) or beyond > (reach / 2 if gap < reach else MOST_TAIL * length)

    arc, places = path.arc, path.positions
    places = _blended(places, arc, old, old.arc[leaves], 1, reach)
    if rejoins:
        places = _blended(places, length - arc, old, old.arc[returns], -1, reach)
    middle = Polylines.of([as_columns(places)])
    taken = old.arc[returns if rejoins else -1] - old.arc[leaves]
    widths = np.interp(old.arc[leaves] + middle.arc * taken / middle.lengths[0], old.arc, old.points[:, 2])
    if not rejoins:
        middle, widths, leaves = _with_taper(old, leaves, middle)
    middle = Polylines.of([np.column_stack([middle.points, widths])])
    fitted = curves.fit(middle, TOLERANCE, middle.turns() > CORNER).points
    fitted[:, 2] = fitted[:, 2].clip(widths.min(), None)

    head = between(controls, 0, old.points[leaves, 3])[:-1] if leaves else fitted[:0]
    has_tail = rejoins and returns < len(old.arc) - 1
    tail = between(controls, old.points[returns, 3], old.points[-1, 3])[1:] if has_tail else fitted[:0]
    new = Stroke(spliced(head, fitted, tail), line.colour)
    if line.samples is None:
        return new
    return Stroke(new.controls, new.colour, laid_along(line.samples, centre_lines([new]).points))


def _closest(line: Polylines, place: complex, heading: complex, reach: float, first: int) -> int:
    """The index of the nearest point from `first` on, among those that run the hand's way if any is near."""
    is_contrary = (line.tangents(4) * heading.conjugate()).real < ALONG
    return first + int(np.argmin((np.abs(line.positions - place) + reach * is_contrary)[first:]))


def _blended(places: Array, arc: Array, old: Polylines, anchor: float, way: int, reach: float) -> Array:
    """The hand's path, eased out of the old line. `arc` counts from the end at which they meet."""
    here, before = (complex(*point[:2]) for point in old.at(np.zeros(2, int), anchor - way * np.array([0, reach / 6])))
    if abs(here - before) < 1e-6:  # the line begins here
        before = 2 * here - complex(*old.at(np.zeros(1, int), np.array([anchor + way * reach / 6]))[0, :2])
    start, onward = places[np.argmin(arc)], places[np.argmin(np.abs(arc - reach / 3))]
    span = min(max(BLEND * reach, 4 * abs(here - start)), arc.max() / 2)
    t = np.minimum(arc / span, 1)
    # Hermite's cubics fade out the differences of place and of direction.
    turn = unit(np.array(here - before)) - unit(np.array(onward - start))
    eased: Array = places + (here - start) * (1 - t) ** 2 * (1 + 2 * t) + turn * span * t * (1 - t) ** 2
    return eased


def _with_taper(old: Polylines, leaves: int, middle: Polylines) -> tuple[Polylines, Array, int]:
    """For a new end: the path from before the old taper, widths that move the taper along, and where it starts."""
    taper = min(TAPER * old.points[:, 2].max(), old.lengths[0] / 2)
    first = min(leaves, int(np.searchsorted(old.arc, old.lengths[0] - taper)))
    middle = Polylines.of([np.vstack([old.points[first:leaves, :2], middle.points])])
    length, body = middle.lengths[0], max(old.lengths[0] - taper, old.arc[first])
    arcs = np.interp(middle.arc, [0, max(length - taper, length / 3), length], [old.arc[first], body, old.lengths[0]])
    return middle, np.interp(arcs, old.arc, old.points[:, 2]), first


def _move(old: Stroke, part: Stroke, new: Stroke, reach: float) -> Move:
    """Each point of `part` of the old line goes to the nearest of the new."""
    before = centre_lines([part]).resampled(reach / 6).points
    nearest = shapely.shortest_line(shapes.shapes_of([new])[0], shapes.points_of(before))
    return Move(old, before, shapely.get_coordinates(nearest)[::2])

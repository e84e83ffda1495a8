"""Where a line ends on another, it stays there when either is reshaped. Joints are found by looking, never stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark, Stroke, box_around, overlapping
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.sampled import Sampled, is_closed, rebuilt, sampled

SLACK = 1  # pixels of paper between two lines that still meet
LEAST_SHIFT = 0.2  # pixels; a joint that moves less cannot be seen to open
EASE = 5  # a line bends over this many times the distance that its end goes. Less would hook it
ROUNDS = 3  # a line that follows may carry others in turn


@dataclass(frozen=True)
class Move:
    """How a mark's points have gone."""

    mark: Mark
    before: Array  # x, y and width
    after: Array

    @staticmethod
    def of(chain: Sampled) -> "Move":
        return Move(chain.mark, chain.rest, chain.points)


def with_followers(
    layer: Layer, changed: Mapping[Mark, Mark], moves: Sequence[Move], ends_are_set: bool = True
) -> dict[Mark, Mark]:
    """`changed`, and the lines whose ends lay on what has moved, bent to reach it again.

    Unless their `ends_are_set`, those that have changed follow each other too.
    """
    own_ends = {(mark, end) for mark in changed for end in (0, -1)}
    result, settled = dict(changed), set(own_ends if ends_are_set else ())
    for _ in range(ROUNDS):
        pulls = {key: by for key, by in _pulls(layer, moves, result).items() if key not in settled}
        if not pulls:
            break
        settled.update(pulls, own_ends)
        reaches = {key: _reach(result.get(key[0], key[0]), by) for key, by in pulls.items()}
        steps = {mark: reach / 12 for (mark, _), reach in reaches.items()}
        chains = dict(
            zip(steps, sampled([result.get(mark, mark) for mark in steps], np.array([*steps.values()])), strict=True)
        )
        for (mark, end), by in pulls.items():
            chains[mark] = _with_end_moved(chains[mark], end, by, reaches[mark, end])
        made = rebuilt(list(chains.values()))
        result |= {mark: made.get(chain.mark, chain.mark) for mark, chain in chains.items()}
        moves = [Move(mark, chain.rest, chain.points) for mark, chain in chains.items()]
    return result


def host_of(layer: Layer, stroke: Stroke, end: int) -> Mark | None:
    """The mark on whose side a line ends. `end` is 0 or -1."""
    if is_closed(stroke.controls):
        return None
    x, y, width = stroke.controls[end]
    for index in shapes.near(layer.marks, shapely.Point(x, y), width / 2 + SLACK, layer.bounds):
        other = layer.marks[index]
        if isinstance(other, Stroke) and not is_closed(other.controls):
            tips = other.controls[[0, -1]]
            if (np.abs(as_complex(tips) - complex(x, y)) <= (tips[:, 2] + width) / 2 + SLACK).any():
                continue
        if other is not stroke:
            return other
    return None


def slid(layer: Layer, stroke: Stroke, end: int, wanted: complex) -> complex:
    """Where an end can go: along the side of the mark that it lies on, if there is one."""
    if not (host := host_of(layer, stroke, end)):
        return wanted
    side, was = shapes.shapes_of([host])[0], complex(*stroke.controls[end, :2])
    return _nearest(side, wanted) + was - _nearest(side, was)


def with_ends_held(layer: Layer, chain: Sampled, reach: float) -> Sampled:
    """The chain, with any end that has left the side of another mark brought back to it."""
    for end in (0, -1):
        if isinstance(chain.mark, Stroke) and np.abs(chain.points[end] - chain.rest[end]).max() > LEAST_SHIFT:
            at = complex(*chain.points[end, :2])
            chain = _with_end_moved(chain, end, slid(layer, chain.mark, end, at) - at, reach / 2)
    return chain


def _pulls(layer: Layer, moves: Sequence[Move], now: Mapping[Mark, Mark]) -> dict[tuple[Mark, int], complex]:
    """For each end that lay on a point that has moved, how far it must go from where it is `now`."""
    if not moves:
        return {}
    before = Polylines.of([np.column_stack([move.before, move.after[:, :2] - move.before[:, :2]]) for move in moves])
    shifted = before.points[np.abs(before.points[:, 3:]).max(1) > LEAST_SHIFT]
    if not len(shifted):
        return {}
    margin = shifted[:, 2].max() + SLACK + np.abs(before.positions - before.positions[before.neighbours(1)]).max()
    near = (layer.marks[index] for index in overlapping(layer.bounds, box_around(shifted, margin)))
    lines = [mark for mark in near if isinstance(mark, Stroke)]
    tips = np.array([mark.controls[end] for mark in lines for end in (0, -1)]).reshape(-1, 3)
    hosts, points = shapes.line_strings(before), shapes.points_of(tips)
    farthest = (before.points[:, 2].max() + tips[:, 2].max(initial=0)) / 2 + SLACK
    host, tip = shapely.STRtree(points).query(hosts, "dwithin", farthest)
    met = before.at(host, np.nan_to_num(shapely.line_locate_point(hosts[host], points[tip])))
    gaps, shifts = np.abs(as_complex(met) - as_complex(tips[tip])), as_complex(met[:, 3:])
    pulls = {}
    for index in np.argsort(-gaps).tolist():  # the nearest host has the last word
        mark, end = lines[tip[index] // 2], -int(tip[index] % 2)
        is_joint = gaps[index] <= (met[index, 2] + tips[tip[index], 2]) / 2 + SLACK and not is_closed(mark.controls)
        if is_joint and mark is not moves[host[index]].mark and abs(shifts[index]) > LEAST_SHIFT:
            pulls[mark, end] = complex(shifts[index] + _end(mark, end) - _end(now.get(mark, mark), end))
    return pulls


def _end(line: Mark, end: int) -> complex:
    assert isinstance(line, Stroke)
    return complex(*line.controls[end, :2])


def _reach(line: Mark, by: complex) -> float:
    assert isinstance(line, Stroke)
    return max(EASE * abs(by), 8 * float(line.controls[:, 2].max()), 1)


def _with_end_moved(chain: Sampled, end: int, by: complex, reach: float) -> Sampled:
    """The other end stays where it is."""
    return chain.dragged(chain.line.arc[end], by, min(reach, chain.line.lengths[0]))


def _nearest(shape: BaseGeometry, place: complex) -> complex:
    return complex(*shapely.shortest_line(shape, shapely.Point(place.real, place.imag)).coords[0])

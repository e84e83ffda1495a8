"""Where a line ends on another, it stays there when either is reshaped. Joints are found by looking, never stored."""

from collections.abc import Sequence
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


def with_followers(layer: Layer, chains: Sequence[Sampled], ends_are_set: bool = True) -> list[Sampled]:
    """`chains`, and the lines whose ends lay on them, bent to reach them again.

    Unless their `ends_are_set`, the chains follow each other too.
    """
    lines: dict[Mark, Sampled] = {chain.mark: chain for chain in chains if isinstance(chain.mark, Stroke)}
    rings = [chain for chain in chains if chain.mark not in lines]
    _follow(layer, [Move(chain.mark, chain.rest, chain.points) for chain in chains], lines, ends_are_set)
    return [*rings, *lines.values()]


def followers(layer: Layer, moves: Sequence[Move]) -> dict[Mark, Mark]:
    """What takes the place of the other lines whose ends lay on what has moved."""
    lines: dict[Mark, Sampled] = {}
    _follow(layer, moves, lines, True)
    return rebuilt(list(lines.values()))


def _follow(layer: Layer, moves: Sequence[Move], lines: dict[Mark, Sampled], ends_are_set: bool) -> None:
    """Bends `lines`, and adds to them."""
    own_ends = {(move.mark, end) for move in moves for end in (0, -1)}
    settled = set(own_ends if ends_are_set else ())
    for _ in range(ROUNDS):
        pulls = {key: by for key, by in _pulls(layer, moves).items() if key not in settled}
        settled.update(pulls, own_ends)
        reaches = {
            (line, end): max(EASE * abs(by), 8 * line.controls[:, 2].max(), 1) for (line, end), by in pulls.items()
        }
        steps = {line: reach / 12 for (line, _), reach in reaches.items() if line not in lines}
        lines |= {chain.mark: chain for chain in sampled([*steps], np.array([*steps.values()]))}
        for (line, end), by in pulls.items():
            gone = complex(*(lines[line].points[end, :2] - line.controls[end, :2]))
            lines[line] = _with_end_moved(lines[line], end, by - gone, reaches[line, end])
        moves = [Move(line, lines[line].rest, lines[line].points) for line in {line: None for line, _ in pulls}]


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


def _pulls(layer: Layer, moves: Sequence[Move]) -> dict[tuple[Stroke, int], complex]:
    """For each end that lay on a point that has moved, how far that has gone."""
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
    is_pulled = (gaps <= (met[:, 2] + tips[tip, 2]) / 2 + SLACK) & (np.abs(shifts) > LEAST_SHIFT)
    pulls = {}
    for index in np.flatnonzero(is_pulled)[np.argsort(-gaps[is_pulled])].tolist():  # the nearest host comes last
        line, end = lines[tip[index] // 2], -int(tip[index] % 2)
        if line is not moves[host[index]].mark and not is_closed(line.controls):
            pulls[line, end] = complex(shifts[index])
    return pulls


def _with_end_moved(chain: Sampled, end: int, by: complex, reach: float) -> Sampled:
    """The other end stays where it is."""
    return chain.dragged(chain.line.arc[end], by, min(reach, chain.line.lengths[0]))


def _nearest(shape: BaseGeometry, place: complex) -> complex:
    return complex(*shapely.shortest_line(shape, shapely.Point(place.real, place.imag)).coords[0])

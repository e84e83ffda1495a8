"""Decides which branches are one stroke, by how well they continue each other through a junction."""

from dataclasses import dataclass
from itertools import combinations
from math import cos, radians

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.graph import End, Node, alignment

THROUGH = cos(radians(48))  # the sharpest turn that a stroke takes at a junction


@dataclass(frozen=True)
class Routes:
    lines: Polylines
    loose: Array  # (lines, 2): whether the start and the finish touch nothing

    def select(self, keep: Array) -> Routes:
        return Routes(self.lines.select(keep), self.loose[keep])


def find_routes(nodes: list[Node]) -> Routes:
    onward: dict[End, End] = {}
    landing: dict[End, complex] = {}
    for node in nodes:
        pairs = _continuations(node)
        onward.update(pairs)
        onward.update((second, first) for first, second in pairs)
        landing.update((end, _landing(end, pairs)) for end in node.ends if end not in onward)

    lines, loose = [], []
    walked: set[End] = set()
    for start in [*landing, *onward]:
        if start in walked:
            continue
        points = [landing[start]] if start in landing else []
        end = start
        while True:
            walked.update((end, end.far))
            points += _clear_of_junctions(end)
            if end.far in landing:
                points.append(landing[end.far])
                break
            if end.far.node.is_tip:
                points.append(end.far.node.position)
            if onward[end.far] is start:
                points.append(points[0])
                break
            end = onward[end.far]
        lines.append(points)
        loose.append((len(start.node.ends) == 1, len(end.far.node.ends) == 1))
    positions = np.array([point for line in lines for point in line], complex)
    counts = np.array([len(line) for line in lines], np.intp)
    return Routes(Polylines(as_columns(positions), counts), np.array(loose, bool).reshape(-1, 2))


def _continuations(node: Node) -> list[tuple[End, End]]:
    if len(node.ends) <= 2:
        return [(node.ends[0], node.ends[1])] if len(node.ends) == 2 else []
    headings = {end: end.heading() for end in node.ends}
    candidates = [(-alignment(headings[a], headings[b]), a, b) for a, b in combinations(node.ends, 2)]
    pairs = []
    for straightness, first, second in sorted(candidates, key=lambda candidate: -candidate[0]):
        if straightness > THROUGH and first in headings and second in headings:
            pairs.append((first, second))
            del headings[first], headings[second]
    return pairs


def _trim(end: End) -> int:
    is_junction = len(end.node.ends) > 2 or end.node.is_tip
    return min(end.node.blur + 1, (len(end.points) - 1) // 2) if is_junction else 0


def _clear_of_junctions(end: End) -> list[complex]:
    return end.points[_trim(end) : len(end.points) - _trim(end.far)]


def _landing(end: End, pairs: list[tuple[End, End]]) -> complex:
    """Where a stroke that stops at a junction meets the stroke that passes through."""
    if not pairs:
        return end.node.position
    first, second = (_clear_of_junctions(side)[:6] for side in pairs[0])
    across = [first[0] + (second[0] - first[0]) * step / 6 for step in range(1, 6)]
    origin, aim = end.points[_trim(end)], -end.heading().conjugate()

    def detour(point: complex) -> float:
        offset = (point - origin) * aim
        return abs(offset.imag) + 0.15 * abs(offset) + max(-offset.real, 0)

    return min(first + across + second, key=detour)

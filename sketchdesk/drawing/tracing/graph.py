"""The skeleton as branches that meet at nodes, and the repairs that undo thinning's habits.

Points are complex numbers, about a pixel apart.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from math import cos, radians

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array, as_columns, sample
from sketchdesk.drawing.tracing.skeleton import Skeleton

LONGEST_RUNG, FAINT_RUNG = 20, 0.8  # in points, and as a share of a sure ridge's height
WIDEST_SLIVER, SLIM = 7, 0.35  # in pixels, and as a share of its length
SPUR = 4  # points; a shorter dead end is an artefact
LONGEST_TIP = 18  # points for which two lines may run as one before they meet
FORK = cos(radians(62))  # two branches nearer in direction than this make a V


@dataclass(eq=False)
class Node:
    position: complex = 0j
    ends: list[End] = field(default_factory=list)
    is_tip: bool = False  # two lines meet here in a point
    blur: int = 1  # points around the node that the junction has pulled out of line


@dataclass(eq=False)
class End:
    """A branch, seen from one of its two nodes."""

    node: Node
    points: list[complex]  # leading away from the node
    is_forward: bool  # true of just one of a branch's two ends
    far: End = field(init=False)

    def heading(self, skip: int = 2, reach: int = 9) -> complex:
        """The direction in which the branch leaves, measured clear of the junction."""
        last = len(self.points) - 1
        vector = self.points[min(reach, last)] - self.points[min(skip, last // 3)]
        return vector / (abs(vector) or 1)

    def remove(self) -> None:
        self.node.ends.remove(self)
        self.far.node.ends.remove(self.far)

    def move_to(self, node: Node) -> None:
        self.node.ends.remove(self)
        node.ends.append(self)
        self.node = node


def alignment(first: complex, second: complex) -> float:
    """The dot product: for directions, the cosine of the angle between them."""
    return first.real * second.real + first.imag * second.imag


def build_graph(skeleton: Skeleton) -> list[Node]:
    nodes: dict[int, Node] = defaultdict(Node)
    positions, branches = skeleton.branches.positions.tolist(), skeleton.branches
    for first, last, ids in zip(branches.first.tolist(), branches.last.tolist(), skeleton.nodes.tolist(), strict=True):
        head, tail = nodes[ids[0]], nodes[ids[1]]
        head.position, tail.position = positions[first], positions[last]
        _link(head, tail, positions[first : last + 1])
    return list(nodes.values())


def repair(nodes: list[Node], gap: float, ridge: Array, sure: float) -> list[Node]:
    """Drop spurs and rungs, restore crossings and tips, and bridge breaks of up to `gap` pixels."""
    for node in nodes:
        _drop_spurs(node, 3)
    _drop_rungs(nodes, ridge, sure)
    for step in (_dissolve, _close_sliver):
        for node in nodes if gap else ():
            step(node)
    _bridge_gaps(nodes, gap)
    for step in (_dissolve, _merge_crossing, _restore_tip, _drop_spurs, _dissolve):
        for node in nodes:
            step(node)
    return [node for node in nodes if node.ends]


def _link(head: Node, tail: Node, points: list[complex]) -> None:
    forward, backward = End(head, points, True), End(tail, points[::-1], False)
    forward.far, backward.far = backward, forward
    head.ends.append(forward)
    tail.ends.append(backward)


def _dissolve(node: Node) -> None:
    """Join the two branches of a node that is no longer a junction."""
    if len(node.ends) == 2 and not node.is_tip and node.ends[0].far is not node.ends[1]:
        first, second = node.ends
        first.remove()
        second.remove()
        _link(first.far.node, second.far.node, first.far.points + second.points[1:])


def _drop_spurs(node: Node, shortest: int = SPUR) -> None:
    if len(node.ends) > 2:
        for end in sorted(node.ends, key=lambda end: len(end.points)):
            if len(node.ends) > 2 and len(end.points) <= shortest and len(end.far.node.ends) == 1:
                end.remove()


def _drop_rungs(nodes: list[Node], ridge: Array, sure: float) -> None:
    """Where the ridge is vague, thinning leaves a web. Its faintest short threads go, if that leaves no loose end."""
    ends = [
        end
        for node in nodes
        if len(node.ends) > 2
        for end in node.ends
        if len(end.points) <= LONGEST_RUNG and end.is_forward
    ]
    if not ends:
        return
    middles = np.array([[end.points[int(share * len(end.points))] for share in (0.3, 0.5, 0.7)] for end in ends])
    heights = sample(ridge, middles).mean(1)
    for index in np.lexsort((middles[:, 1].real, middles[:, 1].imag, heights)).tolist():
        end = ends[index]
        if heights[index] < FAINT_RUNG * sure and min(len(end.node.ends), len(end.far.node.ends)) > 2:
            end.remove()


def _close_sliver(node: Node) -> None:
    """Two passes of the pencil that part and meet again leave a thin lens. An inker draws one line down its middle."""
    for first, second in combinations(node.ends, 2):
        other = first.far.node
        if other is node or other is not second.far.node or min(len(node.ends), len(other.ends)) < 3:
            continue
        count = max(len(first.points), len(second.points))
        left, right = (
            np.array(end.points)[np.linspace(0, len(end.points) - 1, count).round().astype(int)]
            for end in (first, second)
        )
        if np.abs(left - right).max() < min(WIDEST_SLIVER, SLIM * count):
            first.remove()
            second.remove()
            _link(node, other, ((left + right) / 2).tolist())
            return


def _fork_behind(stem: End) -> tuple[End, End] | None:
    """The two other branches of a three-way node, if they form a V that points along `stem`."""
    if len(stem.node.ends) != 3:
        return None
    first, second = (end for end in stem.node.ends if end is not stem)
    left, right, along = first.heading(), second.heading(), stem.heading(0)
    is_fork = alignment(left, right) > FORK and alignment(left + right, along) < -1.4
    return (first, second) if is_fork else None


def _merged_length(fork: tuple[End, End]) -> float:
    """How far the arms of a V run too close together to be told apart."""
    return min(2 + 4 / max(abs(fork[0].heading() - fork[1].heading()), 0.1), LONGEST_TIP)


def _restore_tip(node: Node) -> None:
    """Thinning turns a sharp V into a Y. Run both arms to the end of the stem instead."""
    if len(node.ends) != 3:
        return
    for stem in node.ends:
        is_short_dead_end = len(stem.far.node.ends) == 1 and len(stem.points) <= LONGEST_TIP
        if is_short_dead_end and (fork := _fork_behind(stem)) and len(stem.points) <= _merged_length(fork):
            stem.remove()
            node.position, node.is_tip = stem.points[-1], True
            return


def _merge_crossing(node: Node) -> None:
    """Thinning turns an X into two Ys with a bridge. Make them one node again."""
    for bridge in list(node.ends):
        other = bridge.far.node
        if len(node.ends) < 3 or len(other.ends) < 3 or len(bridge.points) > LONGEST_TIP or bridge not in node.ends:
            continue
        if other is node:
            if len(bridge.points) <= SPUR + 1:
                bridge.remove()
            continue
        if len(bridge.points) > 4:
            here, there = _fork_behind(bridge), _fork_behind(bridge.far)
            if not (here and there and len(bridge.points) <= _merged_length(here) + _merged_length(there) - 4):
                continue
        bridge.remove()
        node.position = (node.position + other.position) / 2
        for end in list(other.ends):
            end.move_to(node)


def _bridge_gaps(nodes: list[Node], gap: float) -> None:
    """Join loose ends that face each other, nearest first."""
    loose = [node.ends[0] for node in nodes if len(node.ends) == 1 and len(node.ends[0].points) > 3]
    if gap <= 0 or not loose:
        return
    tips = np.array([end.points[0] for end in loose])
    outward = -np.array([end.heading(0, 7) for end in loose])
    places = np.asarray(shapely.points(as_columns(tips)))
    first, second = shapely.STRtree(places).query(places, "dwithin", 2 * gap)
    jump = tips[second] - tips[first]
    distance = np.maximum(np.abs(jump), 1e-6)
    facing = np.minimum((jump * outward[first].conj()).real, (-jump * outward[second].conj()).real) / distance
    # Ends that point straight at each other may be twice as far apart as ends that only come near.
    reach = gap * np.interp(facing, [0.2, 0.8, 0.97], [0, 1, 2])
    pairs = np.flatnonzero((first < second) & (distance < reach))
    for pair in pairs[np.argsort(distance[pairs])].tolist():
        head, tail = loose[first[pair]], loose[second[pair]]
        long_enough = len(head.points) + len(tail.points) > 9 * distance[pair]  # dashes and dots stay apart
        if long_enough and len(head.node.ends) == len(tail.node.ends) == 1:
            _link(head.node, tail.node, np.linspace(head.points[0], tail.points[0], int(distance[pair]) + 2).tolist())

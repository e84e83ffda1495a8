"""Guesses where each line that stops short was heading. Which of the guesses close real gaps is decided later."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from sketchdesk.drawing.arrays import Array, as_columns, unit
from sketchdesk.drawing.colouring.walls import Walls

FAN = np.radians(np.arange(-105, 106, 15))  # the directions that a line's end looks in, about its own
SIDEWAYS = 0.9  # a bridge counts as this much longer for each square radian that it turns from its line
FACING = 0.6  # how much of its length a bridge between two ends counts for, since a broken line is the likeliest gap
FROM_CORNER = 1.5  # the same for a bridge from a corner
TO_EDGE = 0.4  # and for one to the edge of the page, which lines often stop short of
EDGE_REACH = 0.6  # of the usual reach. More cuts pockets out of the background beside a figure
LONGEST = 1.0  # of its line's length, so that dashes, dots and lashes close nothing
LEAPS = 24  # along each ray. One that skims a line for longer is given up
NEIGHBOURS = 8  # other ends that each end considers


@dataclass(frozen=True, eq=False)
class Bridges:
    starts: Array  # complex, in pixels of the walls
    ends: Array
    doubts: Array  # by which each one's length is multiplied, to weigh it as an opening


def find_bridges(walls: Walls, clearance: Array, reach: float) -> Bridges:
    """`clearance` is each pixel's distance from ink. No bridge weighs more than `reach`."""
    tips = walls.tips
    longest = np.maximum(LONGEST * tips.lengths, 2 * walls.unit)
    limits = np.minimum(reach, longest)
    ways, first = tips.headings[:, None] * np.exp(1j * FAN), tips.radii[:, None] + 1.5
    lengths, at_edge = _cast(
        clearance, tips.places[:, None], ways, first, limits[:, None] / np.minimum(1 + SIDEWAYS * FAN**2, 2)
    )
    is_loose = tips.is_end & (lengths > first).all(1)
    lengths[at_edge & (~is_loose[:, None] | (lengths > EDGE_REACH * reach))] = np.inf
    doubts = (1 + SIDEWAYS * FAN**2) * np.where(at_edge, TO_EDGE, 1) * np.where(tips.is_end, 1, FROM_CORNER)[:, None]
    best = np.arange(len(lengths)), np.argmin(lengths * doubts, 1)
    found = np.flatnonzero((lengths * doubts)[best] <= limits)
    landings = tips.places[found] + ways[best][found] * lengths[best][found]

    one, other, doubt = _facing(walls, clearance, np.flatnonzero(is_loose), limits)
    # Where a line's own continuation is the better guess, a second bridge would only cut a corner off an area.
    weight = np.full(len(limits), np.inf)
    np.minimum.at(weight, np.append(one, other), np.tile(np.abs(tips.places[one] - tips.places[other]) * doubt, 2))
    wanted = (lengths * doubts)[best][found] < weight[found]
    return Bridges(
        np.append(tips.places[found][wanted], tips.places[one]),
        np.append(landings[wanted], tips.places[other]),
        np.append(doubts[best][found][wanted], doubt),
    )


def _facing(walls: Walls, clearance: Array, loose: Array, limits: Array) -> tuple[Array, Array, Array]:
    """Pairs of ends that point at each other with no ink between, and the doubt of each pair's bridge."""
    tips, points = walls.tips, as_columns(walls.tips.places[loose])
    if len(loose) < 2:
        return loose[:0], loose[:0], np.zeros(0)
    other = loose[cKDTree(points).query(points, min(NEIGHBOURS + 1, len(loose)))[1][:, 1:]]
    one = np.broadcast_to(loose[:, None], other.shape)
    across = tips.places[other] - tips.places[one]
    turns = np.angle(across / tips.headings[one]) ** 2 + np.angle(-across / tips.headings[other]) ** 2
    doubts, span = FACING * (1 + SIDEWAYS * turns), np.abs(across)
    clear = span - tips.radii[other] - walls.unit - 1.5
    lengths, _ = _cast(clearance, tips.places[one], unit(across), tips.radii[one] + 1.5, clear)
    is_possible = (lengths > clear) & (span * doubts <= (limits[one] + limits[other]) / 2)
    weights = np.where(is_possible, span * doubts, np.inf)
    best = np.arange(len(loose)), weights.argmin(1)
    found = np.isfinite(weights[best])
    pairs, firsts = np.unique(np.sort([loose[found], other[best][found]], axis=0), axis=1, return_index=True)
    return pairs[0], pairs[1], doubts[best][found][firsts]


def _cast(clearance: Array, origins: Array, ways: Array, first: Array, last: Array) -> tuple[Array, Array]:
    """How far each ray goes to meet ink or the page's edge, and whether it is the edge. Sphere tracing."""
    (height, width), shape = clearance.shape, ways.shape
    origins, ways, at, last = (np.broadcast_to(each, shape).ravel() for each in (origins, ways, first, last))
    lengths, at_edge, going = np.full(len(at), np.inf), np.zeros(len(at), bool), np.arange(len(at))
    for _ in range(LEAPS):
        place = origins[going] + at * ways[going]
        x, y = place.real, place.imag
        across = np.minimum(x, width - x)
        down = np.minimum(y, height - y)
        margin = np.minimum(across, down)
        free = clearance[y.clip(0, height - 1).astype(np.intp), x.clip(0, width - 1).astype(np.intp)]
        has_met = (free == 0) | (margin <= 0)
        lengths[going[has_met]], at_edge[going[has_met]] = at[has_met], margin[has_met] <= 0
        stride = np.minimum(free - 0.5, margin)
        at = at + np.maximum(stride, 0.9)
        goes_on = ~has_met & (at <= last[going])
        going, at = going[goes_on], at[goes_on]
    return lengths.reshape(shape), at_edge.reshape(shape)

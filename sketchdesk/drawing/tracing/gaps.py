"""Carries a line that stops just short of another up to it, so that shapes stay closed for a bucket fill."""

import numpy as np

from sketchdesk.drawing.arrays import Array, unit
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.routes import Routes

FAN = np.radians(np.arange(-70, 71, 10))  # directions looked in, about the line's own
SHORTEST = 6  # points; a dot or a tick stands alone
LONGEST_REACH = 0.22  # of a line's own length, so that dashes, letters and lashes stay apart


def reach_lines(routes: Routes, gap: float, shape: tuple[int, ...]) -> Routes:
    """Points must be about a pixel apart. A line reaches `gap` pixels straight ahead, and less to the side."""
    lines = routes.lines
    line, side = np.nonzero(routes.loose & (lines.counts > SHORTEST)[:, None])
    if gap < 1 or not len(line):
        return routes
    tip: Array = np.where(side, lines.last[line], lines.first[line])
    behind: Array = tip + np.where(side, -SHORTEST, SHORTEST)
    heading = unit(lines.positions[tip] - lines.positions[behind])
    angle, distance = (grid.ravel() for grid in np.meshgrid(FAN, np.arange(1, gap + 0.5, 0.7)))
    cost = distance * (1 + 0.9 * angle**2)
    order = np.argsort(cost)[np.sort(cost) <= gap + 0.5]

    points = np.full((shape[0] + 2, shape[1] + 2), -1, np.int32)

    def cells(positions: Array) -> tuple[Array, Array]:
        return (positions.imag + 1).clip(0, shape[0] + 1).astype(np.intp), (positions.real + 1).clip(
            0, shape[1] + 1
        ).astype(np.intp)

    points[cells(lines.positions)] = np.arange(len(lines.points))
    ahead = (distance * np.exp(1j * angle))[order]
    looked_at = lines.positions[tip, None] + heading[:, None] * ahead
    met = points[cells(looked_at)]
    is_other = (met >= 0) & ((lines.owner[met] != line[:, None]) | (np.abs(met - tip[:, None]) > 3 * gap + SHORTEST))
    is_other &= lines.counts[lines.owner[met]] > SHORTEST
    own, other = lines.lengths[line, None], 2 * lines.lengths[lines.owner[met]]
    longest = LONGEST_REACH * np.minimum(own, other)
    is_other &= distance[order] <= longest
    found = is_other.any(1)
    landing = met[np.arange(len(tip)), is_other.argmax(1)][found]
    line, side, tip = line[found], side[found], tip[found]

    loose = routes.loose.copy()
    loose[line, side] = False
    # One line's end and the next one's start are inserted at the same place, and a stable order keeps them apart.
    reached = np.insert(lines.points, tip + side, np.hstack([lines.points[landing, :2], lines.points[tip, 2:]]), 0)
    return Routes(Polylines(reached, lines.counts + np.bincount(line, minlength=len(lines))).resampled(1), loose)

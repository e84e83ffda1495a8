"""Takes the wobble out of merged lines, without moving them out of the band that their passes cover."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.passes.bundle import COLUMNS, SPREAD, WIDTH, Bundle
from sketchdesk.cleanup.passes.splitting import corners_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines

WAVE = 0.24  # of a pass's length: the smoothing's reach. A wave shorter than a pass comes from how passes were laid
LEEWAY = 0.15, 0.6  # pen widths and spreads that a line may move; more is calmer, and rounds off small features
CORNER = np.radians(42)  # kept sharp; averaging has blunted it already. A lower one keeps kinks too
ROUNDS = 4
MOST_REACH = 24  # points; more would cost the solver its precision


def faired(bundles: Sequence[Bundle]) -> list[Bundle]:
    """A smoothing spline, held more firmly in each round wherever it strayed."""
    if not bundles:
        return []
    # A ring is smoothed as the middle one of three laps.
    laps = [np.vstack([each.points[:-1]] * 2 + [each.points]) if each.is_ring else each.points for each in bundles]
    lines = Polylines.of(laps, COLUMNS)
    pen = np.array([each.pen for each in bundles])[lines.owner]
    reach = [WAVE * min(each.pass_length / each.length, 0.6) * (len(each.points) - 1) for each in bundles]
    # Smoothing shrinks a bend whose radius is not well over its reach.
    radius = 4 / np.maximum(lines.means(lines.turns(4)), 1e-6)
    reach_at = np.clip(np.minimum(reach, 0.25 * radius), 1, MOST_REACH)[lines.owner]
    leeway = LEEWAY[0] * pen + LEEWAY[1] * lines.blur(lines.points[:, SPREAD], 4)
    origin = lines.points[lines.first[lines.owner], :2]
    corners = corners_of(lines, CORNER) & (lines.turns(5) > CORNER) & (lines.turns(2) > 0.7 * lines.turns(4))
    corners &= np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc) > 4 * pen
    spans_corner = corners[lines.neighbours(1)] | corners[lines.neighbours(2)]
    bending, weights = _penalty(lines, reach_at**6 * ~spans_corner, (-1, 3, -3, 1)), np.ones(len(lines.points))
    points = lines.points.copy()
    for _ in range(ROUNDS):
        points[:, :2] = origin + _solved(bending, weights, lines.points[:, :2] - origin)
        strayed = np.abs(points[:, 0] + 1j * points[:, 1] - lines.positions) / leeway
        weights *= np.clip(lines.blur(strayed**2, 2), 1, 8) ** 2.5
    widths = _solved(_penalty(lines, (reach_at * 0.7) ** 2, (-1, 1)), np.ones(len(points)), points[:, WIDTH, None])
    points[:, WIDTH] = widths[:, 0]
    smoothed = []
    for bundle, line in zip(bundles, Polylines(points, lines.counts).split(), strict=True):
        lap = len(bundle.points) - 1
        smoothed.append(replace(bundle, points=line[lap + np.arange(lap + 1) % lap] if bundle.is_ring else line))
    return smoothed


def _penalty(lines: Polylines, stiffness: Array, difference: tuple[int, ...]) -> Array:
    """The lower bands of the matrix that charges for a finite difference along each line."""
    count, order = len(lines.points), len(difference) - 1
    charged = (stiffness * (np.arange(count) + order <= lines.last[lines.owner]))[: count - order]
    bands = np.zeros((order + 1, count))
    for row, a in enumerate(difference):
        for column, b in enumerate(difference[: row + 1]):
            bands[row - column, column : count - order + column] += a * b * charged
    return bands


def _solved(penalty: Array, weights: Array, values: Array) -> Array:
    from scipy.linalg import solveh_banded

    bands = penalty.copy()
    bands[0] += weights
    return np.asarray(solveh_banded(bands, values * weights[:, None], lower=True, check_finite=False))

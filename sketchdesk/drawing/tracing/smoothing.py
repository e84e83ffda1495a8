"""Takes the pixel jitter out of traced lines, and leaves their corners sharp."""

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, unit
from sketchdesk.drawing.polylines import Polylines

CORNER = np.radians(42)  # the least turn, within NEAR points either side, that can be a corner
NEAR, FAR = 3, 7
SWEEP = 7  # points
SHORTEST_STRAIGHT = 24


def smooth(lines: Polylines, sigma: float, wobble: float = 0) -> tuple[Polylines, Array]:
    """Smoothed lines, and a mask of their corners. Points must be about a pixel apart.

    Slow waves of up to `wobble` pixels go too.
    """
    corners = find_corners(lines)
    pinned = corners.copy()
    pinned[lines.first] = pinned[lines.last] = True
    positions = _sharpened(lines, np.flatnonzero(corners))
    positions = _blurred(lines, positions, sigma, pinned)
    if wobble:
        # A long sweep takes far more smoothing than a fingertip does. It gets it wherever that moves it only a little.
        calm = _blurred(lines, positions, SWEEP, pinned)
        positions += (calm - positions) * np.exp(-lines.blur(np.abs(calm - positions) ** 2, 3) / wobble**2)
        positions = _straightened(positions, pinned, lines.last, 1.3 * wobble)
    return Polylines(np.column_stack([as_columns(positions), lines.points[:, 2:]]), lines.counts), corners


def _blurred(lines: Polylines, positions: Array, sigma: float, pinned: Array) -> Array:
    """Adding back the blurred remainder stops small circles from shrinking."""
    blurred = lines.blur(positions, sigma, pinned)
    restored: Array = blurred + lines.blur(positions - blurred, sigma, pinned)
    return restored


def _straightened(positions: Array, pinned: Array, lasts: Array, tolerance: float) -> Array:
    """A long span between corners that hardly leaves its chord was meant to be straight."""
    if not len(positions):
        return positions
    knots, span = np.flatnonzero(pinned), np.cumsum(pinned) - 1
    chord = positions[np.append(knots[1:], lasts[-1])] - positions[knots]
    aside = ((positions - positions[knots][span]) * unit(chord).conj()[span]).imag
    stray = np.maximum.reduceat(np.abs(aside), knots)
    is_straight = (np.abs(chord) > SHORTEST_STRAIGHT) & (stray < np.minimum(np.abs(chord) / 60, tolerance))
    straight: Array = positions - is_straight[span] * 1j * aside * unit(chord)[span]
    return straight


def find_corners(lines: Polylines) -> Array:
    near, far = lines.turns(NEAR), lines.turns(FAR)
    # An arc turns in proportion to the reach. A corner does all its turning at once.
    corners: Array = (near > CORNER) & (far > CORNER) & ((near > 0.64 * far) | (near > 2 * CORNER))
    for steps in range(1, NEAR + 2):
        corners &= (near > near[lines.neighbours(-steps)]) & (near >= near[lines.neighbours(steps)])
    corners &= (lines.arc > 2.5) & (lines.lengths[lines.owner] - lines.arc > 2.5)
    return corners


def _sharpened(lines: Polylines, corners: Array) -> Array:
    """Blur rounds a corner off. Put it back where its two legs would meet."""
    positions = lines.positions.copy()
    before, after = positions[lines.neighbours(-2)[corners]], positions[lines.neighbours(2)[corners]]
    arriving = unit(before - positions[lines.neighbours(-6)[corners]])
    leaving = unit(positions[lines.neighbours(6)[corners]] - after)
    crossing = (arriving.conj() * leaving).imag
    meets = np.abs(crossing) > 0.2
    apex = before + arriving * ((after - before).conj() * leaving).imag / np.where(meets, crossing, 1)
    apex = np.where(meets & (np.abs(apex - positions[corners]) < 2.5), apex, positions[corners])
    positions[corners - 1], positions[corners], positions[corners + 1] = (before + apex) / 2, apex, (after + apex) / 2
    return positions

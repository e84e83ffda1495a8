"""Gives traced lines the course and the weight that an inker's arm would. Lengths are in working pixels."""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, ramp
from sketchdesk.drawing.arrays import Array, as_columns, sample
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.routes import Routes

USUAL_WIDTH = 2.2  # on a page with no lines to measure
CERTAIN = 0.75  # the height of a ridge that the network has no doubt of
EMPHASIS = 0.35  # the power of the pressure by which a rough line is inked bolder or finer; the network is timid
SWEEP, LONG_SWEEP = 6, 24  # points over which a doubtful line is steadied, and a long one
LONG = 50, 150  # the range over which a line comes to count as long. A shorter one may be a lip, whose waves are meant
WAVE = 1.9  # a long line's waves go if they are lower than this
TAPER, LIFT = 20, 0.5  # the length over which a loose end thins, and the share of its width that it loses


def pressure_of(lines: Polylines, dark: Array) -> Array:
    """At each point, how far the rough's line stands out from what it lies on, over how far a usual one does."""
    soft, across = cv2.GaussianBlur(dark, (0, 0), 1.5), 6j * lines.tangents(3)
    on, left, right = (lines.mean_near(sample(soft, lines.positions + side * across), 6) for side in (0, -1, 1))
    relief = (on - np.minimum(left, right).clip(0)).clip(0)
    return np.asarray(relief / (np.median(relief) + 1e-6) if len(relief) else relief)


def steadied(lines: Polylines, planes: Planes, pressure: Array) -> Polylines:
    """Where the network is unsure just where a line runs, its ridge wanders and its ink is pale. An inker sweeps on,
    as boldly as the rough was pressed.
    """
    heights = np.maximum(sample(planes.line, lines.positions) / CERTAIN, sample(planes.ink, lines.positions) ** 2)
    certainty = lines.mean_near(heights, 6).clip(0.35, 1)
    doubt = (2.5 * (1 - certainty)).clip(0, 1)
    swept = _swept(lines, lines.positions, SWEEP)
    to_end = _to_ends(lines).min(1)
    shift = (swept - lines.positions) * doubt * (to_end / (2 * SWEEP)).clip(0, 1) ** 2
    positions = lines.positions + shift / np.maximum(np.abs(shift) / 2, 1)
    widths = lines.points[:, 2] / np.sqrt(certainty)
    usual = np.median(widths[doubt < 0.5]) if (doubt < 0.5).any() else USUAL_WIDTH
    pressed = usual * np.sqrt(pressure.clip(0.3, 2))
    widths += (lines.mean_near(0.3 * widths + 0.7 * pressed, 12) - widths) * doubt
    is_rough = _is_rough(lines, planes)
    widths *= lines.mean_near(pressure, 5).clip(0.5, 1.8) ** (EMPHASIS * is_rough)
    return _flowing(Polylines(np.column_stack([as_columns(positions), widths]), lines.counts), is_rough)


def tapers(routes: Routes, planes: Planes) -> Array:
    """For each point, the share of its width that is left as the pen lifts off a loose end."""
    lines = routes.lines
    reach = np.minimum(TAPER, lines.lengths / 4)[lines.owner] + 1e-9
    to_tip = np.where(routes.loose[lines.owner], _to_ends(lines), np.inf).min(1)
    return np.asarray(1 - LIFT * _is_rough(lines, planes) * (1 - to_tip / reach).clip(0) ** 2 * reach / TAPER)


def _is_rough(lines: Polylines, planes: Planes) -> Array | float:
    if planes.is_finished is None:
        return 1
    return np.asarray(1 - lines.means(sample(planes.is_finished, lines.positions / 2))[lines.owner])


def _to_ends(lines: Polylines) -> Array:
    return np.column_stack([lines.arc, lines.lengths[lines.owner] - lines.arc])


def _flowing(lines: Polylines, is_rough: Array | float) -> Polylines:
    """A long line is drawn from the elbow: it has no slow waves, and swells gradually."""
    calm = _swept(lines, lines.positions, LONG_SWEEP) - lines.positions
    ease = np.exp(-lines.mean_near(np.abs(calm) ** 2, LONG_SWEEP // 2) / WAVE**2)
    ease = is_rough * lines.mean_near(ease, 4) * ramp(_to_ends(lines).min(1), 0, LONG_SWEEP)
    ease *= ramp(lines.lengths, *LONG)[lines.owner]
    widths = lines.points[:, 2]
    widths = widths + ease * (lines.mean_near(lines.mean_near(widths, LONG_SWEEP), LONG_SWEEP // 2) - widths)
    return Polylines(np.column_stack([as_columns(lines.positions + ease * calm), widths]), lines.counts)


def _swept(lines: Polylines, positions: Array, reach: int) -> Array:
    """Blurred, with the blurred remainder added back so that curves do not shrink."""
    once = lines.mean_near(lines.mean_near(positions, reach), reach)
    return np.asarray(once + lines.mean_near(lines.mean_near(positions - once, reach), reach))

"""Cuts strokes into passes: at corners, where the pen turns back, and between the laps of a loop."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from sketchdesk.cleanup.passes.bundle import FINEST, WIDTH, Bundle, arc_of, evened, spaced
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import CancelToken

CORNER = np.radians(50)  # a lower one keeps blunter corners crisp, and makes corners of a shaky hand
HAIRPIN = np.radians(125)  # a turn this large within a few pen widths is a reversal, however round
HOOK = 4  # pen widths; a shorter flick at the end of a long pass is the pen landing or lifting
LAPS = 2.6 * np.pi  # a pass that winds further may be a loop that was drawn round again
BLOT = 0.05, 0.95  # its least area over perimeter squared, which is that of a 3:1 oval, and the share that is inked
DOT = 1.5  # pen widths; a shorter stroke has no direction


def whole_strokes(strokes: Sequence[Stroke], cancel: CancelToken) -> list[Bundle]:
    """Each stroke by itself, finely sampled."""
    wholes = []
    for index, (stroke, line) in enumerate(zip(strokes, centre_lines(strokes).split(), strict=True)):
        cancel.check()
        arc, pen = arc_of(line), max(float(line[:, WIDTH].max()), FINEST)
        points = spaced(line, max(min(arc[-1] / 60, pen), pen / 3, arc[-1] / 20_000), arc)
        pen = max(float(points[:, WIDTH].mean()), FINEST)
        points = np.column_stack([points, np.ones(len(points)), np.zeros(len(points))])
        wholes.append(Bundle(points, stroke.colour, pen, frozenset([index]), float(arc[-1])))
    return wholes


def corners_of(lines: Polylines, least: float = CORNER) -> Array:
    near, far = lines.turns(2), lines.turns(5)
    # An arc turns in proportion to the reach. A corner does all its turning at once.
    corners: Array = ((near > least) & (near > 0.66 * far)) | (far > HAIRPIN) | (near > HAIRPIN)
    sharpness = (near + lines.turns(1) / 2).round(6)
    for steps in (1, 2, 3):
        corners &= (sharpness > sharpness[lines.neighbours(-steps)]) & (sharpness >= sharpness[lines.neighbours(steps)])
    corners[lines.first] = corners[lines.last] = False
    return corners


def split_into_passes(wholes: Sequence[Bundle], lines: Polylines, cancel: CancelToken) -> list[Bundle]:
    """In the order of drawing. `lines` are those of `wholes`."""
    corners, passes = corners_of(lines), []
    for whole, first in zip(wholes, lines.first.tolist(), strict=True):
        cancel.check()
        if whole.pass_length < DOT * whole.pen or _is_blot(whole):
            continue
        count = len(whole.points)
        step, cuts = whole.pass_length / (count - 1), [0, *np.flatnonzero(corners[first : first + count]), count - 1]
        for tip, corner, beyond in ((0, 1, 2), (-1, -2, -3)):
            if len(cuts) > 2:
                hook, body = abs(cuts[corner] - cuts[tip]), abs(cuts[beyond] - cuts[corner])
                if hook * step < HOOK * whole.pen and hook < 0.15 * body:
                    del cuts[tip]
        for start, end in pairwise(cuts):
            for lap in _half_laps(whole.points[start : end + 1]):
                points = evened(lap, whole.pen)
                if np.ptp(points[:, :2], axis=0).any():
                    passes.append(Bundle(points, whole.colour, whole.pen, whole.strokes, (len(lap) - 1) * step))
    return passes


def _is_blot(whole: Bundle) -> bool:
    """Whether it is scribbled to fill an area, such as a pupil, and so stands for no line."""
    across = float(np.hypot(*np.ptp(whole.points[:, :2], axis=0)))
    if whole.length < max(2.5 * across, 0.2 * across**2 / whole.pen):
        return False
    path = shapely.LineString(whole.points[:, :2])
    hull = path.convex_hull.buffer(whole.pen / 2)
    return bool(hull.area > BLOT[0] * hull.length**2 and path.buffer(0.7 * whole.pen).area > BLOT[1] * hull.area)


def _half_laps(points: Array) -> Iterator[Array]:
    """They overlap, so that they merge again if it was only a spiral."""
    steps = np.diff(as_complex(points))
    winding = np.abs(np.cumsum(np.angle(steps[1:] * steps[:-1].conj())))
    if winding.max(initial=0) < LAPS:
        yield points
        return
    wound = np.maximum.accumulate(winding)
    cuts = np.searchsorted(wound, np.linspace(0, wound[-1], int(wound[-1] / np.pi) + 1)[1:-1])
    for start, end in pairwise(np.unique([0, *cuts, len(points) - 1]).tolist()):
        margin = (end - start) // 6 + 2
        yield points[max(start - margin, 0) : end + margin + 1]

"""Finds the lines that are on the back of the sheet. Lengths are in working pixels.

Paper scatters light, so those are both paler and softer than the drawing's own. A lightly drawn line is as sharp as a
firm one, or sharper. Only the whole page can say how sharp its lines are.
"""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.polylines import Polylines

STEP = 4
ACROSS = np.arange(-7, 8)
PALE, SOFT = 0.42, 0.8  # shares of a firm line's darkness, and of its sharpness
CLEAR = 20  # from any darker line; nearer than this, a soft line may be shading
# On a page with show-through, this length and this share of the clear pale lines are soft. Two real ones have 0.79, and
# a hundred real roughs without any have 0.49 at most.
LEAST, LEAST_SHARE = 300, 0.6
NEARBY = 61
BREADTH = 11


def find_show_through(lines: Polylines, dark: Array) -> Array | None:
    """A picture in bytes, 255 over those lines, or None if there are too few to be sure of."""
    lines = lines.select(lines.lengths > STEP).resampled(STEP)
    if not len(lines):
        return None
    tones = lines.mean_near(sample(dark, lines.positions), 2)
    firm = float(np.percentile(tones, 90))
    is_pale, is_firm = tones < PALE * firm, tones > 0.7 * firm
    if STEP * is_pale.sum() < LEAST or not is_firm.any():
        return None
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * CLEAR // STEP + 1,) * 2)
    is_clear = is_pale & (sample(cv2.dilate(_dotted(lines, ~is_pale, dark.shape), reach), lines.positions / STEP) < 0.5)
    if STEP * is_clear.sum() < LEAST:
        return None
    sharpness, ground = _profiles(lines, dark)
    sharpness /= np.median(sharpness[is_firm]) + 1e-6
    sharpness = lines.mean_near(sharpness * is_pale, 8) / lines.mean_near(is_pale, 8).clip(1e-6)
    is_clear &= ground < 0.3 * tones
    is_soft = is_clear & (sharpness < SOFT)
    if is_soft.sum() < max(LEAST / STEP, LEAST_SHARE * is_clear.sum()):
        return None
    as_pale = tones < min(1.7 * np.percentile(tones[is_soft], 75), PALE * firm)
    # Grain makes a faint line seem sharp here and soft there, so those around it have a say.
    total, count = (
        sample(cv2.blur(_dotted(lines, as_pale * values, dark.shape), (NEARBY // STEP,) * 2), lines.positions / STEP)
        for values in (sharpness, np.ones_like(sharpness))
    )
    around = (total + 1e-4) / (count + 1e-4)
    is_behind = as_pale & (sharpness + around < 1 + np.median(sharpness[is_soft]))
    picture = np.zeros(dark.shape, np.uint8)
    runs = [run[:, :2].astype(np.int32) for run in lines.runs(is_behind).split()]
    cv2.polylines(picture, [np.vstack([run, run[-1:]]) for run in runs], False, 255, BREADTH)
    return cv2.copyTo(np.zeros_like(picture), (dark > 1.3 * PALE * firm).view(np.uint8), picture)


def _profiles(lines: Polylines, dark: Array) -> tuple[Array, Array]:
    """At each point, the slope of the line's steeper side over its height, and the darkness that it lies on."""
    profiles = sample(dark, lines.positions + 1j * ACROSS[:, None] * lines.tangents())
    profiles = np.array([lines.mean_near(each, 2) for each in profiles])
    ground, slopes = np.minimum(profiles[0], profiles[-1]).clip(0), np.diff(profiles, axis=0)
    grain = np.median(np.abs(slopes[[0, -1]])) / 2  # which makes a faint line seem steeper
    steepest = np.maximum(slopes[:8].max(0), -slopes[6:].min(0)) - grain
    return steepest / (profiles[5:10].max(0) - ground).clip(0.03), ground


def _dotted(lines: Polylines, values: Array, shape: tuple[int, ...]) -> Array:
    """The value at each point, with a pixel for each step."""
    picture = np.zeros([side // STEP + 1 for side in shape], np.float32)
    x, y = (lines.points[:, :2] / STEP).astype(np.intp).T
    picture[y.clip(0, len(picture) - 1), x.clip(0, picture.shape[1] - 1)] = values
    return picture

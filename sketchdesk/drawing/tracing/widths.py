"""Measures how wide a picture's ink is along traced lines."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines

STEP = 0.8  # pixels between the samples across a line
SAMPLES = 9  # on each side of its middle; a wider line than these span is a shape
RISE = 0.06  # ink that deepens again by this much belongs to the next line
CROWDED = np.ones((7, 7), np.uint8)  # within this of other ink, a measurement takes in some of it
ROWS = 30_000  # that OpenCV can remap at once


def measured(lines: Polylines, ink: Array, blacks: Array) -> Polylines:
    """The lines, moved to the middle of their ink, with its width as a third column. Points are a pixel apart.

    The width is the ink summed across the line, so one that is drawn in doubtful grey comes out fine.
    """
    across = 1j * lines.tangents(2)
    offsets = STEP * (np.arange(SAMPLES, dtype=np.float32) + 0.5)
    left, right = (_side(ink, lines.positions, side * across, offsets) for side in (-1, 1))
    widths = STEP * (left + right).sum(1)
    off_centre = STEP * ((right - left) @ offsets) / np.maximum(widths, 1)

    # Where other ink is near, the width is carried over from the clear stretches on either side.
    trust = np.where(_is_clear(lines, blacks), 1, 0.01)

    def along(values: Array, reach: int) -> Array:
        total, weight = (lines.mean_near(lines.mean_near(each, reach), reach) for each in (values * trust, trust))
        return np.asarray(total / weight)

    wide = along(widths, 9)
    widths = np.where(trust == 1, widths, np.minimum(widths, wide))
    widths = lines.mean_near(lines.mean_near(widths, 3), 2)
    shift = lines.mean_near(off_centre * trust, 2).clip(-1, 1)
    return Polylines(np.column_stack([as_columns(lines.positions + shift * across), widths]), lines.counts)


def _side(ink: Array, positions: Array, outward: Array, offsets: Array) -> Array:
    """(points, samples): the ink on one side of each point, as far as the first valley."""
    places = (positions - (0.5 + 0.5j)).astype(np.complex64)[:, None] + outward.astype(np.complex64)[:, None] * offsets
    profile = sampled(ink, places)
    lowest, is_own = profile[:, 1].copy(), np.ones(len(profile), bool)
    for column in profile.T[2:]:
        is_own &= (column < lowest + RISE) & (lowest > 0.04)
        np.minimum(lowest, column, out=lowest)
        column[:] = lowest * is_own
    return profile


def sampled(image: Array, places: Array) -> Array:
    parts = [places[first : first + ROWS] for first in range(0, len(places), ROWS)]
    maps = (part.view(np.float32).reshape(*part.shape, 2) for part in parts)
    return np.concatenate([cv2.remap(image, each, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) for each in maps])


def _is_clear(lines: Polylines, blacks: Array) -> Array:
    x, y = np.clip(lines.points[:, :2], 0, np.array(blacks.shape[::-1]) - 1).astype(np.intp).T
    # Each line is drawn in its own number and again in the opposite, so that a dilation finds any other line nearby.
    number = (lines.owner * 89 % 250 + 1).astype(np.uint8)
    is_clear = np.ones(len(x), bool)
    for label in (number, 251 - number):
        owners = blacks * np.uint8(255)
        np.maximum.at(owners, (y, x), label)
        is_clear &= cv2.dilate(owners, CROWDED)[y, x] == label
    return is_clear

"""Measures how wide a picture's ink is along traced lines."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines

STEP = 0.8  # pixels between the samples across a line
SAMPLES = 9  # on each side of its middle; a wider line than these span is a shape
RISE = 0.06  # ink that deepens again by this much belongs to the next line
BARE = 0.2
CROWDED = np.ones((7, 7), np.uint8)  # within this of other ink, a measurement takes in some of it
BLOCK, MARGIN = 30_000, 16


def measured(lines: Polylines, ink: Array, blacks: Array) -> Polylines:
    """The lines, moved to the middle of their ink, with its width as a third column. Points are a pixel apart.

    The width is the ink summed across the line, so one that is drawn in doubtful grey comes out fine.
    """
    if not len(lines):
        return Polylines.of([], 3)
    across = 1j * lines.tangents(2)
    offsets = STEP * (np.arange(SAMPLES, dtype=np.float32) + 0.5)
    left, right = (_side(ink, lines.positions, side * across, offsets) for side in (-1, 1))
    widths = STEP * (left + right).sum(1)
    off_centre = STEP * ((right - left) @ offsets) / np.maximum(widths, 1)

    # Where other ink is near, or a gap has been bridged, the width comes from the clear stretches on either side.
    is_inked = np.maximum(left[:, 0], right[:, 0]) > BARE
    trust = np.where(is_inked, np.where(_is_clear(lines, blacks), 1, 0.01), 1e-4)

    def along(values: Array, reach: int) -> Array:
        total, weight = (lines.mean_near(lines.mean_near(each, reach), reach) for each in (values * trust, trust))
        return np.asarray(total / weight)

    wide = along(widths, 9)
    if (trust == 1).any():  # a line that is nowhere clear, such as a stub, may have been measured along its neighbour
        is_unknown = lines.mean_near(trust, 12) < 0.03
        wide[is_unknown] = np.minimum(wide[is_unknown], np.median(widths[trust == 1]))
    widths = np.select([trust == 1, is_inked], [widths, np.minimum(widths, wide)], wide)
    widths = lines.mean_near(lines.mean_near(widths, 4), 3)
    shift = lines.mean_near(off_centre * trust, 4).clip(-1, 1)
    return Polylines(np.column_stack([as_columns(lines.positions + shift * across), widths]), lines.counts)


def _side(ink: Array, positions: Array, outward: Array, offsets: Array) -> Array:
    """(points, samples): the ink on one side of each point, as far as the first valley."""
    places = (positions - (0.5 + 0.5j)).astype(np.complex64)[:, None] + outward.astype(np.complex64)[:, None] * offsets
    profile = _sampled(ink, places)
    lowest, is_own = profile[:, 1].copy(), np.ones(len(profile), bool)
    for column in profile.T[2:]:
        is_own &= (column < lowest + RISE) & (lowest > 0.04)
        np.minimum(lowest, column, out=lowest)
        column[:] = lowest * is_own
    return profile


def _sampled(image: Array, places: Array) -> Array:
    """Bilinear values for rows of places that lie close together. OpenCV takes only so many rows, and pixels."""
    values = np.empty(places.shape, np.float32)
    corners = (places[:, 0].real.clip(0) // BLOCK + 1j * (places[:, 0].imag.clip(0) // BLOCK)) * BLOCK
    for corner in np.unique(corners).tolist() if corners.any() else [0j]:
        left, top = max(int(corner.real) - MARGIN, 0), max(int(corner.imag) - MARGIN, 0)
        block, members = image[top : top + BLOCK + 2 * MARGIN, left : left + BLOCK + 2 * MARGIN], corners == corner
        for rows in np.array_split(np.flatnonzero(members), np.count_nonzero(members) // BLOCK + 1):
            where = (places[rows] - complex(left, top)).view(np.float32).reshape(len(rows), -1, 2)
            values[rows] = cv2.remap(block, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values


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

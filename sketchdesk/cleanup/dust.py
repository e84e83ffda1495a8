"""Tells dust on a scanner's glass from dots that were meant. Lengths are in working pixels.

The two can look the same. But freckles, pupils and stipple lie in the drawing or in clusters, and dust falls anywhere.
"""

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array, as_columns

LARGEST = 4.5  # line widths across a speck, as it is inked
SLIGHT = 2.2  # line widths across one that goes just for being alone
TOUCHING = 7  # a mark this near to a line is part of it
ALONE = 70  # from any line, and from any other dot
SCATTERED, CELLS = 0.6, 6  # on a dusty page, specks lie in this share of so many parts each way
AROUND = 8  # directions; a dot with lines in nearly all of them is inside the drawing


def are_dust(places: Array, sizes: Array, lines: Array, shape: tuple[int, ...]) -> Array:
    """For marks whose `sizes` are in line widths. `places`, and the points along `lines`, are complex."""
    is_speck = sizes < LARGEST
    is_speck[is_speck] = _count_near(places[is_speck], lines[::4], TOUCHING) == 0
    specks = places[is_speck]
    if not len(specks) or not len(lines):
        return np.zeros(len(places), bool)
    cells = (as_columns(specks) / shape[::-1] * CELLS).astype(int).clip(0, CELLS - 1) @ (1, CELLS)
    counts = np.bincount(cells, minlength=CELLS**2)
    is_clear = is_speck & (_count_near(places, lines[::16], ALONE) == 0)
    if np.mean(counts > 0) > SCATTERED and is_clear.sum() > max(CELLS, 0.15 * len(specks)):
        return np.asarray(is_speck & (sizes <= 2.4 * np.percentile(sizes[is_clear], 90)))  # two may be inked as one
    is_alone = is_clear & (sizes < SLIGHT) & (_count_near(places, specks, ALONE) == 1)
    for index in np.flatnonzero(is_alone):
        sectors = (np.angle(lines[::16] - places[index]) / (2 * np.pi) * AROUND).round() % AROUND
        is_alone[index] = len(np.unique(sectors)) < AROUND - 1
    return np.asarray(is_alone)


def _count_near(places: Array, others: Array, reach: float) -> Array:
    here, there = (np.asarray(shapely.points(as_columns(each))) for each in (places, others))
    return np.bincount(shapely.STRtree(there).query(here, "dwithin", reach)[0], minlength=len(places))

"""A generator often forgets an ear, or puts an eye astray. For a symmetric subject, its better side can mend both."""

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.normal import boxes, normalised, together

ASTRIDE = 0.2  # a stroke with this share of its width on each side of the axis belongs to neither
ON_AXIS = 0.03  # of the drawing's size; and so does one whose middle is this near


def paired(lines: Polylines, side: int) -> Polylines:
    """A normalised drawing, with the strokes on one `side` (-1 or 1) of its largest mirrored onto the other."""
    box = boxes(lines)
    extent = np.ptp(box, axis=1)
    middle = box[..., 0].mean(1)
    axis = middle[largest := extent.sum(1).argmax()]
    offset = middle - axis
    is_astride = np.abs(offset) <= np.maximum((0.5 - ASTRIDE) * extent[:, 0], ON_AXIS)
    centred = Polylines(lines.points - np.outer((offset * is_astride)[lines.owner], [1, 0]), lines.counts)
    own = lines.select(~is_astride & (side * offset > 0))
    mirrored = Polylines(own.points * [-1, 1] + [2 * axis, 0], own.counts)
    is_first = np.arange(len(lines)) == largest
    return normalised(together(centred.select(is_first), own, mirrored, centred.select(is_astride & ~is_first)))

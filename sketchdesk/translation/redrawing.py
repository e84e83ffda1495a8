"""A translation as strokes: the artist's own where they were kept, and the rest in their pen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.drawing import cutting
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import Ink, Sample, Stroke
from sketchdesk.drawing.pen import PenStyle, pen_strokes
from sketchdesk.drawing.polylines import Polylines

DRAWN_AT = 350  # screen pixels; added lines are smoothed as if drawn at this size


def redrawn(strokes: Sequence[Stroke], kept: Array, added: Polylines, pen: PenStyle, size: float) -> Ink:
    own: list[Stroke] = []
    for index, start, end in kept:
        line = cutting.probe(stroke := strokes[int(index)])
        share = line.arc / max(line.lengths[0], 1e-9)
        own += cutting.kept_parts(stroke, line, (share >= start - 1e-9) & (share <= end + 1e-9))
    pressures = [stroke.samples[:, Sample.PRESSURE] for stroke in strokes if stroke.samples is not None]
    if not pressures:  # traced ink, whose weight the pen should match
        pen = replace(pen, size=float(np.median([usual_width(stroke) for stroke in strokes])))
    pressure = float(np.median(np.concatenate(pressures))) if pressures else 1
    return (*own, *pen_strokes(added, replace(pen, smoothing=0.4), DRAWN_AT / size, pressure))

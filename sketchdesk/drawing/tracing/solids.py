"""Traces areas of solid black."""

import cv2
import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.smoothing import smooth

SMALLEST_AREA = 6  # square pixels, for a shape or a hole in one


def trace_solids(mask: Array) -> list[Solid]:
    # At twice the size, the boundary pixels' centres lie within a quarter of a pixel of the true edge.
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    if not width:
        return []
    doubled = mask[y : y + height, x : x + width].astype(np.uint8).repeat(2, 0).repeat(2, 1)
    contours, hierarchy = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    kept = [index for index, contour in enumerate(contours) if cv2.contourArea(contour) >= 4 * SMALLEST_AREA]
    # OpenCV runs outer edges anticlockwise on the screen, and strokes run clockwise.
    rings = [(np.vstack([contours[index][:, 0], contours[index][0]])[::-1] + 0.5) / 2 + (x, y) for index in kept]
    edges = Polylines.of(rings).resampled(1)
    edges = Polylines(edges.blur(edges.points, 1, np.isin(edges.arc, [0, *edges.lengths])), edges.counts)
    lines, corners = smooth(edges, 1.6)
    shapes: dict[int, list[Array]] = {}
    for index, ring in zip(kept, curves.fit(lines, 0.4, corners).split(), strict=True):
        parent = int(hierarchy[0, index, 3])
        shapes.setdefault(index if parent < 0 else parent, []).append(ring)
    return [Solid(tuple(rings)) for rings in shapes.values()]

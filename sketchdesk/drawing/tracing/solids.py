"""Traces filled shapes, to a fraction of a pixel."""

import cv2
import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, sample
from sketchdesk.drawing.ink import Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.smoothing import smooth

STEP = 0.7  # pixels between the points of an edge; with fewer, a highlight of two pixels would lose its shape
TOLERANCE = 0.15  # pixels between an edge and its curves


def trace_solids(cover: Array, smallest: float = 6, smallest_hole: float = 6) -> list[Solid]:
    """The shapes in which `cover` is over a half. The least areas are in square pixels."""
    x, y, width, height = cv2.boundingRect((cover > 0.5).view(np.uint8))
    if not width:
        return []
    left, top = max(x - 2, 0), max(y - 2, 0)
    cover = np.pad(cover[top : y + height + 2, left : x + width + 2], 1)
    # At twice the size, the boundary pixels' centres lie within a quarter of a pixel of the true edge.
    doubled = cv2.resize(cv2.convertScaleAbs(cover, alpha=255), None, fx=2, fy=2) > 127
    contours, hierarchy = cv2.findContours(doubled.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return []
    parents: Array = hierarchy[0, :, 3]
    areas = np.array([cv2.contourArea(contour) for contour in contours]) / 4
    kept = np.flatnonzero(
        np.where(parents < 0, areas >= smallest, (areas >= smallest_hole) & (areas[parents] >= smallest))
    )
    # OpenCV runs outer edges anticlockwise on the screen, and strokes run clockwise.
    rings = [(np.vstack([contours[index][:, 0], contours[index][0]])[::-1] + 0.5) / 2 for index in kept.tolist()]
    edges = _on_level(Polylines.of(rings), cover)
    lines, corners = smooth(Polylines(edges.points / STEP, edges.counts).resampled(1), 1.8)
    chains = curves.fit(Polylines(lines.points * STEP + (left - 1, top - 1), lines.counts), TOLERANCE, corners)
    shapes: dict[int, list[Array]] = {}
    for index, ring in zip(kept.tolist(), chains.split(), strict=True):
        shapes.setdefault(index if parents[index] < 0 else int(parents[index]), []).append(ring)
    return [Solid(tuple(rings)) for rings in shapes.values()]


def _on_level(edges: Polylines, cover: Array) -> Polylines:
    """One Newton step down the slope, to where `cover` is exactly a half."""
    at = edges.positions
    slope = (
        sample(cover, at + 0.5) - sample(cover, at - 0.5) + 1j * (sample(cover, at + 0.5j) - sample(cover, at - 0.5j))
    )
    steepness = np.maximum(np.abs(slope), 0.05)
    moved = at - slope / steepness * np.minimum((sample(cover, at) - 0.5) / steepness, 0.5)
    return Polylines(as_columns(moved), edges.counts)

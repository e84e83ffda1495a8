"""The ruling that was left out of a page, as a picture and as lines for when it is to be kept."""

import cv2
import numpy as np

from sketchdesk.cleanup.page.working import Working
from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.tracer import trace_routes

LEAST_SHARE = 0.01  # of the page; the network sees a trace of ruling in any straight pale line
WIDEST_BREAK = 14  # working pixels; the drawing hides what it crosses


def ruling_of(page: Working, planes: Planes) -> Array | None:
    """In bytes: what was found by its period, or else what the network dropped by itself."""
    if page.ruling is not None:
        return page.ruling
    return planes.ruling if np.mean(planes.ruling[::3, ::3] > 128) > LEAST_SHARE else None


def ruled_lines(ruling: Array) -> Polylines:
    """With a third column of weight, as hatching has."""
    lines = trace_routes(cv2.GaussianBlur(ruling, (0, 0), 0.8) * np.float32(1 / 255), 0.25, 0.45, WIDEST_BREAK).lines
    return Polylines(np.column_stack([lines.points, np.ones(len(lines.points))]), lines.counts)

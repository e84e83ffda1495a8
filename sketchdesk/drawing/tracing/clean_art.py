"""Traces a picture that is already clean line art, with no network."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.ink import Ink, scaling, transformed
from sketchdesk.drawing.tracing.solids import trace_solids
from sketchdesk.drawing.tracing.tracer import fit_strokes, trace_routes

LINE_WIDTH = 3.5  # pixels; the picture is resized until its usual line has this width
LONGEST_EDGE = 1600
SMALLEST_CORE = 16  # pixels; the deep middle of a junction is smaller than that of a black
HAIRLINE = 0.45  # the palest line that is darkened all the way to black


def trace_clean_art(ink: Array) -> Ink:
    """`ink` runs from 0 (paper) to 1 (black). Each solid comes with a stroke around its edge."""
    # A hairline is grey in a picture. It is darkened, so that it stays in one piece, and then measured as it was.
    peak = cv2.GaussianBlur(cv2.dilate(ink, np.ones((3, 3), np.uint8)), (0, 0), 0.7).clip(HAIRLINE, 1)
    is_broad = cv2.dilate(cv2.erode(ink, np.ones((5, 5), np.uint8)), np.ones((7, 7), np.uint8)) > 0.15
    peak[is_broad] = 1
    ink = ink / peak
    depth = _depth(ink)
    crest = depth[(depth > 0) & (depth >= cv2.blur(depth, (3, 3)) + 0.25)]
    if not crest.size:
        return ()
    usual_width = max(2 * float(np.median(crest)) - 0.5, 1.5)
    scale = min(LINE_WIDTH / usual_width, LONGEST_EDGE / max(ink.shape))
    size = max(round(ink.shape[1] * scale), 1), max(round(ink.shape[0] * scale), 1)
    small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC).clip(0, 1)

    depth = _depth(small)
    _, cores, stats, _ = cv2.connectedComponentsWithStats((depth > 1.25 * LINE_WIDTH).astype(np.uint8))
    core = np.append(False, stats[1:, cv2.CC_STAT_AREA] >= SMALLEST_CORE).astype(np.uint8)[cores.astype(np.intp)]
    solid = (cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))) > 0) & (depth > 1.5)
    lines = np.where(solid & (depth > LINE_WIDTH), 0, small).astype(np.float32)
    depth = _depth(lines)
    relief = cv2.GaussianBlur(depth + lines, (0, 0), 0.7)
    ridge = (depth > 0) * relief / np.maximum(cv2.GaussianBlur(cv2.dilate(relief, np.ones((5, 5))), (0, 0), 1.5), 1)

    routes = trace_routes(ridge.astype(np.float32), 0.05, 0.5).lines
    widths = np.maximum(2 * sample(depth, routes.positions) - 0.5, 1) * sample(peak, routes.positions / scale)
    traced: Ink = (*trace_solids(solid.astype(np.float32)), *fit_strokes(routes, routes.blur(widths, 3)))
    return transformed(traced, scaling(ink.shape[1] / size[0], ink.shape[0] / size[1]))


def _depth(ink: Array) -> Array:
    return cv2.distanceTransform((ink > 0.45).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)

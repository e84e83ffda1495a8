"""Chooses the size at which the network sees a page. It comes from the strokes, so the dpi does not matter."""

from itertools import pairwise

import cv2
import numpy as np

from sketchdesk.cleanup import paper
from sketchdesk.drawing.arrays import Array

PROBE_PIXELS = 800_000
MOST_PIXELS = 14_000_000  # at working size
MOST_ENLARGEMENT = 2.0


def resized(image: Array, scale: float) -> Array:
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    if scale >= 1:
        return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC)
    if (step := int(1 / (1.5 * scale))) > 1 and min(image.shape[:2]) >= step:
        image = cv2.resize(
            image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA
        )  # whole steps are far quicker
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def probe_scale(grey: Array) -> float:
    return min(float(np.sqrt(PROBE_PIXELS / grey.size)), MOST_ENLARGEMENT)


def limited(scale: float, grey: Array) -> float:
    return min(scale, MOST_ENLARGEMENT, float(np.sqrt(MOST_PIXELS / grey.size)))


def working_scale(grey: Array) -> float:
    scale = probe_scale(grey)
    change = _change(resized(grey, scale))
    while (
        change > 1.15 and scale < 0.5 and limited(2 * scale, grey) == 2 * scale
    ):  # lines too fine to judge at this size
        scale *= 2
        change = max(_change(resized(grey, scale)), 0.55)
    return limited(scale * change, grey)


def _change(probe: Array) -> float:
    """Thick lines and loose bundles have their contrast in coarser bands than fine lines do."""
    dark = paper.normalise(paper.darkness(probe)).clip(-1, 1.2)
    blurs = [cv2.GaussianBlur(dark, (0, 0), sigma) for sigma in (1.4, 2.8, 5.6, 11.2)]
    fine, middle, coarse = (np.log2(np.mean((a - b).clip(0) ** 2) + 1e-9) / 2 for a, b in pairwise(blurs))
    coarseness = (middle - fine) + (coarse - middle) / 2
    return float(2 ** np.clip(-0.54 - 1.7 * coarseness, -1.5, 0.35))

"""Tells coloured pencil from the graphite over it."""

import cv2
import numpy as np

from sketchdesk.cleanup.page import paper
from sketchdesk.drawing.arrays import Array

COLOURED = 0.22  # the least saturation of a coloured pencil's mark
LEAST_SHARE = 0.06  # of the marks; with less graphite than this, the colour is the drawing itself


def coloured_share(darkness: Array) -> tuple[Array, str] | None:
    """How much of each pixel's darkness is coloured pencil, and that pencil's colour. None unless there are both."""
    # JPEG blurs colour more than brightness, so both are compared after a blur of our own.
    dark = np.stack([cv2.GaussianBlur(channel, (0, 0), 1.2) for channel in cv2.split(darkness)])
    most, least = dark.max(0), dark.min(0)
    level = paper.ink_level(most)
    saturation = (most - least) / np.maximum(most, 0.1 * level)
    marked = most > 0.3 * level
    is_coloured = marked & (saturation > COLOURED)
    if not LEAST_SHARE / 3 < is_coloured.sum() / max(marked.sum(), 1) < 1 - LEAST_SHARE:
        return None
    pencil = float(np.percentile(saturation[is_coloured], 50))
    grey = min(float(np.percentile(saturation[marked & ~is_coloured], 50)), 0.4 * pencil)
    hue = np.median(dark[:, is_coloured] / most[is_coloured], 1)
    colour = "#" + bytes(np.rint(255 * (1 - 0.8 * hue)).clip(0, 255).astype(np.uint8)).hex()
    return ((saturation - grey) / (0.85 * pencil - grey)).clip(0, 1), colour

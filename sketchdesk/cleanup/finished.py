"""Recognises ink that is already finished, so that it comes back with its own edges."""

from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blend, blurred, doubled, halved, ramp
from sketchdesk.drawing.arrays import Array

PALEST = 0.8  # ink; anything paler is pencil
COPIED = 0.74, 0.82  # the range over which the overlap of the network's ink with the page's black comes to count
LETTER = 64  # pixels; the longest side of a small mark
REACH = 12  # pixels over which that overlap is taken


def with_finished_ink(planes: Planes, black: Array) -> Planes:
    """Where the page is in ink and the network has only copied it, the page itself is the better picture.

    The planes are changed in place, to spare memory.
    """
    half = halved(black)
    if np.count_nonzero(half > 0.75 * PALEST) < 4:
        return planes
    darkest = cv2.dilate(halved(cv2.dilate(black, np.ones((3, 3), np.uint8))), np.ones((3, 3), np.uint8))
    own = (black / doubled(darkest.clip(PALEST, 1), black.shape)).clip(0, 1)
    shared, total = (blurred(halved(pick(planes.ink, own)), REACH / 2) for pick in (np.minimum, np.maximum))
    is_finished = ramp(shared / (total + 0.003), *COPIED)
    depth = blurred(darkest * half**2, REACH / 2) / (blurred(half**2, REACH / 2) + 1e-4)
    is_finished *= ramp(depth, PALEST - 0.03, PALEST + 0.04)
    if not is_finished.any():
        return planes
    np.minimum(own, cv2.dilate(planes.ink, np.ones((3, 3), np.uint8)), out=own)  # without its dust and grain
    share = doubled(is_finished, black.shape).clip(0, 1)
    blend(planes.ink, own, share)
    small = _small_marks(planes.ink > 0.5, share)
    np.multiply(planes.line, 1 - small, out=planes.line)
    np.maximum(planes.solid, small, out=planes.solid)
    return replace(planes, is_finished=is_finished)


def _small_marks(is_inked: Array, is_finished: Array) -> Array:
    """Letters, dots and dashes are kept as shapes, since strokes would round off their corners."""
    count, numbered, stats, _ = cv2.connectedComponentsWithStats(is_inked.view(np.uint8))
    labels = np.asarray(numbered, np.int32)
    is_small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) < LETTER
    is_small &= np.bincount(labels[is_inked], is_finished[is_inked], count) > 0.7 * stats[:, cv2.CC_STAT_AREA]
    small = np.zeros(labels.shape, np.uint8)
    small[is_inked] = is_small[labels[is_inked]]
    return cv2.dilate(small, np.ones((3, 3), np.uint8))

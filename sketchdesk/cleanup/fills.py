"""Settles the blacks that the network only suspects, such as a large iris that is greyed in.

The black follows the rough's own tone, so it grows by degrees as the shading deepens, and highlights stay open.
"""

from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, doubled, halved
from sketchdesk.drawing.arrays import Array

# Shading of TONE is black if the network gives it a probability of HINT. Lower values fill more eyes, and more bundles.
TONE, HINT = 0.5, 0.09
DARKEST = 0.7  # darker tone counts for no more, since a bundle of lines is dark too
STEEPNESS = 7  # of the log odds, against tone
BARE, VETO = 0.25, 3  # beside a black that the network is sure of, its ink below BARE counts this much against
NARROWEST = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # a narrower fill would be a burr on a line


def filled(planes: Planes, near: Planes, far: Planes, dark: Array) -> Planes:
    """`far` is the view at half the size, in which a large iris is a small one."""
    near_solid = halved(near.solid)
    hint = np.maximum(_blurred(near_solid, 0.7), far.solid)
    tone = _blurred(halved(np.ascontiguousarray(dark)), 0.7)
    tone /= _blurred(cv2.dilate(tone, np.ones((7, 7), np.uint8)), 2).clip(1)  # in a very dark eye, even whites are grey
    odds = np.log(hint.clip(1e-4, 0.9) / HINT) + STEEPNESS * (np.minimum(tone, DARKEST) - TONE)
    is_decided = _blurred(cv2.dilate(near_solid, np.ones((9, 9), np.uint8)), 2)
    odds += VETO * is_decided * np.log(halved(near.ink).clip(1e-3, BARE) / BARE)
    fill = cv2.morphologyEx(doubled(0.5 + 0.5 * odds.clip(-3, 3), dark.shape).clip(0, 1), cv2.MORPH_OPEN, NARROWEST)
    line = planes.line * (1 - cv2.erode(fill, np.ones((3, 3), np.uint8)))
    return replace(planes, ink=np.maximum(planes.ink, fill), line=line, solid=np.maximum(planes.solid, fill))


def _blurred(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigma)

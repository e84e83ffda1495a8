"""Settles the blacks that the network only suspects, such as a large iris that is greyed in.

The black follows the rough's own tone, so it grows by degrees as the shading deepens, and highlights stay open.
"""

from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blurred, doubled, halved
from sketchdesk.drawing.arrays import Array

# Shading of TONE is black if the network gives it a probability of HINT. Lower values fill more eyes, and more bundles.
TONE, HINT = 0.5, 0.09
DARKEST = 0.7  # darker tone counts for no more, since a bundle of lines is dark too
STEEPNESS = 7  # of the log odds, against tone
BARE, VETO = 0.25, 3  # beside a black that the network is sure of, its ink below BARE counts this much against
HIGHLIGHT = 0.28  # the darkest tone that one can have
BODY = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))
MOTTLE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
NARROWEST = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # a narrower fill would be a burr on a line


def filled(planes: Planes, near: Planes, far_solid: Array, dark: Array, is_rough: Array) -> Planes:
    """`far_solid` and `is_rough` are at half the size, where a large iris is a small one."""
    near_solid = halved(near.solid)
    hint = np.maximum(blurred(near_solid, 0.7), far_solid)
    hint = cv2.morphologyEx(hint, cv2.MORPH_CLOSE, MOTTLE)
    tone = blurred(halved(dark), 0.7)
    tone /= blurred(cv2.dilate(tone, np.ones((7, 7), np.uint8)), 2).clip(1)  # in a very dark eye, even whites are grey
    odds = np.log(hint.clip(1e-4, 0.9) / HINT) + STEEPNESS * (np.minimum(tone, DARKEST) - TONE)
    is_decided = blurred(cv2.dilate(near_solid, np.ones((9, 9), np.uint8)), 2)
    is_pale = ((DARKEST - tone) / 0.25).clip(0, 1)  # a black is often mottled, but only its highlights are pale
    odds += VETO * is_decided * is_pale * np.log(halved(near.ink).clip(1e-3, BARE) / BARE)
    odds = odds.clip(-3, 3)
    # Within a broad black, only what is really pale stays open.
    body = cv2.morphologyEx(cv2.morphologyEx(odds, cv2.MORPH_CLOSE, MOTTLE), cv2.MORPH_OPEN, BODY)
    odds = np.maximum(odds - 4 * (1 - is_rough), np.minimum(body, 2 * STEEPNESS * (blurred(tone, 1) - HIGHLIGHT)))
    fill = cv2.morphologyEx(doubled(0.5 + 0.5 * odds, dark.shape).clip(0, 1), cv2.MORPH_OPEN, NARROWEST)
    line = planes.line * (1 - cv2.erode(fill, np.ones((3, 3), np.uint8)))
    return replace(planes, ink=np.maximum(planes.ink, fill), line=line, solid=np.maximum(planes.solid, fill))

"""Settles the blacks that the network only suspects, such as a large iris that is greyed in.

The black follows the rough's own tone, so it grows by degrees as the shading deepens, and highlights stay open.
The work is done at half the working size.
"""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blurred, doubled, halved, ramp
from sketchdesk.drawing.arrays import Array

# Shading of TONE is black if the network gives it a probability of HINT. Lower values fill more eyes, and more bundles.
TONE, HINT = 0.5, 0.08
DARKEST = 0.7  # darker tone counts for no more, since a bundle of lines is dark too
STEEPNESS = 7  # of the log odds, against tone
MOST_GAIN = 20  # by which the far view may raise the near one's probability; it cannot tell crowded lines from a black
BARE, VETO = 0.25, 3  # beside a black that the network is sure of, its ink below BARE counts this much against
SHADED = 0.26, 0.34  # the range of tone over which a broad area comes to count as shaded
BROAD = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (19, 19))
INTO_CORNERS = 8  # steps by which broad shading is followed where it narrows
NARROWEST = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # at full size; a narrower fill is a burr on a line


def add_fills(planes: Planes, near: Planes, far_solid: Array, dark: Array, is_rough: Array) -> None:
    """Changes `planes` in place, to spare memory.

    `far_solid` and `is_rough` are at half the size, where a large iris is a small one.
    """
    near_solid, near_ink = halved(near.solid), halved(near.ink).clip(1e-3)
    tone = blurred(halved(dark), 0.7)
    tone /= blurred(cv2.dilate(tone, np.ones((7, 7), np.uint8)), 2).clip(1)  # in a very dark eye, even whites are grey
    hint = np.maximum(blurred(near_solid, 0.7), np.minimum(far_solid, MOST_GAIN * blurred(near_solid, 2)))
    odds = _log_odds(hint) + STEEPNESS * (np.minimum(tone, DARKEST) - TONE)
    is_decided = blurred(cv2.dilate(near_solid, np.ones((9, 9), np.uint8)), 2)
    odds = (odds + VETO * is_decided * np.log(np.minimum(near_ink / BARE, 1))).clip(-3, 3) - 4 * (1 - is_rough)

    # Graphite is mottled. Broad shading that no line crosses is black or white as a whole.
    is_plain = ramp(blurred(tone, 1.2), *SHADED) * (1 - ramp(halved(near.line), 0.25, 0.35))
    is_broad = cv2.morphologyEx(is_plain * is_rough, cv2.MORPH_OPEN, BROAD)
    for _ in range(INTO_CORNERS):
        is_broad = np.minimum(cv2.dilate(is_broad, np.ones((3, 3), np.uint8)), is_plain)
    mean_hint = blurred(np.maximum(hint, far_solid) * is_broad, 10) / (blurred(is_broad, 10) + 0.02)
    whole = 3 * _log_odds(mean_hint).clip(-1, 1)
    is_within_rim = ramp(blurred(tone, 0.8), 0.1, SHADED[1])
    is_broad = cv2.dilate(is_broad, np.ones((3, 3), np.uint8)) * is_within_rim
    odds = np.maximum(odds, whole - 6 * (1 - is_broad))

    fill = cv2.morphologyEx(doubled(0.5 + 0.5 * odds, dark.shape).clip(0, 1), cv2.MORPH_OPEN, NARROWEST)
    np.multiply(planes.line, 1 - cv2.erode(fill, NARROWEST), out=planes.line)
    for plane in (planes.ink, planes.solid):
        np.maximum(plane, fill, out=plane)


def _log_odds(probability: Array) -> Array:
    return np.asarray(np.log(probability.clip(1e-4, 0.9) / HINT))

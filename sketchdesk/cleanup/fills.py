"""Settles the blacks that the network only suspects, such as a large iris that is greyed in.

The network says roughly where there is a black, its lines say where that ends, and the rough's own tone says where the
highlights are. The work is done at half the working size.
"""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blurred, doubled, halved, ramp
from sketchdesk.drawing.arrays import Array

# Each pair is the range over which a measure comes to count. Lower values fill more eyes, and more bundles of lines.
SHADED = 0.28  # tone, as a share of the darkest nearby, or of a firm line
PEAK = 0.25, 0.4  # the highest probability of a black nearby
OWN = 0.33, 0.53  # a place's own probability, as a share of that
BROAD = 5  # a narrower patch of shading is a line
GAP = 5  # a narrower gap between a black and a line is filled too, if it is shaded
NARROWEST = 5  # at full size; a narrower fill is a burr on a line
SM, BL = 0.7, 1.0
REL = 0.52, 0.95
DARK = 0.62, 0.8
CROWDED = 0.17, 0.25
DEC = 0.7, 0.95


def add_fills(planes: Planes, near: Planes, far_solid: Array, dark: Array, is_rough: Array) -> None:
    """Changes `planes` in place, to spare memory.

    `far_solid` and `is_rough` are at half the size, where a large iris is a small one.
    """
    hint = blurred(np.maximum(halved(near.solid), far_solid) * is_rough, BL)
    peak = cv2.blur(cv2.dilate(hint, np.ones((15, 15), np.uint8)), (7, 7))
    tone = blurred(halved(dark), 0.6)
    usual = blurred(tone * hint, 4) / (blurred(hint, 4) + 1e-3)
    is_drawn = np.maximum(
        ramp(blurred(halved(near.line), 4), *CROWDED),
        ramp(cv2.blur(cv2.dilate(blurred(halved(near.solid), 1), np.ones((11, 11), np.uint8)), (7, 7)), *DEC),
    ) * ramp(usual, *DARK)
    least = np.maximum(usual * (REL[0] + (REL[1] - REL[0]) * is_drawn), SHADED)
    is_shaded = ramp(tone / least, 0.8, 1.2)
    fill = np.minimum(np.minimum(ramp(hint / (peak + 1e-3), *OWN), ramp(peak, *PEAK)), is_shaded)
    fill = cv2.morphologyEx(fill, cv2.MORPH_OPEN, _disc(BROAD))
    inked = np.maximum(fill, ramp(halved(near.ink), 0.25, 0.5))
    gaps = np.minimum(cv2.morphologyEx(inked, cv2.MORPH_CLOSE, _disc(GAP)) - inked, ramp(tone / least, 0.6, 0.9))
    fill = np.maximum(fill, np.minimum(cv2.dilate(gaps, _disc(3)), cv2.dilate(fill, _disc(GAP))))
    fill = cv2.morphologyEx(doubled(blurred(fill, SM), dark.shape).clip(0, 1), cv2.MORPH_OPEN, _disc(NARROWEST))
    np.multiply(planes.line, 1 - cv2.erode(fill, _disc(NARROWEST)), out=planes.line)
    for plane in (planes.ink, planes.solid):
        np.maximum(plane, fill, out=plane)


def _disc(width: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))

"""Settles the blacks that the network only suspects, such as a large iris that is greyed in.

The network says roughly where there is a black, and the rough's own tone says where its edges and highlights are.
The work is done at half the working size.
"""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blurred, doubled, halved, ramp
from sketchdesk.drawing.arrays import Array

# Each pair is the range over which a measure comes to count. Lower values fill more eyes, and more bundles of lines.
SHADED = 0.26, 0.42  # tone, as a share of the darkest nearby, or of a firm line
HINT = 0.12, 0.24  # the mean probability of a black, over the shading around a place
REACH = 4  # of that mean
FAR = 0.8  # how far the far view is believed; it cannot tell crowded lines from a black
BROAD = 5  # a narrower patch of shading is a line
INTO_CORNERS = 3  # steps by which a fill follows its shading where that narrows
NARROWEST = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # at full size; a narrower fill is a burr on a line
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def add_fills(planes: Planes, near: Planes, far_solid: Array, dark: Array, is_rough: Array) -> None:
    """Changes `planes` in place, to spare memory.

    `far_solid` and `is_rough` are at half the size, where a large iris is a small one.
    """
    hint = np.maximum(halved(near.solid), FAR * far_solid) * is_rough
    tone = blurred(halved(dark), 0.8)
    tone /= blurred(cv2.dilate(tone, np.ones((7, 7), np.uint8)), 2).clip(1)  # in a very dark eye, even whites are grey
    is_shaded = ramp(tone, *SHADED)
    is_broad = cv2.morphologyEx(is_shaded, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (BROAD, BROAD)))
    # Graphite is mottled, so a patch is black or white as a whole.
    fill = is_broad * ramp(blurred(hint * is_broad, REACH) / (blurred(is_broad, REACH) + 0.05), *HINT)
    for _ in range(INTO_CORNERS):
        fill = np.minimum(cv2.dilate(fill, CROSS), is_shaded)
    fill = cv2.morphologyEx(
        doubled(blurred(cv2.erode(fill, CROSS) if ERODE else fill, SM), dark.shape).clip(0, 1),
        cv2.MORPH_OPEN,
        NARROWEST,
    )
    np.multiply(planes.line, 1 - fill, out=planes.line) if KILL else np.multiply(
        planes.line, 1 - cv2.erode(fill, NARROWEST), out=planes.line
    )
    for plane in (planes.ink, planes.solid):
        np.maximum(plane, fill, out=plane)


ERODE, SM, KILL = 1, 0.9, 0

"""Decides which areas are solid black. Lengths are in working pixels."""

import cv2
import numpy as np

from sketchdesk.cleanup.tiles import Planes
from sketchdesk.drawing.arrays import Array

B = {"maybe": 0.1, "eye": 0.22, "large": 0.5, "alone": 0.1}
SMALL = 500  # square pixels; up to here an enclosed area is probably an eye, which an inker fills readily
WALL = 0.45


def solid_areas(planes: Planes) -> Array:
    """An area that lines enclose is black or white as a whole, since half a fill looks like a blot."""
    solid = np.zeros(planes.solid.shape, np.uint8)
    count, patches, stats, _ = cv2.connectedComponentsWithStats((planes.solid > B["maybe"]).astype(np.uint8))
    for patch in range(1, count):
        x, y, width, height, area = stats[patch].tolist()
        if area >= 6:
            around = np.s_[max(y - 4, 0) : y + height + 4, max(x - 4, 0) : x + width + 4]
            solid[around] |= _settle(patches[around] == patch, planes.solid[around], planes.line[around])
    return solid


def _settle(patch: Array, chance: Array, line: Array) -> Array:
    is_open = (line < WALL) | (chance > 0.8)
    # Each part of the patch between lines is judged by itself, together with any specks of paper inside it.
    count, cells = cv2.connectedComponents(is_open.astype(np.uint8), connectivity=4)
    cells = cells.astype(np.intp)
    size = np.bincount(cells.ravel(), minlength=count)
    in_patch = np.bincount(cells.ravel(), patch.ravel(), count)
    mass = np.bincount(cells.ravel(), (chance * patch).ravel(), count)
    is_enclosed = in_patch > 0.7 * size
    judged = np.where(is_enclosed, size, np.maximum(in_patch, 1))
    needed = np.interp(patch.sum(), [SMALL / 2, 2 * SMALL], [B["eye"], B["large"]]) + B["alone"] * ~is_enclosed
    is_black = mass > needed * judged
    is_black[0] = False
    black = (is_black[cells] & (is_enclosed[cells] | (patch & (chance > 0.55 * (mass / judged)[cells])))).astype(
        np.uint8
    )
    # The fill runs on to the middle of the lines around it, and over those between two black parts.
    grown = np.asarray(cv2.dilate(black, np.ones((3, 3), np.uint8)), np.uint8) & (~is_open | patch)
    closed = cv2.morphologyEx(
        black | grown, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    return np.asarray(closed | black)

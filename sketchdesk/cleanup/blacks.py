"""Decides which areas are solid black. Lengths are in working pixels."""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array

HINT = 0.1  # the least chance of black that is looked into
EYE, LARGE, UNBOUNDED = 0.22, 0.5, 0.1  # the mean chance that a small and a large area need, and more if it is open
DOUBT = 0.38  # the power that lifts a chance
SMALL = 500  # square pixels; up to here an enclosed area is probably an eye, which an inker fills readily
WALL = 0.45  # a line this high bounds a fill
SHADED, BARE = 0.4, 0.2  # of a firm line's darkness
BROAD = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
NEIGHBOURS = np.ones((3, 3), np.uint8)


def solid_areas(planes: Planes, dark: Array) -> Array:
    """An area that lines enclose is black or white as a whole, since half a fill looks like a blot."""
    solid = np.zeros(planes.solid.shape, np.uint8)
    count, patches, stats, _ = cv2.connectedComponentsWithStats((planes.solid > HINT).astype(np.uint8))
    for patch in range(1, count):
        x, y, width, height, area = stats[patch].tolist()
        if area >= 6:
            around = np.s_[max(y - 4, 0) : y + height + 4, max(x - 4, 0) : x + width + 4]
            chance, tone = planes.solid[around], cv2.GaussianBlur(dark[around], (0, 0), 0.8)
            if area < 2 * SMALL:  # a small patch that is shaded right across gets the benefit of the doubt
                chance = np.where(cv2.morphologyEx(tone, cv2.MORPH_OPEN, BROAD) > SHADED, chance**DOUBT, chance)
            black = _settle(patches[around] == patch, chance, planes.line[around]) & ~_highlights(chance, tone)
            solid[around] |= black
    return solid


def _highlights(chance: Array, tone: Array) -> Array:
    """Bare paper that the network leaves white too, even if no line closes it off."""
    bare = ((tone < BARE) & (chance < 0.3)).astype(np.uint8)
    return (cv2.dilate(bare, NEIGHBOURS, iterations=2) > 0) & (chance < 0.5) & (tone < 0.8)


def _settle(patch: Array, chance: Array, line: Array) -> Array:
    is_open = (line < WALL) | (chance > 0.8)
    # Each part of the patch between lines is judged by itself, together with any specks of paper inside it.
    count, labels = cv2.connectedComponents(is_open.astype(np.uint8), connectivity=4)
    cells = labels.astype(np.intp)
    size, in_patch, mass = (
        np.bincount(cells.ravel(), each.ravel(), count) for each in (cells >= 0, patch, chance * patch)
    )
    is_enclosed = in_patch > 0.7 * size
    judged = np.where(is_enclosed, size, in_patch).clip(1)
    needed = np.interp(patch.sum(), [SMALL / 2, 2 * SMALL], [EYE, LARGE]) + UNBOUNDED * ~is_enclosed
    is_black = mass > needed * judged
    is_black[0] = False
    black = is_black[cells] & (is_enclosed[cells] | (patch & (chance > 0.55 * (mass / judged)[cells])))
    # The fill runs on to the middle of the lines around it, and over those between two black parts.
    grown = (cv2.dilate(black.astype(np.uint8), NEIGHBOURS) > 0) & (~is_open | patch)
    closed = cv2.morphologyEx(
        (black | grown).astype(np.uint8), cv2.MORPH_CLOSE, NEIGHBOURS, borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    return np.asarray(black | (closed > 0))

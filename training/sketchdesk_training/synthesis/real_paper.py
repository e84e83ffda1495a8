"""Cuts patches of bare paper out of real roughs and blank sheets, for synthetic pages to be drawn on."""

from pathlib import Path

import cv2
import numpy as np

from sketchdesk.cleanup.page import paper
from sketchdesk.drawing.arrays import Array
from sketchdesk.formats.scan import read_scan

PATCH = 160
LONGEST_EDGE = 1600  # about the size at which pages are cleaned
MOST_PATCHES = 4  # from one picture
HIGHEST_PEAK = 5  # standard deviations; a patch with anything darker has a mark on it


def bare_patches(picture: Path) -> list[Array]:
    """Brightness around 1."""
    grey = read_scan(picture).grey()
    scale = min(LONGEST_EDGE / max(grey.shape), 1)
    if min(grey.shape) * scale < PATCH:
        return []
    dark = paper.darkness(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    marks = cv2.GaussianBlur(dark, (0, 0), 1.2)
    rows, columns = (range(0, side - PATCH + 1, PATCH) for side in dark.shape)
    bare = []
    for place in (np.s_[y : y + PATCH, x : x + PATCH] for y in rows for x in columns):
        low, middle = np.percentile(marks[place], [16, 50])
        if 0.002 < dark[place].std() < 0.05 and marks[place].max() - middle < HIGHEST_PEAK * (middle - low):
            bare.append(1 - dark[place] + dark[place].mean())
    return bare[:: len(bare) // MOST_PATCHES + 1]

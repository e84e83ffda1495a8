"""Cuts patches of bare paper out of real roughs, for synthetic pages to be drawn on."""

from pathlib import Path

import cv2
import numpy as np

from sketchdesk.cleanup import paper
from sketchdesk.drawing.arrays import Array
from sketchdesk.formats.scan import read_scan

PATCH = 96
LONGEST_EDGE = 1300  # about the size at which pages are cleaned
MOST_PATCHES = 4  # from one rough


def bare_patches(rough: Path) -> list[Array]:
    """Brightness around 1."""
    grey = read_scan(rough).grey()
    scale = min(LONGEST_EDGE / max(grey.shape), 1)
    if min(grey.shape) * scale < PATCH:
        return []
    dark = paper.darkness(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    marks = cv2.GaussianBlur(dark, (0, 0), 1.2) / paper.ink_level(dark)
    rows, columns = (range(0, side - PATCH + 1, PATCH) for side in dark.shape)
    places = [np.s_[y : y + PATCH, x : x + PATCH] for y in rows for x in columns]
    bare = [dark[place] for place in places if marks[place].max() < 0.12 and 0.002 < dark[place].std() < 0.02]
    return [1 - patch for patch in bare[:: len(bare) // MOST_PATCHES + 1]]

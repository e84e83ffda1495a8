"""Takes paper and lighting out of a scan, leaving how dark the pencil is at each pixel."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array

SHRINK = 4  # the paper is estimated at this fraction of the size
WIDEST_MARK = 13  # in shrunk pixels; anything wider is lighting, unless it is a solid black
SOLID_BLACK = 0.45  # an enclosed area darker than this share of the paper around it is ink
FAINTEST_INK = 0.05  # share of the paper's brightness


def dark_on_light(grey: Array) -> Array:
    """Chalk on a dark ground is turned over. Its marks stand out above the paper, where pencil's fall below."""
    step = max(round((grey.size / 400_000) ** 0.5), 1)
    small = np.ascontiguousarray(grey[::step, ::step])
    if np.median(small) > 150:
        return grey
    marks = small.astype(np.float32) - cv2.medianBlur(small, 15)
    above, below = (float(np.mean(np.maximum(sign * marks - 6, 0) ** 2)) for sign in (1, -1))
    return 255 - grey if above > 2 * below else grey


def darkness(grey: Array) -> Array:
    """0 on paper and 1 on black, with the paper's grain left in as small values of either sign."""
    height, width = grey.shape
    small = cv2.resize(grey, (-(-width // SHRINK), -(-height // SHRINK)), interpolation=cv2.INTER_AREA)
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (WIDEST_MARK, WIDEST_MARK))
    # Repeating the border keeps a vignette, or the desk beside the page, from counting as a mark.
    padded = np.pad(small, WIDEST_MARK, "edge")
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, window)[WIDEST_MARK:-WIDEST_MARK, WIDEST_MARK:-WIDEST_MARK]
    paper = _over_solids(paper).astype(np.float32)
    lit = cv2.resize(np.maximum(paper, 12), (width, height), interpolation=cv2.INTER_LINEAR)
    dark: Array = (lit - grey) / lit
    # A closing rides on the brightest grain, so plain paper comes out slightly dark.
    return dark - min(float(np.percentile(_thinned(dark), 35)), 0.2)


def normalise(dark: Array) -> Array:
    """Scale so that a firm line of this page is 1. Blank paper stays near 0, since grain is never stretched to ink."""
    return dark * np.float32(1 / ink_level(dark))


def ink_level(dark: Array) -> float:
    values = _thinned(cv2.GaussianBlur(dark, (3, 3), 0.6))
    low, middle = np.percentile(values, [8, 40])
    grain = float(middle - low)  # about one standard deviation, from the side that has no ink
    marked = values[values > max(4.5 * grain, 0.02)]
    firm = float(np.percentile(marked, 88)) if len(marked) >= 8 else 0.0
    return max(firm, 7 * grain, FAINTEST_INK)


def _thinned(image: Array) -> Array:
    step = max(round((image.size / 150_000) ** 0.5), 1)
    return image[::step, ::step].ravel()


def _over_solids(paper: Array) -> Array:
    """Carry the paper's brightness across large blacks. Shadows are paler, or reach in from the edge and fade."""
    reach = max(paper.shape) // 2 | 1
    around = cv2.morphologyEx(paper, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    count, labels = cv2.connectedComponents((paper < SOLID_BLACK * around).astype(np.uint8))
    if count == 1:
        return paper
    on_border = np.bincount(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]), minlength=count)
    area = np.bincount(labels.ravel())
    is_pitch_black = np.bincount(labels.ravel(), (paper < 0.2 * around).ravel()) > 0.8 * area
    is_solid = (on_border == 0) | (is_pitch_black & (on_border < 1.5 * np.sqrt(area)))
    is_solid[0] = False
    return np.where(cv2.dilate(is_solid[labels].astype(np.uint8), np.ones((5, 5), np.uint8)), around, paper)

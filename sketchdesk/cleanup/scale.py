"""Chooses the size at which the network sees a page. It comes from the strokes, so the dpi does not matter."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.cleanup.paper import grey_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.models.card import read_card

WORKING_RADIUS = 1.0  # pixels; that of the finer lines, as the network sees them
MOST_PIXELS = 64_000_000  # at working size
MOST_ENLARGEMENT = 2.0

PROBE_PIXELS = 1_000_000  # only where the search starts
BANDS = (0.8, 1.6, 3.2)  # the blurs between which contrast is measured
RADII = np.linspace(0.3, 4, 38)
SHARPEST, SOFTEST = 0.7, 2.0  # radii beyond which the page is measured again at another size
CELL = 32  # pixels; each such square gives a radius
FINER = 0.7  # the share of the lines that are broader than the one that counts


def resized(image: Array, scale: float) -> Array:
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    if scale >= 1:
        return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC)
    if (step := int(1 / (1.5 * scale))) > 1 and min(image.shape[:2]) >= step:
        image = cv2.resize(
            image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA
        )  # whole steps are far quicker
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def working_scale(pixels: Array) -> float:
    grey = grey_of(pixels)
    return min(WORKING_RADIUS / line_radius(grey), MOST_ENLARGEMENT, float(np.sqrt(MOST_PIXELS / grey.size)))


def standing_back(simplify: float) -> float:
    """From further off, near lines merge. There are few steps, so that most moves of the slider need no network."""
    return 1 if simplify < 0.65 else 0.7 if simplify < 0.85 else 0.5


def zoom_of(model: Path) -> float:
    """Networks of version 1 learnt from smaller pages."""
    return 0.75 if read_card(model).architecture.get("name") in ("line-net", "spade") else 1


def line_radius(grey: Array) -> float:
    """Of the page's finer lines, in its own pixels, taking each as a Gaussian across."""
    step = 2 ** max(int(np.log2(grey.size / PROBE_PIXELS + 1) / 2), 0)
    radius = _radius(resized(grey, 1 / step))
    while radius < SHARPEST and step > 1:
        radius = min(_radius(resized(grey, 1 / (step := step // 2))), 2 * SHARPEST)
    while radius > SOFTEST and min(grey.shape) >= 2 * step * CELL:
        radius = max(_radius(resized(grey, 1 / (step := 2 * step))), SOFTEST / 2)
    return step * radius


def _radius(grey: Array) -> float:
    """A finer line has more of its contrast in the finer of two bands."""
    blurs = [cv2.GaussianBlur(grey.astype(np.float32), (0, 0), BANDS[0])]
    for before, after in pairwise(BANDS):
        blurs.append(cv2.GaussianBlur(blurs[-1], (0, 0), (after**2 - before**2) ** 0.5))
    fine, coarse = (cv2.max(cv2.subtract(b, a), 0) for a, b in pairwise(blurs))
    cells = -(-grey.shape[1] // CELL), -(-grey.shape[0] // CELL)
    firm = float(np.percentile(coarse[::3, ::3], 99.7))
    # Grain is left out, by counting only what lies on a line.
    fine = cv2.multiply(fine, (coarse > 0.15 * firm).view(np.uint8), dtype=cv2.CV_32F)
    fine, coarse = (cv2.resize(band * band, cells, interpolation=cv2.INTER_AREA).ravel() for band in (fine, coarse))
    weight = coarse**2 / (coarse**2 + (0.01 * firm**2) ** 2 + 1e-9)
    if firm < 0.3 or not weight.any():
        return WORKING_RADIUS
    ratio = np.quantile(fine / (coarse + 1e-6), FINER, weights=weight, method="inverted_cdf")
    return float(np.interp(-ratio, -_ratios(), RADII))


@cache
def _ratios() -> Array:
    """What lines of each of the radii would give."""
    across = np.linspace(-30, 30, 601)[:, None]
    profiles = [np.exp(-(across**2) / (2 * (spread := RADII**2 + band**2))) / np.sqrt(spread) for band in BANDS]
    fine, coarse = (((a - b).clip(0) ** 2).sum(0) for a, b in pairwise(profiles))
    return np.asarray(fine / coarse)

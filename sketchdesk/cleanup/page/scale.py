"""Chooses the size at which the network sees a page. It comes from the strokes, so the dpi does not matter."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.cleanup.page.paper import brightest_of, grey_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.models.card import read_card

RADIUS = 1.6  # pixels; that of a usual line as the network sees it, taking the line as a Gaussian across
MOST_PIXELS = 64_000_000  # at working size
MOST_ENLARGEMENT = 2.0

# Lines are measured on a probe, at half the size that is being tried. Lengths here are in its pixels.
MOST_PROBE_PIXELS = 10_000_000  # of the first
WIDEST_FIRST = 2200  # working pixels across the first try
BANDS = (0.6, 1.2, 2.4)  # the blurs between which contrast is measured; finer ones would measure graphite's grain
RADII = np.linspace(0.2, 3, 57)
CELL = 16  # each such square gives a radius
FINER = 0.45  # the share of the lines that are broader than the one that counts
TRIES = 5


class Pyramid:
    """A picture at any size. Halving is quick and does not alias, so each size is made from the half just above it."""

    def __init__(self, image: Array) -> None:
        self.image, self._halves = image, [image]

    def at(self, scale: float) -> Array:
        """Exactly to scale, from the top left corner, except that no side shrinks to nothing."""
        level = 0
        while scale * 2**level <= 0.5 and min(self._halves[level].shape[:2]) > 1:
            level += 1
            if level == len(self._halves):
                self._halves.append(cv2.resize(self._halves[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        image = self._halves[level]
        down, across = (max(scale * 2**level, 1 / side) for side in image.shape[:2])
        method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_LINEAR
        return image if down == across == 1 else cv2.resize(image, None, fx=across, fy=down, interpolation=method)


def resized(image: Array, scale: float) -> Array:
    return Pyramid(image).at(scale)


def working_scale(page_at: Callable[[float], Array], shape: tuple[int, ...]) -> float:
    """The page is resized, and measured again, until its lines have the radius that the network knows."""
    area = shape[0] * shape[1]
    largest, scale = min(MOST_ENLARGEMENT, float(np.sqrt(MOST_PIXELS / area))), 1.0
    while area * (scale / 2) ** 2 > MOST_PROBE_PIXELS or min(shape[:2]) * scale > WIDEST_FIRST:
        scale /= 2
    for _ in range(TRIES):
        probe = _without_colour(page_at(scale / 2))
        tried, scale = scale, min(scale * float(np.clip(RADIUS / 2 / _radius(probe), 0.4, 2)), largest)
        if abs(np.log(scale / tried)) < 0.1 or min(probe.shape) < 2 * CELL:
            break
    return scale


def standing_back(simplify: float) -> float:
    """From further off, near lines merge. There are few steps, so that most moves of the slider need no network."""
    return 1 if simplify < 0.65 else 0.7 if simplify < 0.85 else 0.5


def zoom_of(model: Path) -> float:
    """Networks of version 1 learnt from smaller pages."""
    return 0.75 if read_card(model).architecture.get("name") in ("line-net", "spade") else 1


def _without_colour(pixels: Array) -> Array:
    """Mostly the brightest channel, or bold colouring in would be measured in place of the pencil around it."""
    if pixels.ndim == 2:
        return pixels
    return cv2.addWeighted(brightest_of(pixels), 0.75, grey_of(pixels), 0.25, 0, dtype=cv2.CV_32F)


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
        return RADIUS / 2
    ratio = np.quantile(fine / (coarse + 1e-6), FINER, weights=weight, method="inverted_cdf")
    return float(np.interp(-ratio, -_ratios(), RADII))


@cache
def _ratios() -> Array:
    """What lines of each of the radii would give."""
    across = np.linspace(-30, 30, 601)[:, None]
    profiles = [np.exp(-(across**2) / (2 * (spread := RADII**2 + band**2))) / np.sqrt(spread) for band in BANDS]
    fine, coarse = (((a - b).clip(0) ** 2).sum(0) for a, b in pairwise(profiles))
    return np.asarray(fine / coarse)

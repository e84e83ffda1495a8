"""Finds the regions between lines by watershed, and shades some with tone or hatching."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns, ragged_range, sample
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.randomness import clouds, direction, log_uniform, scatter


def find_regions(line_mask: Array) -> tuple[Array, Array]:
    """A label for each pixel, and its distance from a line. Seeds lie clear of lines, so small gaps do not leak."""
    distance = cv2.distanceTransform(1 - line_mask, cv2.DIST_L2, cv2.DIST_MASK_3)
    _, seeds = cv2.connectedComponents((distance > 2.5).astype(np.uint8))
    relief = (255 - 40 * np.minimum(distance, 6)).astype(np.uint8)
    labels = cv2.watershed(cv2.cvtColor(relief, cv2.COLOR_GRAY2BGR), seeds.astype(np.int32))
    return cv2.dilate(labels.clip(0).astype(np.uint16), np.ones((2, 2), np.uint8)), distance


def choose_shade(labels: Array, distance: Array, rng: Generator, whole: bool, spare_eyes: bool) -> Array:
    """A mask of some regions, or of the parts of them where a shadow might fall."""
    area = np.bincount(labels.ravel())
    chosen = rng.random(len(area)) < rng.uniform(0.2, 0.6)
    if spare_eyes:  # a small round region that is darkly shaded is an eye, as a rule, and is inked black
        depth = np.bincount(labels.ravel(), distance.ravel()) / np.maximum(area, 1)
        chosen &= (area > 4000) | ((area > 110 * depth**2) & (area > 300))
    mask: Array = chosen[labels]
    if not whole:
        mask &= clouds(rng, len(labels), rng.uniform(30, 90)) > rng.uniform(-0.6, 0.6)
        mask &= distance < rng.uniform(8, 40)
    return mask.astype(np.float32)


def hatch(mask: Array, interval: float, rng: Generator, irregularity: float = 1) -> Polylines:
    """Parallel strokes across `mask`, at a regular interval but for the hand's error."""
    size = len(mask)
    along, reach = direction(rng), 0.72 * size
    rows = np.arange(-reach, reach, interval)
    row, place = ragged_range(np.full(len(rows), int(2 * reach / STEP)))
    forward = place * STEP - reach
    sway = irregularity * interval * 0.22
    aside = rows + sway * rng.standard_normal(len(rows))
    waves = sway * np.sin(forward / log_uniform(rng, 12, 50) + rng.uniform(0, 7, len(rows))[row])
    positions = size * (0.5 + 0.5j) + along * (forward + 1j * (aside[row] + waves + rng.normal(0, 7e-4) * forward**2))
    on_page = (np.abs(positions.real - size / 2) < size / 2) & (np.abs(positions.imag - size / 2) < size / 2)
    kept = np.zeros(len(row), bool)
    kept[on_page] = sample(mask, (positions + 1.5 * irregularity * scatter(rng, len(rows))[row])[on_page]) > 0.5
    return Polylines(as_columns(positions), np.bincount(row)).runs(kept)


def tone(mask: Array, rng: Generator) -> Array:
    """Shading with the side of the pencil: soft at its edge, and streaked."""
    size = len(mask)
    streaks = clouds(rng, size, rng.uniform(1.5, 4), rng.uniform(3, 14))
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    streaks = cv2.warpAffine(streaks, turn, (size, size), borderMode=cv2.BORDER_REFLECT)
    texture = np.exp(rng.uniform(0, 0.4) * streaks + rng.uniform(0, 0.35) * clouds(rng, size, rng.uniform(10, 50)))
    shading: Array = cv2.GaussianBlur(mask, (0, 0), log_uniform(rng, 0.5, 2.5)) * texture
    return shading

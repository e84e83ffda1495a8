"""Finished ink, in brush, marker or pen, which should come back as it is."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import regions, targets
from sketchdesk_training.synthesis.art import Column
from sketchdesk_training.synthesis.layout import STEP, Layout
from sketchdesk_training.synthesis.randomness import anywhere, clouds, drift, log_uniform
from sketchdesk_training.synthesis.sketch import Drawing

HAIRLINE = 0.9  # pixels


def finished(layout: Layout, rng: Generator) -> Drawing:
    lines, solid, size = layout.lines, layout.solid, len(layout.solid)
    usual = max(layout.width * log_uniform(rng, 0.6, 1.3), 1.2)
    widths = np.maximum(usual * _weight(lines, usual, rng), HAIRLINE)
    lines = Polylines(np.column_stack([lines.points[:, :2], widths]), lines.counts)
    if rng.random() < 0.2:
        lines = _dashed(lines, usual, rng)
    if rng.random() < 0.25:
        labels, distance = regions.find_regions((targets.ridge(lines, 0, size) > 0.5).astype(np.uint8))
        area = regions.choose_shade(labels, distance, rng, rng.random() < 0.4, spare_eyes=True)
        if rng.random() < 0.5:
            solid = np.maximum(solid, _stipple(area * (distance > usual + 2), min(usual, 4), rng))
        else:
            lines = Polylines.of([*lines.split(), *_hatching(area, usual, rng).split()], 3)
    inked = targets.inked(lines, lines.points[:, 2], solid)

    # Ink feathers into the paper a little, and a marker does not cover evenly.
    edge = cv2.GaussianBlur(inked.ink, (0, 0), 0.6)
    ragged = inked.ink + 4 * edge * (1 - edge) * rng.triangular(0, 0, 0.25) * clouds(rng, size, rng.uniform(1.5, 4))
    firm = rng.uniform(0.8, 1)
    cover = firm + rng.uniform(0, 0.07) * (clouds(rng, size, log_uniform(rng, 2, 30)) - 0.5)
    return Drawing((ragged * cover).clip(0, 1), firm, inked, np.zeros_like(solid))


def _weight(lines: Polylines, usual: float, rng: Generator) -> Array:
    """The art's own, or that of a fine liner, a brush or a broad nib."""
    own = lines.points[:, Column.WEIGHT]
    match rng.integers(6):
        case 0:
            return np.ones_like(own)
        case 1 | 2:
            swell = np.exp(rng.uniform(0.2, 0.6) * lines.mean_near(drift(rng, len(own), rng.uniform(30, 120)), 10))
            tip = np.minimum(lines.points[:, Column.TO_TIP] / (usual * rng.uniform(3, 12)) + 0.15, 1)
            return np.asarray(swell.clip(0, 3) * np.where(lines.lengths[lines.owner] > 3 * usual, tip, 1))
        case 3:
            return np.asarray(0.4 + np.abs((lines.tangents(4) * np.exp(1j * rng.uniform(0, 7))).imag))
    return own


def _dashed(lines: Polylines, width: float, rng: Generator) -> Polylines:
    gap = width + max(width * rng.uniform(0.8, 3), 2.2)
    period = gap + width * log_uniform(rng, 0.4, 7)
    is_dashed = (lines.lengths > 4 * period) & (rng.random(len(lines)) < 0.6)
    return lines.runs(~is_dashed[lines.owner] | (lines.arc % period < max(period - gap, STEP)))


def _stipple(area: Array, width: float, rng: Generator) -> Array:
    size, radius = len(area), max(width * rng.uniform(0.65, 1.5), 1.9)
    dots = anywhere(rng, size - 1, int(size**2 / (radius * log_uniform(rng, 4.5, 14)) ** 2))
    dots = dots[area[dots.imag.astype(int), dots.real.astype(int)] > 0]
    lines = Polylines(as_columns(dots), np.ones(len(dots), np.intp))
    return targets.covered(lines, 2 * radius * rng.uniform(0.8, 1.3, len(dots)), size)


def _hatching(area: Array, width: float, rng: Generator) -> Polylines:
    fine = max(width * rng.uniform(0.4, 0.8), 1.1)
    lines = regions.hatch(area, fine * rng.uniform(1.6, 4) + 2.2, rng, rng.uniform(0.1, 0.6))
    lines = lines.select(lines.lengths > 4)
    tip = np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc) / 8 + 0.5
    return Polylines(np.column_stack([lines.points, np.maximum(fine * tip.clip(0, 1), HAIRLINE)]), lines.counts)

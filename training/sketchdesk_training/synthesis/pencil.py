"""Lays graphite on paper."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.randomness import clouds, log_uniform
from sketchdesk_training.synthesis.style import Style

RADII = (0.3, 0.8, 1.6, 3.0)  # marks are drawn at these radii and blended


@dataclass(frozen=True)
class Marks:
    """Dabs of a pencil, `STEP` apart along each stroke."""

    positions: Array  # complex
    pressure: Array
    radius: Array


def deposit(marks: Marks, size: int) -> Array:
    """Graphite at each pixel. The middle of a stroke gets its pressure."""
    x, y = marks.positions.real + 0.5, marks.positions.imag + 0.5
    inside = (x >= 0) & (y >= 0) & (x < size + 1) & (y < size + 1)
    x, y, pressure = x[inside], y[inside], marks.pressure[inside]
    side = size + 2
    right, down = x % 1, y % 1
    cells = (y.astype(np.intp) * side + x.astype(np.intp))[:, None] + (0, 1, side, side + 1)
    shares = np.column_stack([(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down])
    rung = np.interp(marks.radius[inside], RADII, range(len(RADII)))
    graphite = np.zeros((side, side), np.float32)
    for level, radius in enumerate(RADII):
        amount = pressure * np.maximum(1 - np.abs(rung - level), 0) * STEP * np.sqrt(2 * np.pi * (radius**2 + 1 / 6))
        if amount.any():
            layer = np.bincount(cells.ravel(), (shares * amount[:, None]).ravel(), side * side).astype(np.float32)
            graphite += cv2.GaussianBlur(layer.reshape(side, side), (0, 0), radius)
    return graphite[1:-1, 1:-1]


def develop(graphite: Array, style: Style, rng: Generator) -> Array:
    """Darkness from 0 to 1. Graphite catches on the paper's tooth, and saturates where it piles up."""
    size = len(graphite)
    if style.grain:
        tooth = clouds(rng, size, log_uniform(rng, 1, 2.4), log_uniform(rng, 0.7, 1.5))
        graphite = graphite * np.exp(style.grain * tooth - style.grain**2 / 2)
    dark: Array = 1 - np.exp(-graphite)
    if style.hardness:
        edge = np.float32(0.22 * style.hardness * min(style.pressure, 1))
        dark = ((dark - edge * np.minimum(dark / 0.35, 1)) / (1 - 2 * edge)).clip(0, 1)
    return dark

"""Random numbers and random fields."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def scatter(rng: Generator, count: int) -> Array:
    """Complex offsets with unit deviation on each axis."""
    return rng.standard_normal(count) + 1j * rng.standard_normal(count)


def anywhere(rng: Generator, size: float, count: int) -> Array:
    return size * (rng.random(count) + 1j * rng.random(count))


def direction(rng: Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))


def axis(size: int, along: complex) -> Array:
    """Each pixel's distance from the page's middle, in the direction `along`."""
    steps = np.arange(size, dtype=np.float32) - size / 2
    return steps * along.real + steps[:, None] * along.imag


def clouds(rng: Generator, size: int, feature: float, stretch: float = 1) -> Array:
    """A square of smooth noise with about unit deviation, whose blobs are `feature` pixels across."""
    rows, columns = (min(int(size / extent) + 2, size) for extent in (feature, feature * stretch))
    bank = _noise_bank(max(1024, 2 * size))
    top, left = rng.integers(len(bank) - size, size=2)
    return cv2.resize(bank[top : top + rows, left : left + columns], (size, size), interpolation=cv2.INTER_CUBIC)


def drift(rng: Generator, count: int, feature: float) -> Array:
    """Smooth noise along a line."""
    knots = rng.standard_normal(int(count / feature) + 2)
    return np.interp(np.arange(count) / feature, np.arange(len(knots)), knots)


@cache
def _noise_bank(size: int) -> Array:
    return np.random.default_rng(0).standard_normal((size, size), np.float32)

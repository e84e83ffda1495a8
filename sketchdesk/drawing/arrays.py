"""Array types, and the index arithmetic that lets many lines be handled in one numpy call."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Dtypes are left open: numpy's and OpenCV's stubs lose them in nearly every operation.
Array = NDArray[Any]


def ragged_range(counts: Array) -> tuple[Array, Array]:
    """For counts [2, 3], the owners [0, 0, 1, 1, 1] and the places [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def as_complex(points: Array) -> Array:
    """x + iy, from the first two columns. Turning and measuring are then single operations."""
    positions: Array = points[..., 0] + 1j * points[..., 1]
    return positions


def as_columns(positions: Array) -> Array:
    return np.stack([positions.real, positions.imag], -1)


def unit(vectors: Array) -> Array:
    """Complex vectors scaled to length 1. Zero stays zero."""
    directions: Array = vectors / np.maximum(np.abs(vectors), 1e-12)
    return directions


def sample(image: Array, positions: Array) -> Array:
    """Bilinear values at complex positions. The centre of the first pixel is 0.5 + 0.5i."""
    height, width = image.shape
    x, y = np.clip(positions.real - 0.5, 0, width - 1), np.clip(positions.imag - 0.5, 0, height - 1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    across, down = x - left, y - top
    upper = image[top, left] * (1 - across) + image[top, right] * across
    lower = image[bottom, left] * (1 - across) + image[bottom, right] * across
    values: Array = upper * (1 - down) + lower * down
    return values

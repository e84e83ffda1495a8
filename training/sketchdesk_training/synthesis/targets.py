"""What the network should answer for a synthetic page."""

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis.layout import STEP

_AROUND = (np.arange(-3, 4) + 1j * np.arange(-3, 4)[:, None]).ravel()
_AROUND = _AROUND[np.abs(_AROUND) < 3.7]


def ridge(lines: Polylines, spread: Array | float, size: int) -> Array:
    """1 along each line, falling away as a Gaussian.

    A loose bundle gets a wider ridge, so that the height says whether there is a line, and not how exactly it is known.
    """
    cells, offsets = _stamps(lines, size)
    local = offsets * lines.tangents().conj()[:, None].astype(np.complex64)
    squared = local.imag**2 + np.maximum(np.abs(local.real) - STEP / 2, 0) ** 2
    sigma = np.reshape(np.minimum(0.75 + 0.25 * np.asarray(spread, np.float32), 1.35), (-1, 1))
    heights = np.zeros(size * size + 1, np.float32)
    np.maximum.at(heights, cells.ravel(), np.exp(-squared / (2 * sigma**2)).ravel())
    return heights[:-1].reshape(size, size)


def along_lines(lines: Polylines, values: Array, size: int) -> Array:
    """Each point's value, spread over the pixels around it."""
    cells, offsets = _stamps(lines, size)
    nearness = 1 / (0.3 + np.abs(offsets) ** 4)
    total, weighted = (
        np.bincount(cells.ravel(), weights.ravel(), size * size + 1)
        for weights in (nearness, nearness * values[:, None])
    )
    spread: Array = (weighted / np.maximum(total, 1e-9))[:-1].reshape(size, size)
    return spread


def _stamps(lines: Polylines, size: int) -> tuple[Array, Array]:
    """The pixels around each point, and their offsets from it. Those off the page share one spare cell."""
    corner = np.floor(lines.points[:, 0]) + 1j * np.floor(lines.points[:, 1])
    pixels = corner.astype(np.complex64)[:, None] + _AROUND.astype(np.complex64)
    x, y = pixels.real.astype(np.intp), pixels.imag.astype(np.intp)
    cells = np.where((x >= 0) & (y >= 0) & (x < size) & (y < size), y * size + x, size * size)
    return cells, pixels + (0.5 + 0.5j - lines.positions[:, None]).astype(np.complex64)

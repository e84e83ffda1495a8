"""Fills outlines with exact area coverage. The work follows the length of the lines, not the page's area."""

import numpy as np

from sketchdesk.drawing.arrays import Array, ragged_range
from sketchdesk.drawing.polylines import Polylines


def fill(rings: Polylines, size: tuple[int, int]) -> Array:
    """How much of each pixel closed rings cover, from 0 to 255.

    Each edge leaves its signed area in the cells that it crosses, and a running sum does the rest.
    """
    width, height = size
    start, end = rings.positions, rings.positions[rings.neighbours(1)]

    # Cut the edges at each row...
    top, bottom = np.minimum(start.imag, end.imag).clip(0, height), np.maximum(start.imag, end.imag).clip(0, height)
    start, end, top, bottom = (values[bottom > top] for values in (start, end, top, bottom))
    edge, place = ragged_range((np.ceil(bottom) - np.floor(top)).astype(np.intp))
    row = np.floor(top)[edge] + place
    top, bottom = np.maximum(top[edge], row), np.minimum(bottom[edge], row + 1)
    slope = ((end - start).real / (end - start).imag)[edge]
    x_top = start.real[edge] + (top - start.imag[edge]) * slope
    x_bottom = x_top + (bottom - top) * slope
    drop = (bottom - top) * np.sign((start - end).imag)[edge]

    # ...and then at each column.
    left = np.minimum(x_top, x_bottom).clip(0, width)
    right = np.maximum(x_top, x_bottom).clip(0, width) + 1e-6
    piece, place = ragged_range((np.floor(right) - np.floor(left)).astype(np.intp) + 1)
    column = np.floor(left)[piece] + place
    enters, leaves = np.maximum(left[piece] - column, 0), np.minimum(right[piece] - column, 1)
    drop = (drop / (right - left))[piece] * (leaves - enters)
    cell = (row[piece] * width + column).astype(np.intp)

    order = np.argsort(cell)
    cell, drop, unreached = cell[order], drop[order], (drop * (enters + leaves) / 2)[order]
    firsts = np.flatnonzero(np.diff(cell, prepend=-1))
    firsts = firsts[cell[firsts] <= width * height]
    if not len(firsts):
        return np.zeros((height, width), np.uint8)
    after = np.cumsum(np.add.reduceat(drop, firsts))
    within = after - np.add.reduceat(unreached, firsts)
    levels = (np.abs(np.column_stack([within, after])).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    runs = np.column_stack([np.ones_like(firsts), np.diff(cell[firsts], append=width * height + 1) - 1])
    pixels = np.repeat(np.append(np.uint8(0), levels), np.append(cell[0], runs))
    return pixels[: width * height].reshape(height, width)

"""Fills outlines with exact area coverage. The work follows the length of the lines, not the page's area."""

from collections.abc import Iterator

import numpy as np

from sketchdesk.drawing.arrays import Array, ragged_range
from sketchdesk.drawing.polylines import Polylines

FILLED_TOGETHER = 16_000_000  # pixels. Flats have thousands of colours, which are too many to fill one at a time


def fill(rings: Polylines, size: tuple[int, int]) -> Array:
    """How much of each pixel closed rings cover, from 0 to 255."""
    return _fill_each(rings, np.zeros(len(rings), np.intp), np.array([size]))[0]


def fill_groups(rings: Polylines, groups: Array, size: tuple[int, int]) -> Iterator[tuple[tuple[int, int], Array]]:
    """For each group of rings, numbered from 0: the corner of its box within `size`, and how it covers that box."""
    if not len(rings):
        return
    count = int(groups.max()) + 1
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, np.minimum.reduceat(rings.points, rings.first))
    np.maximum.at(high, groups, np.maximum.reduceat(rings.points, rings.first))
    low = np.floor(low).clip(0, size).astype(int)
    sizes = np.ceil(high).clip(0, size).astype(int) - low
    rings = Polylines(rings.points - low[groups][rings.owner], rings.counts)
    batch = np.cumsum(sizes.prod(1)) // FILLED_TOGETHER
    for members in np.split(np.arange(count), np.flatnonzero(np.diff(batch)) + 1):
        is_member = batch[groups] == batch[members[0]]
        covers = _fill_each(rings.select(is_member), groups[is_member] - members[0], sizes[members])
        yield from zip(map(tuple, low[members].tolist()), covers, strict=True)


def _fill_each(rings: Polylines, pictures: Array, sizes: Array) -> list[Array]:
    """Several pictures at once. Each ring is drawn in the one that `pictures` names, and each has its own size.

    Each edge leaves its signed area in the cells that it crosses, and a running sum does the rest.
    """
    offsets, picture = np.append(0, np.cumsum(sizes.prod(1))), pictures[rings.owner]
    total, height = int(offsets[-1]), sizes[picture, 1]
    start, end = rings.positions, rings.positions[rings.neighbours(1)]

    # Cut the edges at each row...
    top, bottom = np.minimum(start.imag, end.imag).clip(0, height), np.maximum(start.imag, end.imag).clip(0, height)
    start, end, top, bottom, picture = (values[bottom > top] for values in (start, end, top, bottom, picture))
    edge, place = ragged_range((np.ceil(bottom) - np.floor(top)).astype(np.intp))
    row = np.floor(top)[edge] + place
    top, bottom = np.maximum(top[edge], row), np.minimum(bottom[edge], row + 1)
    slope = ((end - start).real / (end - start).imag)[edge]
    x_top = start.real[edge] + (top - start.imag[edge]) * slope
    x_bottom = x_top + (bottom - top) * slope
    drop = (bottom - top) * np.sign((start - end).imag)[edge]

    # ...and then at each column.
    width = sizes[picture, 0][edge]
    left = np.minimum(x_top, x_bottom).clip(0, width)
    right = np.maximum(x_top, x_bottom).clip(0, width) + 1e-6
    piece, place = ragged_range((np.floor(right) - np.floor(left)).astype(np.intp) + 1)
    column = np.floor(left)[piece] + place
    enters, leaves = np.maximum(left[piece] - column, 0), np.minimum(right[piece] - column, 1)
    drop = (drop / (right - left))[piece] * (leaves - enters)
    cell = ((row * width + offsets[picture][edge])[piece] + column).astype(np.intp)

    order = np.argsort(cell)
    cell, drop, unreached = cell[order], drop[order], (drop * (enters + leaves) / 2)[order]
    firsts = np.flatnonzero(np.diff(cell, prepend=-1))
    firsts = firsts[cell[firsts] <= total]
    if not len(firsts):
        return [np.zeros(size[::-1], np.uint8) for size in sizes]
    after = np.cumsum(np.add.reduceat(drop, firsts))
    within = after - np.add.reduceat(unreached, firsts)
    levels = (np.abs(np.column_stack([within, after])).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    runs = np.column_stack([np.ones_like(firsts), np.diff(cell[firsts], append=total + 1) - 1])
    pixels = np.repeat(np.append(np.uint8(0), levels), np.append(cell[0], runs))
    return [
        pixels[at : at + across * down].reshape(down, across)
        for at, (across, down) in zip(offsets[:-1].tolist(), sizes.tolist(), strict=True)
    ]

"""Finds the crest of each ridge in a picture of lines, as chains of pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, sample
from sketchdesk.drawing.polylines import Polylines

MARGIN = 2  # blank pixels around the picture, so that no neighbour needs a bounds check
VALLEY_DEPTH = 0.07  # a dip this deep between two crests keeps them apart
FLATTEST = 0.04  # the least bend across a crest, as a share of its height
SMALLEST_HOLE, SMALL_HOLE = 3, 16  # pixels
RING = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))  # (dy, dx), anticlockwise from east

_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
_NEIGHBOURS = _BITS.sum(1)
# Yokoi's connectivity number is 1 where removing the centre neither splits a line nor opens a hole.
_REMOVABLE = np.sum([(1 - _BITS[:, k]) * (_BITS[:, k + 1] | _BITS[:, (k + 2) % 8]) for k in (0, 2, 4, 6)], 0) == 1


@dataclass(frozen=True)
class Skeleton:
    branches: Polylines
    nodes: Array  # (branches, 2): an id for the place at each end. Branches that meet share it


def find_skeleton(ridge: Array, faint: float, sure: float) -> Skeleton:
    """Follow ridges for as long as they stay above `faint`, if they reach `sure` somewhere."""
    padded = np.pad(ridge, MARGIN)
    mask = _line_mask(padded, faint, sure)
    _thin(mask, padded)
    pixels, counts, nodes = _walk(mask)
    y, x = np.divmod(pixels, mask.shape[1])
    branches = Polylines(np.column_stack([x, y]) + (0.5 - MARGIN), counts)
    return Skeleton(_centred(branches, ridge), nodes)


def _offsets(image: Array) -> Array:
    return np.array([dy * image.shape[1] + dx for dy, dx in RING])


def _line_mask(ridge: Array, faint: float, sure: float) -> Array:
    mask = (ridge > faint).astype(np.uint8)
    pixels, heights = np.flatnonzero(mask), ridge.ravel()
    offsets = _offsets(ridge)
    walls = [np.minimum(heights[pixels + step], heights[pixels - step]) for step in (*offsets[:4], *2 * offsets[:4:2])]
    # A ridge also sags where two lines cross, but there it still falls away to either side.
    sides = [np.maximum(heights[pixels + 2 * step], heights[pixels - 2 * step]) for step in offsets[:4]]
    lowest = np.min(sides, 0)
    is_sag = (lowest < 0.4 * heights[pixels]) & (heights[pixels] > 0.8 * sure)
    mask.ravel()[pixels[(np.max(walls, 0) > heights[pixels] + VALLEY_DEPTH) & ~is_sag]] = 0

    _, holes, stats, _ = cv2.connectedComponentsWithStats(1 - mask, connectivity=4)
    for hole in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] < SMALL_HOLE) + 1:
        x, y, width, height, area = stats[hole].tolist()
        box = np.s_[y : y + height, x : x + width]
        inside = holes[box] == hole
        # A valley that comes and goes along two close lines would leave a ladder. A real ring has a deep middle.
        if area < SMALLEST_HOLE or ridge[box][inside].min() > faint:
            mask[box][inside] = 1

    count, labels = cv2.connectedComponents(mask, connectivity=8)
    pixels = np.flatnonzero(mask)
    owner: Array = labels.ravel()[pixels]
    mask.ravel()[pixels] = (np.bincount(owner, heights[pixels] > sure, count) > 0)[owner]
    return mask


def _thin(mask: Array, ridge: Array) -> None:
    """Peel the flanks before the crest, so that what remains follows the ridge and not the mask's middle."""
    alive, offsets = mask.ravel(), _offsets(mask)
    pixels = np.flatnonzero(alive)
    height = ridge.ravel()[pixels]
    around = np.stack([ridge.ravel()[pixels + step] for step in offsets])
    prominence = height / around.max(0).clip(height)
    # Only a pixel on a crest may end a line. The flanks of a broad ridge would otherwise leave a comb of spurs.
    bend = (2 * height - around[:4] - around[4:]) / np.array([1, 2, 1, 2], np.float32)[:, None]
    across, each = bend.argmax(0), np.arange(len(pixels))
    is_flank = (prominence < 0.72) | (bend[across, each] < FLATTEST * height)
    is_flank |= np.maximum(around[across, each], around[across + 4, each]) > 1.02 * height
    y, x = np.divmod(pixels, mask.shape[1])
    field = (y & 1) * 2 + (x & 1)  # pixels of one field never touch, so they can go together
    for level in (0.45, 0.6, 0.72, 0.82, 0.9, 0.96, 0.999, 1.0):
        waiting = np.flatnonzero((prominence <= level) & (alive[pixels] == 1))
        fields = [waiting[field[waiting] == which] for which in (0, 3, 1, 2)]
        changed = True
        while changed:
            changed = False
            for which, members in enumerate(fields):
                at = pixels[members]
                code = np.zeros(len(at), np.uint8)
                for bit, step in enumerate(offsets):
                    code |= alive[at + step] << bit
                gone = _REMOVABLE[code] & ((_NEIGHBOURS[code] > 1) | is_flank[members])
                alive[at[gone]] = 0
                fields[which] = members[~gone]
                changed |= bool(gone.any())


def _walk(mask: Array) -> tuple[Array, Array, Array]:
    """Each branch's pixels in order, how many each has, and the nodes at its ends."""
    pixels, offsets = np.flatnonzero(mask), _offsets(mask)
    linked = mask.ravel()[pixels[:, None] + offsets].astype(bool)
    linked[:, 1::2] &= ~(linked[:, 0::2] | np.roll(linked[:, 0::2], -1, 1))  # no short cuts across a corner
    source, direction = np.nonzero(linked)
    target = np.searchsorted(pixels, pixels[source] + offsets[direction])
    degree = linked.sum(1)
    # On a plain pixel, the sum of both neighbours less the one we came from is the one to go to.
    both = np.bincount(source, target, len(pixels)).astype(np.intp).tolist()
    plain, seen = (degree == 2).tolist(), bytearray(len(pixels))
    chains = [[lone, lone] for lone in np.flatnonzero(degree == 0).tolist()]

    def follow(previous: int, current: int) -> None:
        chain = [previous]
        seen[previous] = True
        while plain[current] and not seen[current]:
            seen[current] = True
            chain.append(current)
            previous, current = current, both[current] - previous
        chains.append([*chain, current])

    from_node = degree[source] != 2
    for node, neighbour in zip(source[from_node].tolist(), target[from_node].tolist(), strict=True):
        if not seen[neighbour] if plain[neighbour] else node < neighbour:
            follow(node, neighbour)
    on_loop = ~from_node & (np.frombuffer(seen, np.uint8)[source] == 0)
    for start, neighbour in zip(source[on_loop].tolist(), target[on_loop].tolist(), strict=True):
        if not seen[start]:
            follow(start, neighbour)
    order = np.array([pixel for chain in chains for pixel in chain], np.intp)
    nodes = np.array([(chain[0], chain[-1]) for chain in chains], np.intp).reshape(-1, 2)
    return pixels[order], np.array([len(chain) for chain in chains], np.intp), nodes


def _centred(branches: Polylines, ridge: Array) -> Polylines:
    """Slide each point sideways to the top of a parabola through the ridge."""
    across = 1j * branches.tangents(2)
    before, here, after = (sample(ridge, branches.positions + side * across) for side in (-1, 0, 1))
    shift = (0.5 * (after - before) / np.maximum(2 * here - before - after, 1e-3)).clip(-0.75, 0.75)
    shift[branches.first] = shift[branches.last] = 0
    return Polylines(as_columns(branches.positions + shift * across), branches.counts)

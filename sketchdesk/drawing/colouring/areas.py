"""Divides a page into the areas that its lines enclose, though the lines have gaps.

Every line that stops short is bridged to where it was heading, which cuts the page into too many cells. Cells are then
joined again wherever the opening between them is wide for their size. The bridges that are left close real gaps.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.colouring.bridges import Bridges, find_bridges
from sketchdesk.drawing.colouring.walls import walls_of
from sketchdesk.drawing.ink import Ink

USUAL_GAPS = 0.5
REACH = 0.1  # of the page's longer side: the widest gap that is closed, at the usual setting
OPENING = 0.12  # of the root of the smaller cell's area. More stops more leaks, and cuts up more hair and cloth
TO_OUTSIDE = 6  # times as wide may a gap be that would let the background in, which is the worst of leaks
WITHIN_OUTSIDE = 0.05  # the same for one between two parts of the background, where a line only nears the page's edge
OUTSIDE = 2  # roots of its area that background runs along the page's edge. A figure that the edge cuts off has fewer
LEAST_CORE = 10  # square line widths that lie over a line width from any ink. An area with fewer is a sliver


@dataclass(frozen=True, eq=False)
class Areas:
    page: tuple[int, int]
    cells: Array  # (height, width): the cell of each pixel. Cells meet under the middle of the lines
    scale: float  # pixels of `cells` for each of the page
    boxes: Array  # (cells, 4): left, top, right and bottom, in those pixels
    sizes: Array  # of each cell, in those pixels
    enclosure_of: Array  # for each cell, a number that it shares with those that no line or closed gap parts it from
    area_of: Array  # the same, once slivers have been given to their neighbours. It counts from 0
    is_sliver: Array  # for each cell, whether its enclosure was given away
    neighbours: Array  # (pairs, 2): areas that touch
    borders: Array  # how long each pair's border is, with a gap in it counting for more than a line
    is_outside: Array  # for each area, whether it runs along the page's edge as a background does
    background: int  # the area that has most of the page's edge
    gaps: Array  # (gaps, 2, 2): the ends, on the page, of each bridge that parts two areas

    def __len__(self) -> int:
        return int(self.area_of.max()) + 1

    def fill_at(self, place: complex) -> tuple[bool, int] | None:
        """The same for all the places on the page from which the bucket fills the same."""
        if (cell := self._cell_at(place)) is None:
            return None
        return bool(self.is_sliver[cell]), int((self.enclosure_of if self.is_sliver[cell] else self.area_of)[cell])

    def is_in_figure(self, place: complex) -> bool:
        return (cell := self._cell_at(place)) is not None and not self.is_outside[self.area_of[cell]]

    def _cell_at(self, place: complex) -> int | None:
        x, y = place.real * self.scale, place.imag * self.scale
        is_on_page = 0 <= x < self.cells.shape[1] and 0 <= y < self.cells.shape[0]
        return int(self.cells[int(y), int(x)]) if is_on_page else None


@dataclass(frozen=True)
class _Borders:
    """One row for each pair of groups of cells that touch."""

    first: Array
    second: Array
    length: Array
    opening: Array  # the sum of the squared weights of its bridges: a few small gaps are likelier than one wide

    @property
    def closeness(self) -> Array:
        return np.asarray(self.length + 4 * np.sqrt(self.opening))

    def between(self, group: Array) -> _Borders:
        one, other = group[self.first].astype(np.int64), group[self.second].astype(np.int64)
        apart = one != other
        keys, row = np.unique((np.minimum(one, other) << 32 | np.maximum(one, other))[apart], return_inverse=True)
        sums = (np.bincount(row, values[apart], len(keys)) for values in (self.length, self.opening))
        return _Borders(keys >> 32, keys & 0xFFFFFFFF, *sums)


def find_areas(ink: Ink, page: tuple[int, int], gaps: float = USUAL_GAPS) -> Areas:
    """`gaps` runs from 0, which closes none, to 1."""
    walls, boldness = walls_of(ink, page), (gaps / USUAL_GAPS) ** 2
    clearance = cv2.distanceTransform(1 - walls.mask, cv2.DIST_L2, cv2.DIST_MASK_3)
    bridges = find_bridges(walls, clearance, REACH * min(boldness, 2) * max(walls.mask.shape))
    bridge_at = _drawn(bridges, walls.mask)
    closed: Array = walls.mask | (bridge_at > 0)
    closed[0, 0] &= not closed.all()  # a page that is all ink is one area
    cells: Array = cv2.distanceTransformWithLabels(
        closed, cv2.DIST_L2, cv2.DIST_MASK_5, labelType=cv2.DIST_LABEL_CCOMP
    )[1]
    cells -= 1

    # Everything else is measured on runs of pixels and along borders, which are far fewer than the pixels.
    count, flat, width = int(cells.max()) + 1, cells.ravel(), cells.shape[1]
    across = np.flatnonzero(flat[1:] != flat[:-1])
    across, down = across[(across + 1) % width > 0], np.flatnonzero(flat[width:] != flat[:-width])
    here, there = np.append(across, down), np.append(across + 1, down + width)
    bridge = np.maximum(bridge_at.ravel()[here], bridge_at.ravel()[there])
    steps = bridges.ends - bridges.starts
    weights = np.append(
        0, (bridges.doubts * np.abs(steps)) ** 2 / np.maximum(np.abs(steps.real) + np.abs(steps.imag), 1e-9)
    )
    borders = _Borders(flat[here], flat[there], np.ones(len(here)), weights[bridge]).between(np.arange(count))
    boxes, sizes = _boxes_and_sizes(cells, across, count)
    rim = np.concatenate([cells[0], cells[-1], cells[:, 0], cells[:, -1]])
    edge = np.bincount(rim, minlength=count)
    cores = 4 * np.bincount(cells[::2, ::2][clearance[::2, ::2] > walls.unit], minlength=count)

    enclosure_of = _enclosures(borders, sizes, edge, OPENING * boldness)
    area_of = _without_slivers(borders, enclosure_of, cores / walls.unit**2, sizes, edge)
    is_sliver = (np.bincount(enclosure_of, cores) < LEAST_CORE * walls.unit**2)[enclosure_of]
    is_parted = area_of[flat[here]] != area_of[flat[there]]
    crossed = bridge[is_parted]
    parting = np.bincount(crossed, minlength=len(weights))[1:] > 1
    touching, background = borders.between(area_of), int(np.bincount(area_of, edge).argmax())
    return Areas(
        page,
        cells,
        walls.scale,
        boxes,
        sizes,
        enclosure_of,
        area_of,
        is_sliver,
        np.column_stack([touching.first, touching.second]),
        touching.closeness,
        _is_outside(area_of, sizes, edge) | (np.arange(area_of.max() + 1) == background),
        background,
        as_columns(np.column_stack([bridges.starts, bridges.ends])[parting]) / walls.scale,
    )


def _drawn(bridges: Bridges, ink: Array) -> Array:
    """For each pixel of bare paper, the number from 1 of the bridge that crosses it. The surest lie on top."""
    numbers = np.zeros(ink.shape, np.int32)
    ends = np.floor(as_columns(np.column_stack([bridges.starts, bridges.ends]))).clip(-1e6, 1e6).astype(int).tolist()
    for index in np.argsort(-bridges.doubts).tolist():
        cv2.line(numbers, ends[index][0], ends[index][1], index + 1, lineType=cv2.LINE_4)
    numbers[ink.view(bool)] = 0
    return numbers


def _boxes_and_sizes(cells: Array, changes: Array, count: int) -> tuple[Array, Array]:
    """`changes` are the pixels, counted row by row, that have another cell to their right."""
    starts = np.sort(np.append(changes + 1, np.arange(0, cells.size, cells.shape[1])))
    cell, lengths = cells.ravel()[starts], np.diff(starts, append=cells.size)
    top, left = np.divmod(starts, cells.shape[1])
    sides = np.full((4, count), cells.size)
    for side, values in zip(sides, (left, top, -left - lengths, -top - 1), strict=True):
        np.minimum.at(side, cell, values)
    return np.abs(sides.T), np.bincount(cell, lengths, count)


def _enclosures(borders: _Borders, sizes: Array, edge: Array, widest: float) -> Array:
    """Joins cells across their widest openings first, since each join makes the others narrower in proportion."""
    group = np.arange(len(sizes))
    borders = _Borders(*(each[borders.opening > 0] for each in vars(borders).values()))
    for least in widest * np.array([8, 4, 2.8, 2, 1.4, 1]):
        while True:
            pairs, size, is_outside = borders.between(group), np.bincount(group, sizes), _is_outside(group, sizes, edge)
            is_first_smaller = size[pairs.first] < size[pairs.second]
            small, large = np.where(is_first_smaller, [pairs.first, pairs.second], [pairs.second, pairs.first])
            leeway = np.where(is_outside[large], np.where(is_outside[small], WITHIN_OUTSIDE, TO_OUTSIDE), 1)
            width = np.sqrt(pairs.opening / size[small]) / leeway
            if not (is_open := width > least).any():
                break
            group = _joined(len(size), small[is_open], large[is_open], width[is_open])[group]
    return group


def _without_slivers(borders: _Borders, group: Array, cores: Array, sizes: Array, edge: Array) -> Array:
    """A sliver goes to the neighbour that it has most border with. One beside a figure is taken to be part of it."""
    while True:
        pairs, is_sliver = borders.between(group), np.bincount(group, cores) < LEAST_CORE
        giver, taker = np.append(pairs.first, pairs.second), np.append(pairs.second, pairs.first)
        if not (wanted := is_sliver[giver]).any():
            return group
        liking = np.tile(pairs.closeness, 2) * np.where(_is_outside(group, sizes, edge), 0.2, 1)[taker]
        group = _joined(len(is_sliver), giver[wanted], taker[wanted], liking[wanted])[group]


def _is_outside(group: Array, sizes: Array, edge: Array) -> Array:
    along = np.bincount(group, edge)
    return np.asarray((along > OUTSIDE * np.sqrt(np.bincount(group, sizes))) & (along > edge.sum() / 20))


def _joined(count: int, givers: Array, takers: Array, likings: Array) -> Array:
    """The new number of each of `count` groups, when each giver has joined the taker that it likes best."""
    order = np.argsort(-likings, kind="stable")
    best = order[np.unique(givers[order], return_index=True)[1]]
    links = coo_array((np.ones(len(best)), (givers[best], takers[best])), (count, count))
    return np.asarray(connected_components(links, directed=False)[1])

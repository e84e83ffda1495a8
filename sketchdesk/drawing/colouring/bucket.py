"""Chooses areas by a click, a drag or a loop, and fills them on a layer of colour."""

from collections.abc import Callable

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.colouring.areas import Areas
from sketchdesk.drawing.colouring.patches import Patch, cut_out, traced
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Ink, Solid, move, scaling
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill_groups

SPREAD = 0.5  # pixels past the middle of the line, so that fills overlap, and no paper shows between them
SLACK = np.ones((7, 7), np.uint8)  # by which an old shape may stick out from a new fill, under others, and still go
ENCLOSED = 0.9  # of an area, that a loop must hold


def cells_on(areas: Areas, path: Array, is_spared: Callable[[complex], bool] = lambda _: False) -> Array:
    """A mask of the cells that are filled from a path on the page. A click on a sliver fills that sliver alone.

    `is_spared` is asked about one place in each area.
    """
    points = Polylines.of([path * areas.scale]).resampled(1).points
    points = points[((points >= 0) & (points < areas.cells.shape[::-1])).all(1)]
    touched = areas.cells[points[:, 1].astype(np.intp), points[:, 0].astype(np.intp)]
    counted = ~areas.is_sliver[touched]
    groups = areas.area_of if counted.any() else areas.enclosure_of
    met = np.where(counted | ~counted.any(), groups[touched], -1)
    places = {group: as_complex(points[met == group]) / areas.scale for group in set(met.tolist()) - {-1}}
    return np.isin(groups, [group for group, own in places.items() if not is_spared(own[len(own) // 2])])


def cells_within(areas: Areas, loop: Array) -> Array:
    """A mask of the cells of the areas that a loop on the page goes round."""
    inside = np.zeros(areas.cells.shape, np.uint8)
    cv2.fillPoly(inside, [np.floor(loop * areas.scale).clip(-1e6, 1e6).astype(np.int32)], 1)
    held = np.bincount(areas.cells[inside.view(bool)], minlength=len(areas.sizes))
    is_enclosed = np.bincount(areas.area_of, held) >= ENCLOSED * np.bincount(areas.area_of, areas.sizes)
    return np.asarray(is_enclosed[areas.area_of])


def filled(layer: Layer, areas: Areas, cells: Array, colour: str) -> Ink:
    """The layer's marks with the cells filled. Shapes that the fill would hide are taken out."""
    if not cells.any():
        return layer.marks
    boxes = areas.boxes[cells]
    part, corner = cut_out(areas.cells, [*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist()])
    numbers = np.flatnonzero(cells)
    patch = Patch(part == numbers[0] if len(numbers) == 1 else cells.take(part), corner, colour)
    hidden = _hidden_by(patch, layer, areas.scale)
    return *(mark for mark in layer.marks if mark not in hidden), *traced([patch], areas, SPREAD)


def _hidden_by(patch: Patch, layer: Layer, scale: float) -> set[Solid]:
    to_patch, size = (
        scaling(scale, scale, (-patch.corner[0], -patch.corner[1])),
        (patch.mask.shape[1], patch.mask.shape[0]),
    )
    low, high = (move(layer.bounds[:, columns], to_patch) for columns in ([0, 1], [2, 3]))
    slack = 0.3 * (high - low)  # bounds hold the curves' handles too
    near = np.flatnonzero(((low + slack >= 0) & (high - slack <= size)).all(1)).tolist()
    solids = [mark for index in near if isinstance(mark := layer.marks[index], Solid)]
    if not solids:
        return set()
    reach = cv2.dilate(patch.mask.view(np.uint8), SLACK).view(bool)

    # Few shapes have every knot on the fill, and only those need to be drawn.
    edges = Polylines.of([solid.rings[0][::3] for solid in solids])
    knots = move(edges.points, to_patch)
    x, y = knots.clip(0, np.subtract(size, 1)).astype(np.intp).T
    is_on = reach[y, x] & ((knots >= 0) & (knots <= size)).all(1)
    solids = [solid for solid, share in zip(solids, edges.means(is_on), strict=True) if share == 1]
    rings, owners = outlines(solids, 0.3 / scale)
    covers = fill_groups(Polylines(move(rings.points, to_patch), rings.counts), owners, size)
    return {
        solid
        for solid, ((left, top), mask) in zip(solids, covers, strict=True)
        if not ((mask > 127) & ~reach[top : top + mask.shape[0], left : left + mask.shape[1]]).any()
    }

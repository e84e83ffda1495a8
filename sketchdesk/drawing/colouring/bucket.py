"""Chooses areas by a click, a drag or a loop, and fills them on a layer of colour."""

from collections.abc import Callable, Collection
from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.colouring.areas import Areas
from sketchdesk.drawing.colouring.patches import DETAIL, SPREAD, Patch, covers_of, cut_out, patch_of, traced
from sketchdesk.drawing.colouring.picking import mark_at
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Ink, Solid, move, scaling
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import area_of

SLACK = np.ones((7, 7), np.uint8)  # by which an old shape may stick out from a new fill, under others, and still go
ENCLOSED = 0.9  # of an area, that a loop must hold


def areas_on(areas: Areas, path: Array, is_spared: Callable[[complex], bool] = lambda _: False) -> Patch | None:
    """Those that a path on the page touches. A click on a sliver takes that sliver alone.

    `is_spared` is asked about one place in each area.
    """
    points = Polylines.of([path * areas.scale]).resampled(1).points
    points = points[((points >= 0) & (points < areas.cells.shape[::-1])).all(1)]
    touched = areas.cells[points[:, 1].astype(np.intp), points[:, 0].astype(np.intp)]
    counted = ~areas.is_sliver[touched]
    groups = areas.area_of if counted.any() else areas.enclosure_of
    met = np.where(counted | ~counted.any(), groups[touched], -1)
    places = {group: as_complex(points[met == group]) / areas.scale for group in set(met.tolist()) - {-1}}
    return patch_of(
        areas, np.isin(groups, [group for group, own in places.items() if not is_spared(own[len(own) // 2])])
    )


def areas_within(areas: Areas, loop: Array, parts_too: bool = False) -> Patch | None:
    """Those that a loop on the page goes round. `parts_too` adds what it holds of the area that it mostly lies on."""
    inside = np.zeros(areas.cells.shape, np.uint8)
    cv2.fillPoly(inside, [np.rint(16 * (loop * areas.scale - 0.5)).clip(-1e7, 1e7).astype(np.int32)], 1, shift=4)
    held = np.bincount(areas.area_of, np.bincount(areas.cells[inside.view(bool)], minlength=len(areas.sizes)))
    is_enclosed = held >= ENCLOSED * np.bincount(areas.area_of, areas.sizes)
    if not parts_too or not held.any():
        return patch_of(areas, is_enclosed[areas.area_of])
    cut = areas.area_of == held.argmax()
    mask = is_enclosed[areas.area_of].take(areas.cells) | (cut.take(areas.cells) & inside.view(bool))
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return Patch(*cut_out(mask, (left, top, left + width, top + height)))


def shape_on(areas: Areas, path: Array) -> Ink:
    return tuple(traced([patch], areas)) if (patch := areas_on(areas, path)) else ()


def filled(layer: Layer, areas: Areas, patch: Patch, colour: str, spared: Collection[str] = ()) -> Ink:
    """The layer's marks with the patch filled. Shapes that the fill would hide are taken out.

    Details in the `spared` colours stay on top, if they were showing.
    """
    hidden, size = _hidden_by(patch, layer, areas.scale), np.count_nonzero(patch.mask)
    details: list[Solid] = []
    for solid in reversed(hidden):
        if solid.colour in spared and solid.colour != colour and hidden[solid] < DETAIL * size:
            inside = area_of(solid).representative_point()
            if inside and mark_at(layer, complex(inside.x, inside.y)) in (solid, *details):
                details.append(solid)
    fill = traced([replace(patch, colour=colour)], areas, SPREAD)
    return *(mark for mark in layer.marks if mark not in hidden), *fill, *reversed(details)


def _hidden_by(patch: Patch, layer: Layer, scale: float) -> dict[Solid, int]:
    """Bottom first, with the pixels that each covers."""
    (height, width), (left, top) = patch.mask.shape, patch.corner
    to_patch, size = scaling(scale, scale, (-left, -top)), (width, height)
    low, high = (move(layer.bounds[:, columns], to_patch) for columns in ([0, 1], [2, 3]))
    slack = 0.3 * (high - low)  # bounds hold the curves' handles too
    near = np.flatnonzero(((low + slack >= 0) & (high - slack <= size)).all(1)).tolist()
    solids = [mark for index in near if isinstance(mark := layer.marks[index], Solid)]
    if not solids:
        return {}
    reach = cv2.dilate(patch.mask.view(np.uint8), SLACK).view(bool)

    # Few shapes have every knot on the fill, and only those need to be drawn.
    edges = Polylines.of([solid.rings[0][::3] for solid in solids])
    knots = move(edges.points, to_patch)
    x, y = knots.clip(0, np.subtract(size, 1)).astype(np.intp).T
    is_on = reach[y, x] & ((knots >= 0) & (knots <= size)).all(1)
    solids = [solid for solid, share in zip(solids, edges.means(is_on), strict=True) if share == 1]
    return {
        solid: int(np.count_nonzero(mask))
        for solid, (window, mask) in zip(solids, covers_of(solids, to_patch, reach.shape), strict=True)
        if not (mask & ~reach[window]).any()
    }

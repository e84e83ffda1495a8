"""Parts of the picture of areas, and the filled shapes that are traced from them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, unit
from sketchdesk.drawing.colouring.areas import Areas
from sketchdesk.drawing.ink import BLACK, Mark, Solid, move
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill_groups

# In pixels of the picture of areas, in which a thin line is 3 wide.
MARGIN = 5  # around a patch. Off the page it repeats the edge, so that smoothing leaves no corner of the page bare
SMOOTHING = 1.4
TOLERANCE = 0.35  # between an edge and its curves. Less takes more curves, for a difference that the line hides
SPREAD = 0.5  # past the middle of the line, so that fills overlap, and no paper shows between them

DETAIL = 0.5  # of an area. A smaller shape on it is something added, such as an iris or a shadow, and not its fill


@dataclass(frozen=True, eq=False)
class Patch:
    mask: Array  # bool
    corner: tuple[int, int]
    colour: str = BLACK


def cut_out(picture: Array, box: Iterable[int]) -> tuple[Array, tuple[int, int]]:
    """The pixels in a box and its margin, and their corner."""
    (height, width), (left, top, right, bottom) = picture.shape, box
    left, top, right, bottom = left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN
    part = picture[max(top, 0) : bottom, max(left, 0) : right]
    beyond = (max(-top, 0), max(bottom - height, 0)), (max(-left, 0), max(right - width, 0))
    return np.pad(part, beyond, "edge") if any(map(any, beyond)) else part, (left, top)


def patch_of(areas: Areas, is_wanted: Array) -> Patch | None:
    """`is_wanted` has a value for each cell."""
    if not len(boxes := areas.boxes[is_wanted]):
        return None
    part, corner = cut_out(areas.cells, [*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist()])
    return Patch(part == int(is_wanted.argmax()) if len(boxes) == 1 else is_wanted.take(part), corner)


def covers_of(marks: Sequence[Mark], view: Array, shape: Sequence[int]) -> Iterator[tuple[tuple[slice, slice], Array]]:
    """For each mark, a window on a picture of `shape`, and the pixels that it covers there. `view` only scales."""
    rings, owners = outlines(marks, 0.3 / view[0, 0])
    covers = fill_groups(Polylines(move(rings.points, view), rings.counts), owners, (shape[1], shape[0]))
    for (left, top), cover in covers:
        yield np.s_[top : top + cover.shape[0], left : left + cover.shape[1]], cover > 127


def traced(patches: Iterable[Patch], areas: Areas, spread: float = 0) -> list[Solid]:
    """A shape for each piece of each patch, `spread` pixels larger all round."""
    contours: list[Array] = []
    shapes: list[tuple[str, list[int]]] = []
    for patch in patches:
        found, hierarchy = cv2.findContours(
            patch.mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE, offset=patch.corner
        )
        pieces: dict[int, list[int]] = {}
        for index, contour in enumerate(found):
            parent = int(hierarchy[0, index, 3])
            if len(contour) > 3:
                pieces.setdefault(index if parent < 0 else parent, []).append(len(contours))
                # OpenCV runs outer edges anticlockwise on the screen, and marks run clockwise.
                contours.append(np.concatenate([contour[:1, 0], contour[::-1, 0]]))
        shapes += [(patch.colour, rings) for rings in pieces.values()]
    chains = _fitted(Polylines.of(contours), areas, spread) if contours else []
    return [Solid(tuple(chains[ring] for ring in rings), colour) for colour, rings in shapes]


def _fitted(rings: Polylines, areas: Areas, spread: float) -> list[Array]:
    before, after = rings.neighbours(-1), rings.neighbours(1)
    before[rings.first], after[rings.last] = rings.last - 1, rings.first + 1
    places = rings.positions + (0.5 + 0.5j)
    for _ in range(round(1.5 * SMOOTHING**2)):
        places = (places[before] + places + places[after]) / 3
    # A contour runs through the middles of the outermost pixels, which lie nearly half a pixel inside the edge.
    places -= 1j * (0.45 + spread) * unit(places[after] - places[before])
    points, page = as_columns(places), np.multiply(areas.page, areas.scale)
    side = (points <= 0) @ (1, 2) + (points >= page) @ (4, 8)
    lines = Polylines(points.clip(0, page), rings.counts)
    corners = (side & ~side[before] > 0) | (side & ~side[after] > 0)
    chains = curves.fit(lines, TOLERANCE, corners)
    return Polylines(chains.points / areas.scale, chains.counts).split()

"""The Keep brush on pen strokes: it brings back a pass that was dropped, or merged into a line."""

import numpy as np
import shapely

from sketchdesk.cleanup.brushing import brushed
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes.pen_rough import Line, PenRough
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Ink, Mark, Stroke
from sketchdesk.errors import CancelToken

MOSTLY = 0.6  # share of a stroke under the brush, from which all of it comes back
SHOWN = 0.4  # of its width; a pass that keeps this near the ink is there already
FEW = 3  # strokes; one that is kept out of so few had pulled their line aside, so that is made again


def restore(ink: Ink, correction: Correction, rough: PenRough, options: CleanOptions, cancel: CancelToken) -> Ink:
    """Every dropped stroke that the brush follows comes back. Of the merged ones, only the nearest does."""
    lines = rough.lines(options, cancel)
    inked = {index for line in lines for index in line.sources}
    found = {}
    for index in shapes.near(rough.strokes, shapes.path_of(correction.points), correction.radius):
        cancel.check()
        each = brushed(rough.strokes[index], correction)
        mask = each.under if each.under.mean() > MOSTLY else each.followed
        if mask.any():
            found[index] = each, mask
    longest = max((mask.sum() for index, (_, mask) in found.items() if index in inked), default=0)
    distances = {
        index: each.distance[mask].mean()
        for index, (each, mask) in found.items()
        if index in inked and mask.sum() >= longest / 2
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    for index in sorted(index for index in found if index not in inked or index == nearest):
        stroke, mask = rough.as_drawn(index, options), found[index][1]
        is_whole = mask.mean() > MOSTLY or index not in inked
        line = cutting.probe(stroke)
        mask = np.interp(np.linspace(0, 1, len(line.points)), np.linspace(0, 1, len(mask)), mask) > 0.5
        parts = [stroke] if is_whole else cutting.kept_parts(stroke, line, mask)
        if missing := [part for part in parts if not _is_shown(part, ink)]:
            ink = (*(_without(index, ink, lines, rough, options, cancel) if is_whole else ink), *missing)
    return ink


def _is_shown(stroke: Stroke, ink: Ink) -> bool:
    points = cutting.probe(stroke, 2).points
    near = [
        ink[index] for index in shapes.near(ink, shapes.shapes_of([stroke])[0]) if ink[index].colour == stroke.colour
    ]
    gaps = shapely.distance(shapes.points_of(points), shapely.GeometryCollection(list(shapes.shapes_of(near))))
    return bool((gaps < SHOWN * points[:, 2].max()).mean() > 0.95)


def _without(
    index: int, ink: Ink, lines: list[Line], rough: PenRough, options: CleanOptions, cancel: CancelToken
) -> Ink:
    """With the line that a stroke went into made again from the others, unless it has been corrected since."""
    sources = frozenset[int]().union(*(line.sources for line in lines if index in line.sources))
    made = [line for line in lines if line.sources & sources]
    if len(made) != 1 or len(sources) > FEW:
        return ink
    others = PenRough(tuple(rough.strokes[other] for other in sorted(sources - {index})))
    again = list(others.ink(options, cancel))
    return cutting.replaced(ink, {place: again for place, mark in enumerate(ink) if _is_same(mark, made[0].stroke)})


def _is_same(mark: Mark, stroke: Stroke) -> bool:
    """Near enough, since the ink may have been saved and read again."""
    is_alike = isinstance(mark, Stroke) and mark.controls.shape == stroke.controls.shape
    return is_alike and np.allclose(mark.bounds, stroke.bounds, rtol=0, atol=0.05)

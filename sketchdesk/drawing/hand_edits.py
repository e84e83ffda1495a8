"""The two ways in which the artist edits a layer's marks. On ink, both record what cleaning again must respect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Correction, Layer
from sketchdesk.drawing.ink import Ink, Mark

Changes = Mapping[Mark, Sequence[Mark]]  # what takes the place of each mark; nothing, if it is deleted
NO_PATH = np.zeros((0, 2))


def with_drawn(layer: Layer, marks: Ink) -> Layer:
    cleaning = layer.cleaning and replace(layer.cleaning, drawn=layer.cleaning.drawn.union(marks))
    return replace(layer, marks=layer.marks + marks, cleaning=cleaning)


def with_changes(layer: Layer, changes: Changes, eraser_path: Array = NO_PATH, eraser_radius: float = 0) -> Layer:
    """Marks that are no longer in the layer are passed over. With nothing to record, the same layer is returned."""
    wanted = {mark for mark, parts in changes.items() if list(parts) != [mark]}
    changed = [mark for mark in layer.marks if mark in wanted] if wanted else []
    if not changed and not (layer.cleaning and len(eraser_path)):
        return layer
    marks = tuple(part for mark in layer.marks for part in changes.get(mark, (mark,))) if changed else layer.marks
    if not (cleaning := layer.cleaning):
        return replace(layer, marks=marks)
    drawn = {part for mark in changed if mark in cleaning.drawn for part in changes[mark]}
    adjusted = {part for mark in changed for part in changes[mark]} - drawn
    taken = tuple(mark for mark in changed if not cleaning.is_the_artists(mark))
    cleaning = replace(
        cleaning,
        corrections=_with_erasure(cleaning.corrections, Correction("erase", eraser_path, eraser_radius, marks=taken)),
        drawn=cleaning.drawn.difference(changed) | drawn,
        adjusted=cleaning.adjusted.difference(changed) | adjusted,
    )
    return replace(layer, marks=marks, cleaning=cleaning)


def _with_erasure(corrections: tuple[Correction, ...], new: Correction) -> tuple[Correction, ...]:
    """An erasure that carries on from the last is joined to it, since one drag makes hundreds."""
    if not new.marks and not len(new.points):
        return corrections
    last = corrections[-1] if corrections else None
    if last and (last.kind, last.radius) == ("erase", new.radius) and np.array_equal(last.points[-1:], new.points[:1]):
        joined = replace(last, points=np.vstack([last.points, new.points[1:]]), marks=last.marks + new.marks)
        return *corrections[:-1], joined
    return *corrections, new

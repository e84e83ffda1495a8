"""The commands that act on the selection or on the active layer."""

from dataclasses import replace

from sketchdesk.drawing import reshaping
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Stroke
from sketchdesk.ui.desk import Desk, Selection


def select_all(desk: Desk) -> None:
    desk.select(Selection(desk.stroke_layer.marks if desk.stroke_layer else ()))


def delete(desk: Desk, label: str = "Delete") -> None:
    desk.edit_marks(desk.with_selection_as([None] * len(desk.selection.marks)), label, select=())


def thicken(desk: Desk, factor: float) -> None:
    marks = tuple(reshaping.thickened(mark, factor) for mark in desk.selection.marks)
    desk.edit_marks(desk.with_selection_as(marks), "Thicken" if factor > 1 else "Thin", select=marks)


def recolour(desk: Desk) -> None:
    marks = tuple(replace(mark, colour=desk.pen.colour) for mark in desk.selection.marks)
    desk.edit_marks(desk.with_selection_as(marks), "Recolour", select=())


def can_join(desk: Desk) -> bool:
    return 0 < len(desk.selection.marks) <= 2 and all(isinstance(mark, Stroke) for mark in desk.selection.marks)


def join(desk: Desk) -> None:
    """Two lines become one, and a single line is closed."""
    first, *rest = (mark for mark in desk.selection.marks if isinstance(mark, Stroke))
    line = reshaping.joined(first, rest[0]) if rest else reshaping.bridged(first, None)
    desk.edit_marks(desk.with_selection_as([line, *[None] * len(rest)]), "Join", select=(line,))


def add_layer(desk: Desk) -> None:
    layer = Layer(desk.document.unused_name("Pen"))
    desk.edit(desk.document.with_layer(layer, desk.layer.id if desk.layer else None), "New Layer", activate=layer.id)


def delete_layer(desk: Desk) -> None:
    assert desk.layer
    desk.edit(desk.document.without(desk.layer.id), "Delete Layer")


def can_move_layer(desk: Desk, step: int) -> bool:
    layers = desk.document.layers
    return desk.layer is not None and 0 <= layers.index(desk.layer) + step < len(layers)


def move_layer(desk: Desk, step: int) -> None:
    assert desk.layer
    layers = list(desk.document.layers)
    index = layers.index(desk.layer)
    layers.insert(index + step, layers.pop(index))
    desk.edit(replace(desk.document, layers=tuple(layers)), "Move Layer")

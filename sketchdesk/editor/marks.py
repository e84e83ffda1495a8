"""Edits to the marks of the chosen layers. Tools make theirs through `draw` and `change`, and so survive cleaning."""

from collections.abc import Callable
from dataclasses import replace

from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import cutting, reshaping, shapes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.colouring.layers import line_layers, with_colour_layer
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.hand_edits import Changes, with_changes, with_drawn
from sketchdesk.drawing.ink import Ink, Mark, Stroke, scaling
from sketchdesk.editor import page
from sketchdesk.editor.palette import with_swatch
from sketchdesk.editor.session import Selection, Session

ERASER_MODES = {"part": "Part of a stroke", "whole": "Whole strokes", "crossing": "Up to the next crossing"}


def layer_to_draw_on(session: Session) -> Layer:
    """The active layer if it can take lines, and otherwise a new one.

    A rough that has been inked is a draft, where new marks would be left out of the art. They go on its ink instead.
    From a layer of colour they go on the topmost lines, since only there do they hold colour in.
    """
    layer, document = session.stroke_layer, session.document
    if layer and layer.kind == "colour":
        layer = next((lines for lines in reversed(line_layers(document)) if not lines.locked), None)
    elif layer and layer.draft and (inks := document.inks_of(layer.id)):
        layer = next((ink for ink in inks if ink.visible), None)
    return layer or Layer(document.unused_name("Pen"))


def layer_to_colour_on(session: Session) -> Layer:
    """The active layer if it is of colour, or else the topmost that is and can be changed, or else a new one."""
    free = (layer for layer in reversed(session.document.finished().layers) if not layer.locked)
    return next(
        (layer for layer in (session.stroke_layer, *free) if layer and layer.kind == "colour"),
        Layer("Colour", kind="colour"),
    )


def draw(session: Session, marks: Ink, label: str = "Draw") -> None:
    layer = with_drawn(layer_to_draw_on(session), marks)
    session.edit(session.document.with_layer(layer), label, activate=layer.id)


def paste(session: Session, lines: Ink, colour: Ink) -> None:
    """Each goes on a layer of its kind, and is then selected."""
    document, ids = session.document, []
    if lines:
        document = document.with_layer(layer := with_drawn(layer_to_draw_on(session), lines))
        ids.append(layer.id)
    if colour:
        document = with_colour_layer(document, layer := with_drawn(layer_to_colour_on(session), colour))
        ids.append(layer.id)
    if ids and session.edit(document, "Paste"):
        session.activate(ids[0], ids)
        session.select(Selection(colour + lines))


def change(session: Session, changes: Changes, label: str, gesture: object = None, select: Ink | None = None) -> None:
    document = session.document
    for layer in session.stroke_layers:
        if (edited := with_changes(layer, changes)) is not layer:
            document = document.with_layer(edited)
    if document is not session.document:
        session.edit(document, label, gesture, select=select)


def erase(session: Session, points: Array, radius: float, mode: str, gesture: object = None) -> None:
    """Along the path through `points`, in one of `ERASER_MODES`."""
    if not (layer := session.stroke_layer):
        return
    path, marks = shapes.path_of(points), layer.marks
    touched = shapes.near(marks, path, radius, layer.bounds)
    mode = "part" if layer.kind == "colour" else mode  # or one touch would take every flat down to the background
    if mode == "crossing":
        spans = {marks[index]: cutting.without_span(marks, index, path, layer.bounds) for index in touched}
        change(session, spans, "Erase", gesture)
    elif mode == "whole":
        change(session, {marks[index]: () for index in touched}, "Erase", gesture)
    else:
        parts = {marks[index]: cutting.outside(marks[index], path.buffer(radius)) for index in touched}
        edited = with_changes(layer, parts, points, radius)
        # Once a drag has erased something, the bare paper that it goes on to cross counts as erased too.
        if edited.marks is not layer.marks or (edited is not layer and session.history.is_continued_by(gesture)):
            session.edit(session.document.with_layer(edited), "Erase", gesture)


def inside(session: Session, area: BaseGeometry) -> list[Mark]:
    """The marks of the chosen layers that lie mostly in `area`."""
    layers = [] if area.is_empty else session.stroke_layers
    return [layer.marks[index] for layer in layers for index in shapes.mostly_inside(layer.marks, area, layer.bounds)]


def select_all(session: Session) -> None:
    session.select(Selection(tuple(mark for layer in session.stroke_layers for mark in layer.marks)))


def select_layers(session: Session) -> None:
    """To move, scale or rotate the chosen layers whole, which is the only way for a picture."""
    session.select(Selection(layers=frozenset(each.id for each in session.layers if each.picture or each.marks)))


def change_selected(session: Session, function: Callable[[Mark], Mark], label: str) -> None:
    new = {mark: function(mark) for mark in session.selection.marks}
    changes = {old: [mark] for old, mark in new.items()}
    change(session, changes, label, select=tuple(new.values()))


def delete(session: Session, label: str = "Delete") -> None:
    change(session, dict.fromkeys(session.selection.marks, ()), label, select=())


def transform(session: Session, matrix: Array, label: str) -> None:
    if session.selection.layers:
        page.move_layers(session, session.selection.layers, matrix, label)
    else:
        change_selected(session, lambda mark: mark.transformed(matrix), label)


def flip(session: Session) -> None:
    left, _, right, _ = session.selected_box
    transform(session, scaling(-1, 1, (left + right, 0)), "Flip")


def thicken(session: Session, factor: float) -> None:
    change_selected(session, lambda mark: reshaping.thickened(mark, factor), "Thicken" if factor > 1 else "Thin")


def recolour(session: Session, colour: str | None = None) -> None:
    """By default, lines take the pen's colour, and shapes on layers of colour the bucket's."""
    fills = {mark for layer in session.layers if layer.kind == "colour" for mark in layer.marks}

    def recoloured(mark: Mark) -> Mark:
        return replace(
            mark, colour=colour or (session.settings.fill_colour if mark in fills else session.settings.pen_colour)
        )

    gesture, has_fills = object(), not fills.isdisjoint(session.selection.marks)
    change(session, {mark: [recoloured(mark)] for mark in session.selection.marks}, "Recolour", gesture, select=())
    if has_fills and session.history.is_continued_by(gesture):
        session.edit(with_swatch(session.document, colour or session.settings.fill_colour), "Recolour", gesture)


def can_join(session: Session) -> bool:
    return 0 < len(session.selection.marks) <= 2 and all(isinstance(mark, Stroke) for mark in session.selection.marks)


def join(session: Session) -> None:
    """Two lines become one, and a single line is closed."""
    first, *rest = (mark for mark in session.selection.marks if isinstance(mark, Stroke))
    line = reshaping.joined(first, rest[0]) if rest else reshaping.bridged(first, None)
    changes: dict[Mark, list[Mark]] = {first: [line], **{mark: [] for mark in rest}}
    change(session, changes, "Join", select=(line,))

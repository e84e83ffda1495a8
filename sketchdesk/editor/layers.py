"""Edits to the list of layers."""

from collections.abc import Sequence
from dataclasses import replace

from sketchdesk.drawing.document import FADED, Document, Layer
from sketchdesk.editor.session import Session


def add(session: Session) -> None:
    layer, above = Layer(session.document.unused_name("Pen")), session.layer.id if session.layer else None
    session.edit(session.document.with_layer(layer, above), "New Layer", activate=layer.id)


def delete(session: Session) -> None:
    if session.layer:
        session.edit(without_layer(session.document, session.layer), "Delete Layer")


def without_layer(document: Document, layer: Layer) -> Document:
    """A rough that loses its last ink is as it was before cleaning. A deleted underdrawing does not come back."""
    document = document.without(layer.id)
    if (ink := document.find(layer.underdrawing_of)) and ink.cleaning:
        if ink.cleaning.options.get("underdrawing") == "layer":
            options = {**ink.cleaning.options, "underdrawing": "drop"}
            document = document.with_layer(replace(ink, cleaning=replace(ink.cleaning, options=options)))
        return document
    if under := document.underdrawing_of(layer.id):
        document = document.with_layer(replace(under, kind="pen", cleaning=None, underdrawing_of=None))
    if layer.cleaning and (rough := document.find(layer.cleaning.source)) and not document.inks_of(rough.id):
        opacity = 1 if rough.opacity == FADED else rough.opacity
        document = document.with_layer(replace(rough, draft=rough.kind == "picture", opacity=opacity))
    return document


def can_move(session: Session, step: int) -> bool:
    layers = session.document.layers
    return session.layer is not None and 0 <= layers.index(session.layer) + step < len(layers)


def move(session: Session, step: int) -> None:
    assert session.layer
    ids = [layer.id for layer in session.document.layers]
    index = ids.index(session.layer.id)
    ids.insert(index + step, ids.pop(index))
    reorder(session, ids)


def reorder(session: Session, ids: Sequence[str]) -> None:
    """`ids` are bottom first."""
    layers = sorted(session.document.layers, key=lambda layer: ids.index(layer.id))
    session.edit(replace(session.document, layers=tuple(layers)), "Move Layer")


def rename(session: Session, layer: Layer, name: str) -> None:
    session.edit(session.document.with_layer(replace(layer, name=name)), "Rename Layer")


def set_visible(session: Session, layer: Layer, visible: bool) -> None:
    session.edit(
        session.document.with_layer(replace(layer, visible=visible)), "Show Layer" if visible else "Hide Layer"
    )


def set_opacity(session: Session, layer: Layer, opacity: float, gesture: object = None) -> None:
    edited = session.document.with_layer(replace(layer, opacity=opacity))
    session.edit(edited, "Change Opacity", gesture and (gesture, layer.id))

"""Edits to the list of layers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sketchdesk.drawing import merging
from sketchdesk.drawing.colouring.layers import with_colour_layer
from sketchdesk.drawing.document import FADED, Document, Layer, new_id
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import DocumentEdit
from sketchdesk.errors import SketchDeskError


def add(session: Session) -> None:
    layer, above = Layer(session.document.unused_name("Pen")), session.layer.id if session.layer else None
    session.edit(session.document.with_layer(layer, above), "New Layer", activate=layer.id)


def add_colour(session: Session) -> None:
    layer = Layer("Colour", kind="colour")
    session.edit(with_colour_layer(session.document, layer), "New Layer", activate=layer.id)


def delete(session: Session) -> None:
    document = session.document
    for chosen in session.layers:
        document = without_layer(document, document.find(chosen.id) or chosen)
    session.edit(document, "Delete Layer")


def duplicate(session: Session) -> None:
    copy_ids = {layer.id: new_id() for layer in session.layers}

    def with_copies(document: Document) -> Document:
        for layer in document.layers:
            document = merging.duplicated(document, layer, copy_ids[layer.id]) if layer.id in copy_ids else document
        return document

    session.submit(DocumentEdit(label="Duplicate Layer", activates=[*copy_ids.values()][-1], change=with_copies))


def layers_to_merge(session: Session) -> list[Layer]:
    """Those that are chosen, or if that is one, it and the one under it."""
    if len(chosen := session.layers) != 1:
        return chosen
    index = session.document.layers.index(chosen[0])
    return list(session.document.layers[max(index - 1, 0) : index + 1])


def merge(session: Session) -> None:
    """Into the lowest ink if there is any, so that it can still be cleaned again, and otherwise into the lowest."""
    chosen = layers_to_merge(session)
    kept = next((layer for layer in chosen if layer.cleaning and not layer.underdrawing_of), chosen[0])

    def merged(document: Document) -> Document:
        layers = [layer for layer in document.layers if layer.id in {each.id for each in chosen}]
        if reason := "one of them has gone" if len(layers) < len(chosen) else merging.obstacle_to_merging(layers):
            raise SketchDeskError(f"The layers were not merged, since {reason}.")
        document = merging.merged(document, layers, kept.id)
        for layer in layers:
            document = _without_underdrawing(document, layer) if layer.id != kept.id else document
        return document

    session.submit(DocumentEdit(label="Merge Layers", activates=kept.id, change=merged))


def set_locked(session: Session, locked: bool) -> None:
    _set(session, session.layers, "Lock Layer" if locked else "Unlock Layer", locked=locked)


def set_draft(session: Session, draft: bool) -> None:
    """A picture is always one."""
    _set(
        session,
        [layer for layer in session.layers if not layer.picture],
        "Mark as Draft" if draft else "Mark as Finished",
        draft=draft,
    )


def _set(session: Session, layers: Sequence[Layer], label: str, **fields: Any) -> None:
    changed = (replace(layer, **fields) if layer in layers else layer for layer in session.document.layers)
    session.edit(replace(session.document, layers=tuple(changed)), label)


def _without_underdrawing(document: Document, layer: Layer) -> Document:
    """If `layer` is an underdrawing, cleaning its ink again no longer makes one."""
    ink = document.find(layer.underdrawing_of)
    if not ink or not ink.cleaning or ink.cleaning.options.get("underdrawing") != "layer":
        return document
    options = {**ink.cleaning.options, "underdrawing": "drop"}
    return document.with_layer(replace(ink, cleaning=replace(ink.cleaning, options=options)))


def without_layer(document: Document, layer: Layer) -> Document:
    """A rough that loses its last ink is as it was before cleaning. A deleted underdrawing does not come back."""
    document = document.without(layer.id)
    if layer.underdrawing_of:
        return _without_underdrawing(document, layer)
    if under := document.underdrawing_of(layer.id):
        document = document.with_layer(merging.unlinked(under))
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

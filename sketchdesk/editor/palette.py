"""Edits to a drawing's palette."""

from dataclasses import replace

from sketchdesk.drawing.document import MOST_SWATCHES, Document, Layer
from sketchdesk.editor.session import Session


def with_swatch(document: Document, colour: str) -> Document:
    is_wanted = colour not in document.palette and len(document.palette) < MOST_SWATCHES
    return replace(document, palette=(*document.palette, colour)) if is_wanted else document


def recoloured(layer: Layer, old: str, new: str) -> Layer:
    return replace(
        layer, marks=tuple(replace(mark, colour=new) if mark.colour == old else mark for mark in layer.marks)
    )


def add(session: Session, colour: str) -> None:
    if (document := with_swatch(session.document, colour)) is not session.document:
        session.edit(document, "Add Swatch")
    elif colour not in document.palette:
        session.warn(f"The palette is full: it holds {MOST_SWATCHES} colours.")


def remove(session: Session, colour: str) -> None:
    rest = tuple(each for each in session.document.palette if each != colour)
    session.edit(replace(session.document, palette=rest), "Remove Swatch")


def change(session: Session, old: str, new: str) -> None:
    """Every fill of that colour changes with the swatch, but for those on locked layers."""
    document = session.document
    layers = (
        recoloured(each, old, new) if each.kind == "colour" and not each.locked else each for each in document.layers
    )
    palette = dict.fromkeys(new if each == old else each for each in document.palette)
    session.edit(replace(document, layers=tuple(layers), palette=tuple(palette)), "Change Swatch")

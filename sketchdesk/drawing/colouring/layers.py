"""Which of a document's layers hold colour in, and where layers of colour go."""

from dataclasses import replace

from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Ink

FLATS = "Flats"


def line_layers(document: Document) -> list[Layer]:
    """All the ink that is shown, but for drafts and coloured pencil."""
    return [layer for layer in document.finished().layers if layer.holds_lines and not layer.underdrawing_of]


def lines_of(document: Document) -> Ink:
    return tuple(mark for layer in line_layers(document) for mark in layer.marks)


def with_colour_layer(document: Document, layer: Layer) -> Document:
    """A new one goes under the lowest lines that lie over all the colour that there is."""
    if document.find(layer.id):
        return document.with_layer(layer)
    layers = document.layers
    lowest = max((index + 1 for index, each in enumerate(layers) if each.kind == "colour"), default=0)
    lines = (index for index, each in enumerate(layers) if each.holds_lines and not each.draft)
    lines_above = [index for index in lines if index >= lowest]
    at = lines_above[0] if lines_above else lowest or len(layers)
    return replace(document, layers=(*layers[:at], replace(layer, name=document.unused_name(layer.name)), *layers[at:]))

"""Which of a document's layers hold colour in, and where layers of colour go."""

from dataclasses import replace

from sketchdesk.drawing.colouring.picking import PAPER
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Ink, Mark, Solid
from sketchdesk.drawing.shapes import area_of

FLATS = "Flats"
SHEET = 0.9  # of a rectangle, that the sheet under flats still fills when it has been erased from or straightened


def line_layers(document: Document) -> list[Layer]:
    """All the ink that is shown, but for drafts and coloured pencil."""
    return [layer for layer in document.finished().layers if layer.holds_lines and not layer.underdrawing_of]


def lines_of(document: Document) -> Ink:
    return tuple(mark for layer in line_layers(document) for mark in layer.marks)


def is_paper(lowest: Mark, page: tuple[int, int]) -> bool:
    """Whether a layer's lowest mark is the white sheet under its flats, and not a white part of the drawing."""
    if not isinstance(lowest, Solid) or lowest.colour != PAPER:
        return False
    (left, top, right, bottom), area = lowest.bounds, area_of(lowest)
    spans_page = right - left >= page[0] - 1 or bottom - top >= page[1] - 1  # fitted on paper, it does so one way
    return spans_page and bool(area.area > SHEET * area.oriented_envelope.area)


def without_paper(document: Document) -> Document:
    """For a picture on transparent paper."""
    lowest = next((layer for layer in document.layers if layer.visible and layer.marks), None)
    if not lowest or lowest.kind != "colour" or not is_paper(lowest.marks[0], document.size):
        return document
    return document.with_layer(replace(lowest, marks=lowest.marks[1:]))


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

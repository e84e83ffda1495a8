"""Brings a document of format version 1 up to date. It looks the same afterwards."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sketchdesk.drawing.document import Correction, Document, Layer
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.hand_edits import NO_PATH
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.drawing.reshaping import THINNEST

UNDERDRAWING_SUFFIX = "-underdrawing"  # the window added this to an ink layer's id, for the layer that went with it


def migrated(document: Document, edited: Collection[str]) -> Document:
    """`edited` has the ids of the ink layers that version 1 flagged as edited by hand."""
    for below, layer in zip((None, *document.layers), document.layers, strict=False):
        if not (cleaning := layer.cleaning):
            continue
        layer = _measured(layer)
        if layer.id.endswith(UNDERDRAWING_SUFFIX):
            ink = document.find(layer.id.removesuffix(UNDERDRAWING_SUFFIX))
            layer = replace(layer, underdrawing_of=ink.id) if ink else replace(layer, kind="pen", cleaning=None)
        elif (rough := document.find(cleaning.source)) and cleaning.whole_page:
            document = document.with_layer(replace(rough, draft=True))
        is_after_api = below and (below.name, below.kind) == ("Underdrawing", "pen") and below.id != cleaning.source
        lacks_one = cleaning.options.get("underdrawing") == "layer" and not document.find(
            layer.id + UNDERDRAWING_SUFFIX
        )
        if below and is_after_api and lacks_one:
            # The API linked its underdrawing to nothing, and so edits to that went unflagged.
            linked = replace(below, kind="ink", cleaning=replace(cleaning, corrections=()), underdrawing_of=layer.id)
            document = document.with_layer(_all_the_artists(_measured(linked), document))
        document = document.with_layer(_all_the_artists(layer, document) if layer.id in edited else layer)
    return document


def _measured(layer: Layer) -> Layer:
    """Version 1 did not store the automatic width."""
    widths = [usual_width(mark) for mark in layer.marks if isinstance(mark, Stroke)]
    width = max(float(np.median(widths)), THINNEST) if widths else None
    return replace(layer, cleaning=layer.cleaning and replace(layer.cleaning, automatic_width=width))


def _all_the_artists(layer: Layer, document: Document) -> Layer:
    """Version 1 did not record what was changed or erased. So every mark stays, and the bare paper counts as erased."""
    if not (cleaning := layer.cleaning):
        return layer
    rough, (width, height) = document.find(cleaning.source), document.size
    by_pen = frozenset(mark for mark in layer.marks if isinstance(mark, Stroke) and mark.samples is not None)
    drawn = by_pen if rough and rough.picture else frozenset()  # ink from a pen rough has the pen's samples too
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height), (0, 0)], float)
    page = Solid((np.repeat(corners, 3, axis=0)[1:-1],))
    corrections = (*cleaning.corrections, Correction("erase", NO_PATH, marks=(page,)))
    cleaning = replace(cleaning, corrections=corrections, drawn=drawn, adjusted=frozenset(layer.marks) - drawn)
    return replace(layer, cleaning=cleaning)

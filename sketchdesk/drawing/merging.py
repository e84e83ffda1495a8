"""Makes one layer of several, and two of one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.drawing import compose
from sketchdesk.drawing.document import MOST_PIXELS, Document, Layer, Picture, box_of_layers
from sketchdesk.drawing.ink import scaling
from sketchdesk.drawing.page import moved_layer


def duplicated(document: Document, layer: Layer, copy_id: str) -> Document:
    """Marks are copied too, since a selection tells them apart by identity."""
    copy = replace(moved_layer(layer, scaling(1, 1)), name=document.unused_name(f"{layer.name} copy"), id=copy_id)
    return document.with_layer(replace(unlinked(copy) if layer.underdrawing_of else copy, locked=False), layer.id)


def unlinked(underdrawing: Layer) -> Layer:
    return replace(underdrawing, kind="pen", cleaning=None, underdrawing_of=None)


def obstacle_to_merging(layers: Sequence[Layer]) -> str:
    """Why one layer could not look and behave as these do, if it could not."""
    differences = {
        "pictures, colour and lines each need layers of their own": lambda each: each.holds_lines or each.kind,
        "some are hidden and some are not": lambda each: each.visible,
        "some are drafts and some are not": lambda each: each.draft,
        "their opacities differ": lambda each: each.opacity,
    }
    return next((reason for reason, read in differences.items() if len(set(map(read, layers))) > 1), "")


def merged(document: Document, layers: Sequence[Layer], kept_id: str) -> Document:
    """`layers` are bottom first. The one that is kept takes in the rest, whose lines count as the artist's own."""
    kept = next(layer for layer in layers if layer.id == kept_id)
    others = [layer for layer in layers if layer is not kept]
    added = (mark for layer in others for mark in layer.marks)
    cleaning = kept.cleaning and replace(kept.cleaning, drawn=kept.cleaning.drawn.union(added))
    whole, gone = combined(layers), {layer.id for layer in others}

    def relinked(layer: Layer) -> Layer:
        if layer is kept:
            layer = replace(kept, marks=whole.marks, picture=whole.picture, cleaning=cleaning)
        if layer.underdrawing_of in gone:
            return unlinked(layer)
        if layer.cleaning and layer.cleaning.source in gone and not kept.cleaning:
            return replace(layer, cleaning=replace(layer.cleaning, source=kept.id))
        return layer

    return replace(document, layers=tuple(relinked(layer) for layer in document.layers if layer.id not in gone))


def combined(layers: Sequence[Layer]) -> Layer:
    """A rough of all that the layers hold, at full strength: a picture if any of them is one."""
    if not any(layer.picture for layer in layers):
        return Layer("Rough", tuple(mark for layer in layers for mark in layer.marks))
    left, top, right, bottom = box = tuple(np.rint(box_of_layers(layers)).astype(int).tolist())
    if (right - left) * (bottom - top) > MOST_PIXELS:
        raise ValueError(f"a picture would be over the limit of {MOST_PIXELS:,} pixels")
    shown = [replace(layer, visible=True, opacity=1) for layer in layers]
    pixels = np.asarray(compose.on_white(shown, scaling(1, 1, (-left, -top)), (right - left, bottom - top)))
    pictures = (layer.picture for layer in layers if layer.picture)
    is_opaque = any(each.box == box and not each.multiplies and each.pixels.shape[2:] != (4,) for each in pictures)
    return Layer.of_picture("Rough", Picture(pixels, (left, top), multiplies=not is_opaque))

"""What the layered formats share: a document that looks as it did in the editor that saved it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageChops

from sketchdesk.drawing.document import MOST_LAYERS, Document, Layer, Picture
from sketchdesk.formats.pixels import plain_pixels
from sketchdesk.formats.raster import layer_image

MERGED = "Merged"
UNNOTICED = 12  # levels, over 3 by 3 pixels: more than editors' rounding and antialiasing, and less than a faint line
BLENDING_NOTICE = (
    "This file uses blending or effects that SketchDesk does not have. "
    f"It is shown by the layer “{MERGED}”, and its own layers are hidden under that."
)


@dataclass(frozen=True)
class Opened:
    document: Document
    is_ours: bool  # saving over the file would lose nothing that another editor put there
    notice: str = ""  # how the document differs from the file, if the user should know


def looking_like(merged: Image.Image, document: Document) -> Opened:
    """The document as it is if its layers add up to `merged`, and otherwise with them hidden under that picture."""
    pixels = plain_pixels(merged)
    difference = ImageChops.difference(stacked(document.layers, document.size), Image.fromarray(pixels).convert("RGB"))
    if cv2.blur(np.asarray(difference), (3, 3)).max() <= UNNOTICED:
        return Opened(document, False)
    hidden = (replace(layer, visible=False) for layer in document.layers if len(document.layers) < MOST_LAYERS)
    return Opened(
        replace(document, layers=(*hidden, Layer.of_picture(MERGED, Picture(pixels)))), False, BLENDING_NOTICE
    )


def stacked(layers: Sequence[Layer], size: tuple[int, int]) -> Image.Image:
    """On white, pixel for pixel. Unlike drawing through a view, each layer costs only its own area."""
    page = Image.new("RGB", size, "white")
    for layer in layers:
        if layer.visible:
            image, (left, top) = layer_image(layer, size)
            if not (-image.width < left < size[0] and -image.height < top < size[1]):
                continue
            box = left, top, left + image.width, top + image.height
            cover = image.convert("RGBA").getchannel("A").point([round(level * layer.opacity) for level in range(256)])
            sheet = image.convert("RGB")
            if layer.picture and layer.picture.multiplies:
                sheet = ImageChops.multiply(sheet, page.crop(box))
            page.paste(sheet, box, cover)
    return page

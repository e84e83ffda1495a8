"""Writes documents and layers as pixels."""

import io
import zlib
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.colouring.layers import without_paper
from sketchdesk.drawing.document import Document, Dpi, Layer
from sketchdesk.drawing.ink import scaling

# Line art is long runs of white, so run-length coding is both the fastest of zlib's ways and nearly the smallest.
ENCODINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1, "compress_type": zlib.Z_RLE},
    "JPEG": {"quality": 95},
    "WEBP": {"lossless": True, "method": 1},
    "TIFF": {"compression": "tiff_lzw"},
}


def flattened(document: Document, transparent: bool = False) -> Image.Image:
    if transparent:
        return compose.on_transparent(without_paper(document).layers, scaling(1, 1), document.size)
    return compose.on_white(document.layers, scaling(1, 1), document.size)


def layer_image(layer: Layer, page: tuple[int, int]) -> tuple[Image.Image, tuple[int, int]]:
    """At full strength, with the place of its corner on the page."""
    if layer.picture:
        return Image.fromarray(layer.picture.pixels), layer.picture.origin
    low = np.floor(layer.bounds[:, :2].min(0, initial=max(page))).clip(0, np.subtract(page, 1)).astype(int)
    width, height = (np.ceil(layer.bounds[:, 2:].max(0, initial=0)).clip(low + 1, page).astype(int) - low).tolist()
    left, top = low.tolist()
    whole = replace(layer, visible=True, opacity=1)
    return compose.on_transparent([whole], scaling(1, 1, (-left, -top)), (width, height)), (left, top)


def write_image(stream: BinaryIO, image: Image.Image, encoding: str, dpi: Dpi | None) -> None:
    settings = {"compression": "group4"} if image.mode == "1" else ENCODINGS[encoding]
    image.save(stream, encoding, **settings, **({"dpi": dpi} if dpi else {}))


def one_bit(image: Image.Image) -> Image.Image:
    return image.convert("L").point([0] * 150 + [255] * 106, "1")  # a little over half, so that tapers do not break up


def png_bytes(image: Image.Image, dpi: Dpi | None = None) -> bytes:
    stream = io.BytesIO()
    write_image(stream, image, "PNG", dpi)
    return stream.getvalue()

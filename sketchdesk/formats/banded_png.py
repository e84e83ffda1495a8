"""PNGs of layers, compressed in bands of rows, so that saving again draws and packs only the bands that changed."""

import struct
import zlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Dpi, Layer
from sketchdesk.drawing.ink import overlapping, scaling

ROWS = 64  # in a band. Fewer would make an edit cheaper, and the file larger
DRAWN_TOGETHER = 16  # bands. A stroke is outlined once for each drawing that it is in, but a tall one needs memory
THUMBNAIL = 256
COLOUR_TYPES = {"L": 0, "RGB": 2, "RGBA": 6}
ADLER_MODULUS = 65521

Draw = Callable[[Sequence[Layer], Array, tuple[int, int]], Image.Image]


@dataclass(frozen=True)
class _Band:
    chunk: bytes  # an IDAT chunk of deflate blocks that refer to nothing before them
    adler: int  # the checksum of the bytes that they unpack to
    length: int  # of those bytes
    small: Image.Image | None  # for the thumbnail


class BandedPngs:
    """Remembers the bands of one save until the end of the next. Only one thread may use it."""

    def __init__(self) -> None:
        self._known: dict[Hashable, _Band] = {}
        self._used: set[Hashable] = set()

    def layer(self, layer: Layer, page: tuple[int, int]) -> tuple[bytes, tuple[int, int]]:
        """A layer's marks at full strength, and the place of the picture's corner on the page."""
        first = int(np.clip(layer.bounds[:, 1].min(initial=page[1]), 0, page[1] - 1)) // ROWS * ROWS
        end = int(np.clip(np.ceil(layer.bounds[:, 3].max(initial=0) / ROWS) * ROWS, first + 1, page[1]))
        bands = self._bands([Layer("", layer.marks)], compose.on_transparent, "RGBA", page[0], first, end)
        return _png(bands, "RGBA", (page[0], end - first)), (0, first)

    def paper(self, page: tuple[int, int]) -> bytes:
        return _png(self._bands([], compose.on_white, "L", page[0], 0, page[1]), "L", page)

    def merged(self, document: Document) -> tuple[bytes, Image.Image]:
        """The page as it is shown, and its thumbnail."""
        (width, height), shown = document.size, [layer for layer in document.layers if layer.visible]
        mode = "L" if compose.is_black_ink(shown) else "RGB"
        factor = min(2 ** int(np.log2(max(width / THUMBNAIL, height / THUMBNAIL, 1))), ROWS)
        bands = self._bands(shown, compose.on_white, mode, width, 0, height, factor)
        thumbnail = Image.fromarray(np.vstack([np.asarray(band.small) for band in bands]))
        thumbnail.thumbnail((THUMBNAIL, THUMBNAIL))
        return _png(bands, mode, document.size, document.dpi), thumbnail

    def forget_unused(self) -> None:
        self._known, self._used = {key: self._known[key] for key in self._used}, set()

    def _bands(
        self, layers: Sequence[Layer], draw: Draw, mode: str, width: int, first: int, end: int, reduction: int = 0
    ) -> list[_Band]:
        boxes = [(0, top, width, min(top + ROWS, end)) for top in range(first, end, ROWS)]
        keys = [(mode, width, box[3] - box[1], reduction, _content(layers, box)) for box in boxes]
        runs = groupby(range(len(keys)), lambda index: (keys[index] in self._known, index // DRAWN_TOGETHER))
        for (is_known, _), run in runs:
            if is_known:
                continue
            indices = list(run)
            top, bottom = boxes[indices[0]][1], boxes[indices[-1]][3]
            image = draw(layers, scaling(1, 1, (0, -top)), (width, bottom - top)).convert(mode)
            for index in indices:
                if keys[index] not in self._known:
                    rows = image.crop((0, boxes[index][1] - top, width, boxes[index][3] - top))
                    self._known[keys[index]] = _compressed(rows, reduction)
        self._used.update(keys)
        return [self._known[key] for key in keys]


def _content(layers: Sequence[Layer], box: tuple[int, int, int, int]) -> Hashable:
    """All that decides a band's pixels. Marks and pictures never change, and compare by identity."""
    found = [
        (layer.picture, layer.opacity, tuple(layer.marks[index] for index in overlapping(layer.bounds, box)))
        for layer in layers
    ]
    return tuple((box[1], picture, opacity, marks) for picture, opacity, marks in found if picture or marks)


def _compressed(image: Image.Image, reduction: int) -> _Band:
    """Rows take PNG's Sub filter, which needs nothing from the band above."""
    rows, step = np.asarray(image).reshape(image.height, -1), len(image.mode)
    filtered = np.ones((len(rows), 1 + rows.shape[1]), np.uint8)
    filtered[:, 1 : 1 + step] = rows[:, :step]
    np.subtract(rows[:, step:], rows[:, :-step], out=filtered[:, 1 + step :])
    deflate = zlib.compressobj(1, wbits=-15, strategy=zlib.Z_RLE)
    chunk = _chunk(b"IDAT", deflate.compress(filtered.data) + deflate.flush(zlib.Z_FULL_FLUSH))
    return _Band(chunk, zlib.adler32(filtered.data), filtered.size, image.reduce(reduction) if reduction else None)


def _png(bands: Sequence[_Band], mode: str, size: tuple[int, int], dpi: Dpi | None = None) -> bytes:
    low, high = 1, 0
    for band in bands:  # zlib's adler32_combine, which Python lacks
        high = (high + (band.adler >> 16) + band.length * (low - 1)) % ADLER_MODULUS
        low = (low + (band.adler & 0xFFFF) - 1) % ADLER_MODULUS
    header = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, COLOUR_TYPES[mode], 0, 0, 0))
    if dpi:
        header += _chunk(b"pHYs", struct.pack(">IIB", *(round(value / 0.0254) for value in dpi), 1))
    zlib_header, last_block = b"\x78\x01", b"\x03\x00"
    ending = _chunk(b"IDAT", last_block + struct.pack(">HH", high, low)) + _chunk(b"IEND", b"")
    return b"".join([header, _chunk(b"IDAT", zlib_header), *(band.chunk for band in bands), ending])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))

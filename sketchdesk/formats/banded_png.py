"""PNGs of layers, compressed in bands of rows, so that saving again draws and packs only the bands that changed."""

import struct
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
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
SIGNATURE, ZLIB_HEADER, LAST_BLOCK = b"\x89PNG\r\n\x1a\n", b"\x78\x01", b"\x03\x00"
ADLER_MODULUS = 65521

Draw = Callable[[Sequence[Layer], Array, tuple[int, int]], Image.Image]


@dataclass(frozen=True)
class _Band:
    chunk: bytes  # an IDAT chunk of deflate blocks that refer to nothing before them
    adler: int  # the checksum of the bytes that they unpack to
    length: int  # of those bytes
    small: Image.Image | None  # for the thumbnail


@dataclass(frozen=True)
class _Layout:
    """A picture of some layers, as wide as the page."""

    layers: Sequence[Layer]
    draw: Draw
    mode: str
    width: int
    top: int
    bottom: int
    reduction: int = 0  # by which each band is shrunk for the thumbnail, if there is one

    @staticmethod
    def of_layer(layer: Layer, page: tuple[int, int]) -> _Layout:
        top = int(np.clip(layer.bounds[:, 1].min(initial=page[1]), 0, page[1] - 1)) // ROWS * ROWS
        bottom = int(np.clip(np.ceil(layer.bounds[:, 3].max(initial=0) / ROWS) * ROWS, top + 1, page[1]))
        return _Layout([Layer("", layer.marks)], compose.on_transparent, "RGBA", page[0], top, bottom)

    @staticmethod
    def of_page(document: Document) -> _Layout:
        (width, height), shown = document.size, [layer for layer in document.layers if layer.visible]
        reduction = min(2 ** int(np.log2(max(width / THUMBNAIL, height / THUMBNAIL, 1))), ROWS)
        mode = "L" if compose.is_black_ink(shown) else "RGB"
        return _Layout(shown, compose.on_white, mode, width, 0, height, reduction)

    @cached_property
    def boxes(self) -> list[tuple[int, int, int, int]]:
        return [(0, top, self.width, min(top + ROWS, self.bottom)) for top in range(self.top, self.bottom, ROWS)]

    @cached_property
    def keys(self) -> list[Hashable]:
        return [
            (self.mode, self.width, box[3] - box[1], self.reduction, _content(self.layers, box)) for box in self.boxes
        ]


class BandedPngs:
    """Remembers the bands of one save until the end of the next. Only one thread may use it."""

    def __init__(self) -> None:
        self._known: dict[Hashable, _Band] = {}
        self._used: set[Hashable] = set()

    def layer(self, layer: Layer, page: tuple[int, int]) -> tuple[bytes, tuple[int, int]]:
        """A layer's marks at full strength, and the place of the picture's corner on the page."""
        layout = _Layout.of_layer(layer, page)
        return _png(self._bands(layout), layout), (0, layout.top)

    def paper(self, page: tuple[int, int]) -> bytes:
        layout = _Layout([], compose.on_white, "L", page[0], 0, page[1])
        return _png(self._bands(layout), layout)

    def merged(self, document: Document) -> tuple[bytes, Image.Image]:
        """The page as it is shown, and its thumbnail."""
        bands = self._bands(layout := _Layout.of_page(document))
        thumbnail = Image.fromarray(np.vstack([np.asarray(band.small) for band in bands]))
        thumbnail.thumbnail((THUMBNAIL, THUMBNAIL))
        return _png(bands, layout, document.dpi), thumbnail

    def reuse_layer(self, layer: Layer, page: tuple[int, int], png: bytes) -> None:
        """Takes the bands from what `layer` gave in an earlier save. Any other PNG is passed over."""
        self._reuse(_Layout.of_layer(layer, page), png)

    def reuse_merged(self, document: Document, png: bytes) -> None:
        self._reuse(_Layout.of_page(document), png)

    def forget_unused(self) -> None:
        self._known, self._used = {key: self._known[key] for key in self._used}, set()

    def _bands(self, layout: _Layout) -> list[_Band]:
        boxes, keys, width = layout.boxes, layout.keys, layout.width
        runs = groupby(range(len(keys)), lambda index: (keys[index] in self._known, index // DRAWN_TOGETHER))
        for (is_known, _), run in runs:
            if is_known:
                continue
            indices = list(run)
            top, bottom = boxes[indices[0]][1], boxes[indices[-1]][3]
            image = layout.draw(layout.layers, scaling(1, 1, (0, -top)), (width, bottom - top)).convert(layout.mode)
            for index in indices:
                if keys[index] not in self._known:
                    rows = image.crop((0, boxes[index][1] - top, width, boxes[index][3] - top))
                    self._known[keys[index]] = _compressed(rows, layout.reduction)
        self._used.update(keys)
        return [self._known[key] for key in keys]

    def _reuse(self, layout: _Layout, png: bytes) -> None:
        blocks = list(_image_data(png))
        if blocks[:1] != [ZLIB_HEADER] or len(blocks) != len(layout.keys) + 2:
            return
        step = len(layout.mode)
        for key, (_, top, width, bottom), packed in zip(layout.keys, layout.boxes, blocks[1:-1], strict=True):
            length = (bottom - top) * (1 + width * step)
            filtered = zlib.decompressobj(-15).decompress(packed, length + 1)
            if len(filtered) != length:
                return
            small = None
            if layout.reduction:
                steps = np.frombuffer(filtered, np.uint8).reshape(bottom - top, -1)[:, 1:].reshape(-1, width, step)
                pixels = np.cumsum(steps, 1, np.uint8).tobytes()
                small = Image.frombytes(layout.mode, (width, bottom - top), pixels).reduce(layout.reduction)
            self._known[key] = _Band(_chunk(b"IDAT", packed), zlib.adler32(filtered), length, small)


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


def _png(bands: Sequence[_Band], layout: _Layout, dpi: Dpi | None = None) -> bytes:
    size, mode = (layout.width, layout.bottom - layout.top), layout.mode
    low, high = 1, 0
    for band in bands:  # zlib's adler32_combine, which Python lacks
        high = (high + (band.adler >> 16) + band.length * (low - 1)) % ADLER_MODULUS
        low = (low + (band.adler & 0xFFFF) - 1) % ADLER_MODULUS
    header = SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, COLOUR_TYPES[mode], 0, 0, 0))
    if dpi:
        header += _chunk(b"pHYs", struct.pack(">IIB", *(round(value / 0.0254) for value in dpi), 1))
    ending = _chunk(b"IDAT", LAST_BLOCK + struct.pack(">HH", high, low)) + _chunk(b"IEND", b"")
    return b"".join([header, _chunk(b"IDAT", ZLIB_HEADER), *(band.chunk for band in bands), ending])


def _image_data(png: bytes) -> Iterator[bytes]:
    """The contents of each IDAT chunk."""
    at = len(SIGNATURE)
    while at < len(png):
        length = int.from_bytes(png[at : at + 4])
        if png[at + 4 : at + 8] == b"IDAT":
            yield png[at + 8 : at + 8 + length]
        at += 12 + length


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))

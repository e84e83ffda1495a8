"""Documents, as OpenRaster: a PNG for each layer that any editor can open, and our strokes beside them.

Our record of a layer is found by the checksum of its PNG. So if another editor has changed the layer, its pixels win.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakKeyDictionary
from xml.etree import ElementTree

from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.document import MOST_LAYERS, MOST_PIXELS, Document, Layer, Picture
from sketchdesk.drawing.ink import scaling
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.formats import layer_data
from sketchdesk.formats.archive import opened_archive, read_member
from sketchdesk.formats.limits import LARGEST_TEXT, check_size
from sketchdesk.formats.pixels import array_of, plain_pixels
from sketchdesk.formats.raster import flattened, layer_image, png_bytes
from sketchdesk.formats.svg import NOT_XML

FORMAT_VERSION = 1
RECORD = "sketchdesk/document.json"
PAPER = "data/paper.png"
MULTIPLY = "svg:multiply"
THUMBNAIL = 256

_encoded: WeakKeyDictionary[Picture, bytes] = WeakKeyDictionary()  # so that saving again costs only what changed


@dataclass(frozen=True)
class Opened:
    document: Document
    is_ours: bool  # saving over the file would lose nothing that another editor put there


def write_document(path: Path, document: Document, for_recovery: bool = False) -> None:
    """A file `for_recovery` is quick to write, since it leaves out the pictures that only other editors need."""
    with atomic_write(path) as stream:
        write_to(stream, document, for_recovery)


def write_to(stream: BinaryIO, document: Document, for_recovery: bool = False) -> None:
    (width, height), records = document.size, []
    image = ElementTree.Element("image", version="0.0.5", w=str(width), h=str(height))
    if document.dpi:
        image.attrib |= {"xres": str(round(document.dpi[0])), "yres": str(round(document.dpi[1]))}
    stack = ElementTree.SubElement(image, "stack")
    with zipfile.ZipFile(stream, "w") as archive:

        def store(name: str, data: bytes | str) -> None:
            packed = name != "mimetype" and not name.endswith(".png") and not for_recovery
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED, 1)

        store("mimetype", "image/openraster")
        for index, layer in reversed(list(enumerate(document.layers))):
            png, (x, y) = _layer_png(layer, (1, 1) if for_recovery else document.size)
            store(source := f"data/layer{index}.png", png)
            record = {"id": layer.id, "name": layer.name, "src": source, "sha256": _checksum(png), "x": x, "y": y}
            if not layer.picture:
                store(strokes := f"sketchdesk/layer{index}.safetensors", layer_data.encode_marks(layer.marks))
                record |= {"strokes": strokes, "cleaning": layer_data.encode_cleaning(layer)}
            records.append(record)
            blend = MULTIPLY if layer.picture and layer.picture.multiplies else "svg:src-over"
            look = {
                "opacity": repr(float(layer.opacity)),
                "visibility": "visible" if layer.visible else "hidden",
                "composite-op": blend,
            }
            ElementTree.SubElement(
                stack, "layer", look, name=NOT_XML.sub("", layer.name), src=source, x=str(x), y=str(y)
            )
        paper = b""
        if not for_recovery:
            store(PAPER, paper := png_bytes(Image.new("L", document.size, "white")))
            ElementTree.SubElement(stack, "layer", name="Paper", src=PAPER)
            store("mergedimage.png", png_bytes(flattened(document), document.dpi))
            zoom = min(THUMBNAIL / max(document.size), 1)
            small = max(round(width * zoom), 1), max(round(height * zoom), 1)
            store("Thumbnails/thumbnail.png", png_bytes(compose.on_white(document.layers, scaling(zoom, zoom), small)))
        store("stack.xml", xml := ElementTree.tostring(image, "UTF-8"))
        checksums = {"stack": _checksum(xml), "paper": _checksum(paper)}
        store(
            RECORD, json.dumps({"format_version": FORMAT_VERSION, "dpi": document.dpi, "layers": records} | checksums)
        )


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _layer_png(layer: Layer, page: tuple[int, int]) -> tuple[bytes, tuple[int, int]]:
    if layer.picture and layer.picture in _encoded:
        return _encoded[layer.picture], layer.picture.origin
    image, origin = layer_image(layer, page)
    png = png_bytes(image)
    if layer.picture:
        _encoded[layer.picture] = png
    return png, origin


def read_document(path: Path) -> Opened:
    with opened_archive(path, "OpenRaster") as archive:
        xml = read_member(archive, "stack.xml", LARGEST_TEXT)
        image = ElementTree.fromstring(xml)
        size = int(image.attrib["w"]), int(image.attrib["h"])
        check_size(size)
        ours = json.loads(read_member(archive, RECORD, LARGEST_TEXT)) if RECORD in archive.namelist() else {}
        if ours.get("format_version", 1) > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was saved by a newer SketchDesk; upgrade to open it")
        is_ours = ours.get("stack") == _checksum(xml)
        entries = list(_flatten(image, 1, True))
        if len(entries) > MOST_LAYERS + 1:
            raise ValueError(f"it is over the limit of {MOST_LAYERS} layers")

        unclaimed, layers, decode = list(ours.get("layers", [])), [], _decoder()
        for entry, opacity, visible in entries:
            png = read_member(archive, entry.attrib["src"])
            checksum = _checksum(png)
            if checksum == ours.get("paper"):
                continue
            layer = Layer(entry.get("name", "Layer"), visible=visible, opacity=opacity)
            origin = round(float(entry.get("x", 0))), round(float(entry.get("y", 0)))
            matches = sorted(
                (each for each in unclaimed if each["sha256"] == checksum),
                key=lambda each: each["src"] != entry.get("src"),
            )
            record = unclaimed.pop(unclaimed.index(matches[0])) if matches else {}
            if record:
                layer = replace(layer, id=str(record["id"]), name=str(record["name"]) if is_ours else layer.name)
            if "strokes" in record:
                layers.append(_with_strokes(layer, record, origin, archive))
            else:
                picture = Picture(decode(png), origin, entry.get("composite-op") == MULTIPLY)
                _encoded[picture] = png
                layers.append(replace(layer, picture=picture))
            is_ours &= bool(record)
        stated = ours["dpi"] if is_ours else [image.get("xres"), image.get("yres")]
        dpi = (
            (float(str(stated[0])), float(str(stated[1])))
            if stated and all(value and 1 < float(value) < 1e5 for value in stated)
            else None
        )
        return Opened(Document(size, dpi, tuple(reversed(layers))), is_ours)


def _flatten(
    stack: ElementTree.Element, opacity: float, visible: bool
) -> Iterator[tuple[ElementTree.Element, float, bool]]:
    """Top first. Groups hand their opacity and visibility down to their layers."""
    for entry in stack:
        own = opacity * min(1, max(0, float(entry.get("opacity", 1)))), visible and entry.get("visibility") != "hidden"
        if entry.tag == "stack":
            yield from _flatten(entry, *own)
        elif entry.tag == "layer":
            yield entry, *own


def _decoder() -> Callable[[bytes], Any]:
    """Decodes a document's PNGs, and counts them against one limit."""
    pixels_left = 2 * MOST_PIXELS

    def decode(png: bytes) -> Any:
        nonlocal pixels_left
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            check_size(image.size)
            pixels_left -= image.width * image.height
            if pixels_left < 0:
                raise ValueError(f"its layers are over the limit of {2 * MOST_PIXELS:,} pixels in all")
            return array_of(image, "RGBA") if image.has_transparency_data else plain_pixels(image)

    return decode


def _with_strokes(layer: Layer, record: dict[str, Any], origin: tuple[int, int], archive: zipfile.ZipFile) -> Layer:
    marks = layer_data.decode_marks(read_member(archive, record["strokes"]))
    layer = replace(layer, marks=marks, cleaning=layer_data.decode_cleaning(record["cleaning"]))
    shift = origin[0] - int(record["x"]), origin[1] - int(record["y"])  # another editor may have moved the layer
    return layer.edited(tuple(mark.transformed(scaling(1, 1, shift)) for mark in marks)) if any(shift) else layer

"""Documents, as OpenRaster: a PNG for each layer that any editor can open, and our strokes beside them.

Our record of a layer is found by the checksum of its PNG. So if another editor has changed the layer, its pixels win.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakKeyDictionary
from xml.etree import ElementTree

from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import MOST_LAYERS, MOST_PIXELS, Document, Layer, Picture
from sketchdesk.drawing.ink import scaling
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.formats import layer_data, svg_picture
from sketchdesk.formats.archive import opened_archive, read_member
from sketchdesk.formats.layered import Opened as Opened
from sketchdesk.formats.layered import looking_like
from sketchdesk.formats.limits import LARGEST_ARCHIVE, LARGEST_TEXT, check_size
from sketchdesk.formats.openraster_stack import MULTIPLY, NORMAL, Entry, composed, entries, is_plain, is_svg
from sketchdesk.formats.pixels import layer_pixels
from sketchdesk.formats.raster import flattened, layer_image, png_bytes
from sketchdesk.formats.svg import NOT_XML

FORMAT_VERSION = 1
RECORD = "sketchdesk/document.json"
PAPER = "data/paper.png"
MERGED = "mergedimage.png"
THUMBNAIL = 256

_encoded: WeakKeyDictionary[Picture, bytes] = WeakKeyDictionary()  # so that saving again costs only what changed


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
            blend = MULTIPLY if layer.picture and layer.picture.multiplies else NORMAL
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
            store(MERGED, png_bytes(flattened(document), document.dpi))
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
    opened, merged = _read(path)
    return opened if merged is None else looking_like(merged, opened.document)


def read_merged(path: Path) -> Image.Image:
    """The picture that the file's editor showed."""
    opened, merged = _read(path)
    image = merged or flattened(opened.document)
    image.info["dpi"] = opened.document.dpi or (0, 0)
    return image


def _read(path: Path) -> tuple[Opened, Image.Image | None]:
    """The layers as a flat list and, if that may look otherwise than the file should, the merged picture."""
    with opened_archive(path, "OpenRaster") as archive:
        if not {"stack.xml", "mimetype"} & set(archive.namelist()):
            raise SketchDeskError(f"{path}: is a zip archive, which SketchDesk does not read; unpack it first")
        xml = read_member(archive, "stack.xml", LARGEST_TEXT)
        image = ElementTree.fromstring(xml)
        size = int(image.attrib["w"]), int(image.attrib["h"])
        check_size(size)
        ours = json.loads(read_member(archive, RECORD, LARGEST_TEXT)) if RECORD in archive.namelist() else {}
        if ours.get("format_version", 1) > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was saved by a newer SketchDesk; upgrade to open it")
        is_ours = ours.get("stack") == _checksum(xml)
        listed = list(entries(Entry(image)))
        if len(listed) > MOST_LAYERS + 1:
            raise ValueError(f"it is over the limit of {MOST_LAYERS} layers")

        unclaimed, decoder = list(ours.get("layers", [])), _Decoder()
        layers: dict[ElementTree.Element, Layer] = {}
        for entry in listed:
            element, origin = entry.element, entry.origin
            data = read_member(archive, element.attrib["src"], LARGEST_TEXT if is_svg(element) else LARGEST_ARCHIVE)
            checksum = _checksum(data)
            if checksum == ours.get("paper"):
                continue
            layer = Layer(element.get("name", "Layer"), visible=entry.visible, opacity=entry.opacity)
            matches = sorted(
                (each for each in unclaimed if each["sha256"] == checksum),
                key=lambda each: each["src"] != element.get("src"),
            )
            record = unclaimed.pop(unclaimed.index(matches[0])) if matches else {}
            if record:
                layer = replace(layer, id=str(record["id"]), name=str(record["name"]) if is_ours else layer.name)
            if "strokes" in record:
                layers[element] = _with_strokes(layer, record, origin, archive)
            else:
                png = _png_of_svg(data, size) if is_svg(element) else data
                picture = Picture(decoder.pixels(png), origin, entry.multiplies)
                _encoded[picture] = png
                layers[element] = replace(layer, picture=picture)
            is_ours &= bool(record)
        stated = ours["dpi"] if is_ours else [image.get("xres"), image.get("yres")]
        dpi = (
            (float(str(stated[0])), float(str(stated[1])))
            if stated and all(value and 1 < float(value) < 1e5 for value in stated)
            else None
        )
        opened = Opened(Document(size, dpi, tuple(reversed(layers.values()))), is_ours)
        if all(is_plain(root) for root in image.iterfind("stack")):
            return opened, None
        if MERGED in archive.namelist():
            merged = Image.fromarray(decoder.pixels(read_member(archive, MERGED)))
            if merged.size == size:
                return opened, merged
        pictures = {element: layer_image(layer, size) for element, layer in layers.items()}
        return opened, composed(image.findall("stack")[0], pictures, size)


class _Decoder:
    """Decodes a document's pictures, and counts them against one limit."""

    def __init__(self) -> None:
        self._pixels_left = 2 * MOST_PIXELS

    def pixels(self, png: bytes) -> Array:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            check_size(image.size)
            self._pixels_left -= image.width * image.height
            if self._pixels_left < 0:
                raise ValueError(f"its layers are over the limit of {2 * MOST_PIXELS:,} pixels in all")
            return layer_pixels(image)


def _png_of_svg(svg: bytes, page: tuple[int, int]) -> bytes:
    root = svg_picture.self_contained(svg)
    check_size(size := svg_picture.natural_size(root, page))
    return svg_picture.draw_svg(root, size)


def _with_strokes(layer: Layer, record: dict[str, Any], origin: tuple[int, int], archive: zipfile.ZipFile) -> Layer:
    marks = layer_data.decode_marks(read_member(archive, record["strokes"]))
    layer = replace(layer, marks=marks, cleaning=layer_data.decode_cleaning(record["cleaning"]))
    shift = origin[0] - int(record["x"]), origin[1] - int(record["y"])  # another editor may have moved the layer
    return layer.edited(tuple(mark.transformed(scaling(1, 1, shift)) for mark in marks)) if any(shift) else layer

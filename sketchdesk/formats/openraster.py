"""Documents, as OpenRaster: a PNG for each layer that any editor can open, and our strokes beside them.

Our record of a layer is found by the checksum of its PNG. So if another editor has changed the layer, its pixels win.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, get_args
from weakref import WeakKeyDictionary
from xml.etree import ElementTree

from PIL import Image

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import MOST_SWATCHES, Document, Layer, LayerKind, Picture
from sketchdesk.drawing.hand_edits import with_changes
from sketchdesk.drawing.ink import is_colour, scaling
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import Fingerprint, atomic_write
from sketchdesk.formats import document_1, layer_data, limits, svg_picture
from sketchdesk.formats.archive import opened_archive, read_member
from sketchdesk.formats.banded_png import BandedPngs
from sketchdesk.formats.layered import Opened as Opened
from sketchdesk.formats.layered import looking_like
from sketchdesk.formats.limits import LARGEST_ARCHIVE, LARGEST_TEXT, check_size
from sketchdesk.formats.openraster_stack import MULTIPLY, NORMAL, Entry, composed, entries, is_plain, is_svg
from sketchdesk.formats.pixels import layer_pixels
from sketchdesk.formats.raster import flattened, layer_image, png_bytes
from sketchdesk.formats.svg import NOT_XML

FORMAT_VERSION = 2
RECORD = "sketchdesk/document.json"
PAPER = "data/paper.png"
MERGED = "mergedimage.png"
LOCKED = "edit-locked"  # as Krita and MyPaint write it

_encoded: WeakKeyDictionary[Picture, tuple[bytes, str]] = WeakKeyDictionary()  # each picture's PNG and its checksum


def write_document(
    path: Path,
    document: Document,
    for_recovery: bool = False,
    pngs: BandedPngs | None = None,
    before_replacing: Callable[[], object] = lambda: None,
) -> None:
    """A file `for_recovery` is quick to write, since it leaves out the pictures that only other editors need.

    With the `pngs` of an earlier save, only what has changed since is drawn.
    """
    try:
        with atomic_write(path) as stream:
            write_to(stream, document, for_recovery, pngs)
            before_replacing()
    except ValueError as error:
        raise SketchDeskError(f"{path}: cannot be written: {error}") from error


def write_to(stream: BinaryIO, document: Document, for_recovery: bool = False, pngs: BandedPngs | None = None) -> None:
    """Raises ValueError for a document that the reader would refuse."""
    limits.check_document(document)
    (width, height), records, pngs = document.size, [], pngs or BandedPngs()
    image = ElementTree.Element("image", version="0.0.5", w=str(width), h=str(height))
    if document.dpi:
        image.attrib |= {"xres": str(round(document.dpi[0])), "yres": str(round(document.dpi[1]))}
    stack = ElementTree.SubElement(image, "stack")
    with zipfile.ZipFile(stream, "w") as archive:

        def store(name: str, data: bytes) -> str:
            """Only text is packed: PNGs are already, and coordinates hardly shrink."""
            if is_text := name.endswith((".xml", ".json")):
                limits.check_member_size(name, len(data), LARGEST_TEXT)
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED, 1)
            return name

        store("mimetype", b"image/openraster")
        for index, layer in reversed(list(enumerate(document.layers))):
            png, checksum, (x, y) = _layer_png(layer, None if for_recovery else document.size, pngs)
            source = store(f"data/layer{index}.png", png)
            record = {"id": layer.id, "name": layer.name, "src": source, "sha256": checksum, "x": x, "y": y}
            records.append(
                record if layer.picture else record | _marks_record(layer, f"sketchdesk/layer{index}", store)
            )
            blend = MULTIPLY if layer.picture and layer.picture.multiplies else NORMAL
            look = {
                "opacity": repr(float(layer.opacity)),
                "visibility": "visible" if layer.visible else "hidden",
                "composite-op": blend,
            } | ({LOCKED: "true"} if layer.locked else {})
            ElementTree.SubElement(
                stack, "layer", look, name=NOT_XML.sub("", layer.name), src=source, x=str(x), y=str(y)
            )
        paper = b""
        if not for_recovery:
            store(PAPER, paper := pngs.paper(document.size))
            ElementTree.SubElement(stack, "layer", name="Paper", src=PAPER)
            merged, thumbnail = pngs.merged(document)
            store(MERGED, merged)
            store("Thumbnails/thumbnail.png", png_bytes(thumbnail))
            pngs.forget_unused()
        store("stack.xml", xml := ElementTree.tostring(image, "UTF-8"))
        ours = {"format_version": FORMAT_VERSION, "dpi": document.dpi, "sources": document.sources, "layers": records}
        checksums = {"stack": _checksum(xml), "paper": _checksum(paper)}
        store(RECORD, json.dumps({**ours, "palette": document.palette, **checksums}).encode())
        limits.check_archive_size(sum(member.file_size for member in archive.infolist()))


def reuse_pictures(path: Path, document: Document, pngs: BandedPngs) -> None:
    """Lets the first save after opening be as quick as later ones. `document` is what was read from `path`."""
    with opened_archive(path, "OpenRaster") as archive:
        for index, layer in enumerate(document.layers):
            if layer.marks:
                pngs.reuse_layer(layer, document.size, read_member(archive, f"data/layer{index}.png"))
        pngs.reuse_merged(document, read_member(archive, MERGED))


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _layer_png(layer: Layer, page: tuple[int, int] | None, pngs: BandedPngs) -> tuple[bytes, str, tuple[int, int]]:
    """The PNG, its checksum and its origin. With no `page`, marks are not drawn."""
    if picture := layer.picture:
        if picture not in _encoded:
            png = png_bytes(Image.fromarray(picture.pixels))
            _encoded[picture] = png, _checksum(png)
        return *_encoded[picture], picture.origin
    png, origin = pngs.layer(layer, page) if page and layer.marks else (png_bytes(Image.new("RGBA", (1, 1))), (0, 0))
    return png, _checksum(png), origin


def _marks_record(layer: Layer, stem: str, store: Callable[[str, bytes], str]) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": layer.kind, "draft": layer.draft, "underdrawing_of": layer.underdrawing_of}
    record["strokes"] = store(f"{stem}.safetensors", layer_data.encode_marks(layer.marks))
    if layer.cleaning:
        record["cleaning"], erased = layer_data.encode_cleaning(layer.cleaning, layer.marks)
        record["erased"] = store(f"{stem}-erased.safetensors", layer_data.encode_marks(erased))
    return record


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
        limits.check_layer_count(len(listed) - ("paper" in ours))

        unclaimed, decoder = list(ours.get("layers", [])), _Decoder()
        layers: dict[ElementTree.Element, Layer] = {}
        for entry in listed:
            element, origin = entry.element, entry.origin
            data = read_member(archive, element.attrib["src"], LARGEST_TEXT if is_svg(element) else LARGEST_ARCHIVE)
            checksum = _checksum(data)
            if checksum == ours.get("paper"):
                continue
            layer = Layer(element.get("name", "Layer"), visible=entry.visible, opacity=entry.opacity)
            layer = replace(layer, locked=element.get(LOCKED) == "true")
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
                _encoded[picture] = png, checksum if png is data else _checksum(png)
                layers[element] = replace(layer, kind="picture", picture=picture, draft=True)
            is_ours &= bool(record)
        stated = ours["dpi"] if is_ours else [image.get("xres"), image.get("yres")]
        dpi = (
            (float(str(stated[0])), float(str(stated[1])))
            if stated and all(value and 1 < float(value) < 1e5 for value in stated)
            else None
        )
        sources = tuple(Fingerprint(int(length), str(digest)) for length, digest in ours.get("sources", ()))
        palette = tuple(filter(is_colour, ours.get("palette", ())))
        document = Document(size, dpi, tuple(reversed(layers.values())), sources, palette[:MOST_SWATCHES])
        if ours.get("format_version") == 1:
            edited = {each["id"] for each in ours["layers"] if each.get("cleaning") and each["cleaning"]["edited"]}
            document = document_1.migrated(document, edited)
        opened = Opened(document, is_ours)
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
        self._pixels = 0

    def pixels(self, png: bytes) -> Array:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            check_size(image.size)
            self._pixels += image.width * image.height
            limits.check_picture_pixels(self._pixels)
            return layer_pixels(image)


def _png_of_svg(svg: bytes, page: tuple[int, int]) -> bytes:
    root = svg_picture.self_contained(svg)
    check_size(size := svg_picture.natural_size(root, page))
    return svg_picture.draw_svg(root, size)


def _with_strokes(layer: Layer, record: dict[str, Any], origin: tuple[int, int], archive: zipfile.ZipFile) -> Layer:
    marks = layer_data.decode_marks(read_member(archive, record["strokes"]))
    erased = layer_data.decode_marks(read_member(archive, record["erased"])) if "erased" in record else ()
    cleaning = layer_data.decode_cleaning(record["cleaning"], marks, erased) if record.get("cleaning") else None
    kind = record.get("kind", "ink" if cleaning else "pen")
    if kind not in get_args(LayerKind) or kind == "picture" or (kind == "ink") != bool(cleaning):
        raise ValueError("its layers are damaged")
    link = str(record["underdrawing_of"]) if cleaning and record.get("underdrawing_of") else None
    layer = replace(
        layer, marks=marks, kind=kind, cleaning=cleaning, underdrawing_of=link, draft=bool(record.get("draft"))
    )
    shift = origin[0] - int(record["x"]), origin[1] - int(record["y"])
    if any(shift):  # another editor has moved the layer
        return with_changes(layer, {mark: [mark.transformed(scaling(1, 1, shift))] for mark in marks})
    return layer

"""Hands a document to other programs, in the format that the file's name asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.warping import warped
from sketchdesk.errors import SketchDeskError, if_out_of_memory
from sketchdesk.files import atomic_write, check_target, fingerprint
from sketchdesk.formats import openraster, pdf, psd, raster, svg
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.names import FORMATS, format_of

ENCODINGS = {"png": "PNG", "tiff": "TIFF", "jpg": "JPEG", "webp": "WEBP"}


@dataclass(frozen=True)
class ExportOptions:
    transparent: bool = False  # PNG and WebP
    centre_lines: bool = False  # SVG
    scale: float | None = None  # pixels of the result for each of the page
    dpi: float | None = None  # the same, as a resolution

    def __post_init__(self) -> None:
        if self.scale is not None and self.dpi is not None:
            raise SketchDeskError("give a scale or a dpi, not both")
        if any(value is not None and not 0 < value < 1e6 for value in (self.scale, self.dpi)):
            raise SketchDeskError("scale and dpi must be above 0")


def export(
    document: Document, path: Path, options: ExportOptions, sources: Sequence[Path] = (), kind: str | None = None
) -> None:
    """Layered formats hold every layer, and the others the finished line art. None of `sources` is ever replaced."""
    kind = kind or format_of(path)
    check_target(path, sources, document.sources)
    if options.transparent and kind in ("tiff", "jpg"):
        raise SketchDeskError(f"{path}: {FORMATS[kind]} cannot be transparent")
    if kind not in ("psd", "ora"):
        document = document.finished()
    elif kind == "ora" and not document.sources:
        document = document.with_sources(*(fingerprint(source) for source in sources if source.is_file()))
    try:
        with if_out_of_memory(f"{path}: there is not enough memory to write it"), atomic_write(path) as stream:
            match kind:
                case "svg":
                    stream.write(svg.svg_bytes(document, options.centre_lines))
                case "pdf":
                    stream.write(pdf.pdf_bytes(document))
                case "psd":
                    psd.write_psd(stream, _resized(document, options))
                case "ora":
                    openraster.write_to(stream, _resized(document, options))
                case _:
                    page = _resized(document, options)
                    raster.write_image(stream, raster.flattened(page, options.transparent), ENCODINGS[kind], page.dpi)
    except ValueError as error:
        raise SketchDeskError(f"{path}: cannot be written: {error}") from error


def _resized(document: Document, options: ExportOptions) -> Document:
    """The page keeps its physical size."""
    across = down = options.scale or 1
    if options.dpi:
        if not document.dpi:
            raise ValueError("the page states no resolution to convert from, so give a scale instead of a dpi")
        across, down = (options.dpi / value for value in document.dpi)
    if across == down == 1:
        return document
    size = round(document.size[0] * across), round(document.size[1] * down)
    check_size(size)
    dpi = document.dpi and (document.dpi[0] * across, document.dpi[1] * down)
    return replace(
        document, size=size, dpi=dpi, layers=tuple(_resized_layer(layer, across, down) for layer in document.layers)
    )


def _resized_layer(layer: Layer, across: float, down: float) -> Layer:
    if picture := layer.picture:
        height, width = picture.pixels.shape[:2]
        size = max(round(width * across), 1), max(round(height * down), 1)
        pixels = cv2.resize(picture.pixels, size, interpolation=cv2.INTER_AREA if across < 1 else cv2.INTER_CUBIC)
        origin = round(picture.origin[0] * across), round(picture.origin[1] * down)
        return replace(layer, picture=replace(picture, pixels=pixels, origin=origin))
    return warped(layer, lambda points: points * (across, down), (across * down) ** 0.5)

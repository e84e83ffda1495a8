"""Hands a document to other programs, in the format that the file's name asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sketchdesk.drawing.document import Document, Dpi
from sketchdesk.drawing.ink import scaling
from sketchdesk.drawing.page import fitted_page, moved_page
from sketchdesk.errors import SketchDeskError, if_out_of_memory
from sketchdesk.files import atomic_write, check_target, fingerprint
from sketchdesk.formats import openraster, pdf, psd, raster, svg
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.names import FORMATS, format_of
from sketchdesk.formats.paper import PRINT_DPI, Millimetres, in_pixels

ENCODINGS = {"png": "PNG", "tiff": "TIFF", "jpg": "JPEG", "webp": "WEBP"}
VECTOR_FORMATS = ("svg", "pdf")
LAYERED_FORMATS = ("psd", "ora")
VECTOR_DPI = 1270  # a vector page on paper is measured in fiftieths of a millimetre, so that its size is exact


@dataclass(frozen=True)
class ExportOptions:
    transparent: bool = False  # PNG and WebP
    centre_lines: bool = False  # SVG
    scale: float | None = None  # pixels of the result for each of the page
    dpi: float | None = None  # the same, as a resolution
    page_size: Millimetres | None = None  # of paper on which the page is fitted and centred

    def __post_init__(self) -> None:
        if self.scale is not None and self.dpi is not None:
            raise SketchDeskError("give a scale or a dpi, not both")
        if self.scale is not None and self.page_size:
            raise SketchDeskError("with a page size, give a dpi instead of a scale")
        if any(value is not None and not 0 < value < 1e6 for value in (self.scale, self.dpi)):
            raise SketchDeskError("scale and dpi must be above 0")

    def pixels(self, document: Document) -> tuple[tuple[int, int], Dpi | None]:
        """The size and the resolution of a picture of `document`. With no paper, it keeps its physical size."""
        if self.page_size:
            dpi = self.dpi or max(round(max(document.dpi or (0,))), PRINT_DPI)
            return in_pixels(self.page_size, dpi), (dpi, dpi)
        across = down = self.scale or 1
        if self.dpi:
            if not document.dpi:
                raise ValueError("the page states no resolution to convert from, so give a scale or a page size")
            across, down = (self.dpi / value for value in document.dpi)
        size = round(document.size[0] * across), round(document.size[1] * down)
        return size, document.dpi and (document.dpi[0] * across, document.dpi[1] * down)


def export(
    document: Document, path: Path, options: ExportOptions, sources: Sequence[Path] = (), kind: str | None = None
) -> None:
    """Layered formats hold every layer, and the others the finished art. None of `sources` is ever replaced."""
    kind = kind or format_of(path)
    check_target(path, sources, document.sources)
    if options.transparent and kind in ("tiff", "jpg"):
        raise SketchDeskError(f"{path}: {FORMATS[kind]} cannot be transparent")
    if kind == "ora" and not document.sources:
        document = document.with_sources(*(fingerprint(source) for source in sources if source.is_file()))
    try:
        with if_out_of_memory(f"{path}: there is not enough memory to write it"), atomic_write(path) as stream:
            _write(stream, _laid_out(document, options, kind), options, kind)
    except ValueError as error:
        raise SketchDeskError(f"{path}: cannot be written: {error}") from error


def _write(stream: BinaryIO, page: Document, options: ExportOptions, kind: str) -> None:
    match kind:
        case "svg":
            stream.write(svg.svg_bytes(page, options.centre_lines))
        case "pdf":
            stream.write(pdf.pdf_bytes(page))
        case "psd":
            psd.write_psd(stream, page)
        case "ora":
            openraster.write_to(stream, page)
        case _:
            image = raster.flattened(page, options.transparent)
            is_one_bit = kind == "tiff" and not page.is_coloured
            raster.write_image(stream, raster.one_bit(image) if is_one_bit else image, ENCODINGS[kind], page.dpi)


def _laid_out(document: Document, options: ExportOptions, kind: str) -> Document:
    if kind not in LAYERED_FORMATS:
        document = document.finished()
    fitted = partial(fitted_page, document, is_flush=kind != "ora" and not options.centre_lines)  # those keep strokes
    if kind in VECTOR_FORMATS:
        paper = options.page_size
        return fitted(in_pixels(paper, VECTOR_DPI), (VECTOR_DPI, VECTOR_DPI)) if paper else document
    size, dpi = options.pixels(document)
    check_size(size)
    if options.page_size:
        return fitted(size, dpi)
    if (size, dpi) == (document.size, document.dpi):
        return document
    return moved_page(document, scaling(size[0] / document.size[0], size[1] / document.size[1]), size, dpi)

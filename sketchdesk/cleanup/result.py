"""Cleaning from start to finish, for the command and the API."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from PIL import Image

from sketchdesk.cleanup.corrections import cleaned_layer
from sketchdesk.cleanup.ink_layers import underdrawing_for, with_ink
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.corners import find_corners
from sketchdesk.cleanup.page.straightening import straightened
from sketchdesk.cleanup.passes.pen_rough import PenRough
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.colouring.layers import FLATS, lines_of, with_colour_layer
from sketchdesk.drawing.document import CleaningRecord, Document, Layer
from sketchdesk.drawing.ink import Ink
from sketchdesk.errors import CancelToken, SketchDeskError, if_out_of_memory
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.paper import paper_size
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.scan import Scan
from sketchdesk.models.registry import find_model


@dataclass(frozen=True)
class LineArt:
    document: Document  # the rough, any flats, and the ink on top
    source: Path | None = None  # absolute, so that it is still known after a change of directory
    left_out: tuple[str, ...] = ()  # what the option `keep` would bring back
    is_straightened: bool = False

    @property
    def size(self) -> tuple[int, int]:
        return self.document.size

    @property
    def dpi(self) -> tuple[float, float] | None:
        return self.document.dpi

    @property
    def strokes(self) -> Ink:
        return self.document.layers[-1].marks

    @property
    def flats(self) -> Ink:
        """Filled shapes, bottom first. There are none unless they were asked for."""
        return tuple(mark for layer in self.document.layers if layer.kind == "colour" for mark in layer.marks)

    @property
    def is_blank(self) -> bool:
        return not self.strokes

    def image(self, transparent: bool = False) -> Image.Image:
        return flattened(self.document.finished(), transparent)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        transparent: bool = False,
        centre_lines: bool = False,
        scale: float | None = None,
        dpi: float | None = None,
        page_size: str | tuple[float, float] | None = None,
    ) -> Path:
        """The name's ending chooses the format. `page_size` is like "B5" or "182x257mm", or a pair of millimetres."""
        paper = None if page_size is None else paper_size(page_size)
        options = ExportOptions(transparent, centre_lines, scale, dpi, paper)
        export(self.document, Path(path), options, [self.source] if self.source else [])
        return Path(path)


@dataclass(frozen=True)
class CleanPipeline:
    """Options, and what can only be settled once the page is known."""

    options: CleanOptions
    line_width_mm: float | None = None
    straighten: bool = False
    device: str = "auto"
    flats: bool = False

    def check(self) -> None:
        """Fails now for what would fail on every page."""
        find_model(self.options.model, "cleanup")
        if self.device not in ("auto", "cpu"):
            from sketchdesk.models.device import choose_device

            choose_device(self.device)

    def run(self, scan: Scan, cancel: CancelToken) -> LineArt:
        options, name = self.options, scan.path or "the image"
        corners = find_corners(scan) if self.straighten else None
        scan = scan.with_strokes() if corners is None else straightened(scan, corners)
        if self.line_width_mm is not None:
            if not scan.dpi:
                raise SketchDeskError(f"{name}: states no resolution, so give the line width in pixels")
            options = replace(options, line_width=self.line_width_mm * scan.dpi[0] / 25.4)
        document = scan.document()
        with if_out_of_memory(f"{name}: there is not enough memory to clean it"):
            rough = PenRough(scan.strokes) if scan.strokes else Rough(scan.pixels, device=self.device)
            ink = Layer("Ink", kind="ink", cleaning=CleaningRecord(document.layers[0].id, asdict(options)))
            document = with_ink(
                document, *(cleaned_layer(each, rough, cancel) for each in (ink, underdrawing_for(ink)))
            )
            document = _with_flats(document) if self.flats else document
        left_out = rough.findings(options, cancel).left_out(options.keep) if isinstance(rough, Rough) else ()
        return LineArt(document, scan.path and scan.path.resolve(), left_out, corners is not None)


def _with_flats(document: Document) -> Document:
    from sketchdesk.drawing.colouring.areas import find_areas  # cleaning alone does not wait for these
    from sketchdesk.drawing.colouring.flats import flats_of

    return with_colour_layer(document, Layer(FLATS, flats_of(find_areas(lines_of(document), document.size)), "colour"))

"""The cleaning options and the one line width that a chapter's pages share, and how a page is inked with them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from sketchdesk.cleanup.ink_layers import options_of
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.drawing.document import Document, new_id
from sketchdesk.editor.chapter.pages import Page
from sketchdesk.editor.clean_edits import CleanAgain, FirstClean, InkEdit, RoughCache
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.files import atomic_write, read_bytes

FORMAT_VERSION = 1
LEAST_SCANNED = 150  # dpi. Cameras and screens state less, which says nothing of the paper's size


@dataclass(frozen=True)
class Style:
    options: CleanOptions = field(default_factory=CleanOptions)
    height: int = 1  # this and the next are of the page on which the line width was chosen
    dpi: float = 0

    @staticmethod
    def of(document: Document, options: CleanOptions) -> Style:
        return Style(options, document.size[1], _dpi(document))

    def options_for(self, document: Document) -> CleanOptions:
        """Lines are as wide on paper if both pages were scanned, and otherwise as wide for the page's height."""
        if not (width := self.options.line_width):
            return self.options
        dpi = _dpi(document)
        factor = dpi / self.dpi if min(dpi, self.dpi) >= LEAST_SCANNED else document.size[1] / self.height
        return options_of(asdict(self.options) | {"line_width": float(width * factor)})


def inking(document: Document, is_scan: bool, style: Style, roughs: RoughCache, device: str) -> Iterator[InkEdit]:
    """A scan's first cleaning, or a drawing's ink made again around its corrections. Locked ink is left alone."""
    options = style.options_for(document)
    inks = [layer for layer in document.layers if layer.cleaning and not layer.underdrawing_of]
    if is_scan and not inks:
        rough, new = document.layers[0].id, new_id()
        yield FirstClean(
            label="Clean", activates=new, ink_id=new, roughs=roughs, device=device, rough_id=rough, options=options
        )
    for ink in inks:
        if ink.cleaning and not ink.locked:
            own = replace(options, keep=(*options.keep, *options_of(ink.cleaning.options).keep))
            yield CleanAgain(label="Clean", ink_id=ink.id, roughs=roughs, device=device, options=own, spreads=False)


def inked(document: Document, edits: Iterable[InkEdit], cancel: CancelToken) -> Document:
    """For a page that is not open, which nothing can change meanwhile."""
    for edit in edits:
        document = edit.prepare(document, cancel)(document)
    return document


def read_style(page: Page) -> Style | None:
    if not page.style_file.exists():
        return None
    try:
        stored = json.loads(read_bytes(page.style_file))
        if stored["format_version"] > FORMAT_VERSION:
            raise SketchDeskError(f"{page.style_file}: was saved by a newer SketchDesk; upgrade to open it")
        return Style(options_of(stored["options"]), max(int(stored["height"]), 1), float(stored["dpi"]))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise SketchDeskError(f"{page.style_file}: is damaged; delete it, and apply the settings again") from error


def write_style(pages: Sequence[Page], style: Style) -> None:
    for page in pages:
        with atomic_write(page.style_file) as stream:
            stream.write(json.dumps({"format_version": FORMAT_VERSION} | asdict(style), indent=2).encode())


def remove_style(page: Page) -> None:
    with suppress(OSError):
        page.style_file.unlink()


def _dpi(document: Document) -> float:
    return document.dpi[1] if document.dpi else 0

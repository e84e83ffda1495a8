"""A chapter's pages on disk. A page is a scan until the artist changes it, and from then on a drawing."""

import hashlib
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import scaling
from sketchdesk.editor.saving import Stamp, stamp_of
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import Fingerprint, data_folder, fingerprint
from sketchdesk.formats.archive import opened_archive, read_member
from sketchdesk.formats.limits import MOST_PAGES
from sketchdesk.formats.names import natural_order
from sketchdesk.formats.openraster import RECORD, read_document
from sketchdesk.formats.scan import count_pages, images_in, read_scan


@dataclass(frozen=True)
class Page:
    name: str
    source: Path
    number: int  # within the source, from 1
    drawing: Path  # where it is saved. It is the source, if that is one of SketchDesk's own drawings
    style_file: Path  # holds settings for it that its drawing does not have yet


@dataclass(frozen=True)
class Read:
    document: Document
    is_scan: bool
    stamp: Stamp | None = None  # of its drawing, if saving over that would lose nothing
    notice: str = ""


def list_pages(paths: Sequence[Path]) -> list[Page]:
    """Of files and folders, in natural order. A drawing that was saved beside its scan stands in for that scan."""
    found = {file.absolute() for path in paths for file in (images_in(path) if path.is_dir() else [path])}
    drawings = set(filter(_is_drawing, found))
    pages: list[Page] = []
    for source in sorted(found, key=natural_order):
        own = _pages_of(source, source in drawings)
        if len(own) > 1 or source in drawings or source.with_suffix(".ora") not in drawings:
            pages += own
        if len(pages) > MOST_PAGES:
            raise SketchDeskError(f"{paths[0]}: is over the limit of {MOST_PAGES} pages")
    if not pages:
        raise SketchDeskError(f"{paths[0]}: holds no images")
    return pages


def last_worked_on(pages: Sequence[Page]) -> Iterator[Page]:
    """The page whose drawing is newest, and then all of them in order."""
    saved = {page: stamp.modified for page in pages if (stamp := stamp_of(page.drawing))}
    yield from sorted(saved, key=saved.__getitem__)[-1:]
    yield from pages


def read_page(page: Page) -> Read:
    if not (stamp := stamp_of(page.drawing)):
        document = read_scan(page.source, page.number).with_strokes().document()
        return Read(document.with_sources(_fingerprint(page.source, stamp_of(page.source))), True)
    opened = read_document(page.drawing)
    notice, sources = opened.notice, opened.document.sources
    scanned = page.source != page.drawing and stamp_of(page.source)
    if scanned and sources and _fingerprint(page.source, scanned) not in sources:
        notice = f"{page.source.name} has changed since this page was drawn. To start afresh, delete {page.drawing}."
    return Read(opened.document, False, stamp if opened.is_ours else None, notice)


def thumbnail(page: Page, document: Document | None, side: int) -> Image.Image | None:
    """Of `document` if that is at hand. None for a page that cannot be read, which says why when it is opened."""
    with suppress(SketchDeskError):
        if not document and page.drawing.exists():
            with opened_archive(page.drawing, "OpenRaster") as archive:
                small = io.BytesIO(read_member(archive, "Thumbnails/thumbnail.png"))
                (image := Image.open(small, formats=["PNG"])).thumbnail((side, side))
                return image.convert("RGB")
        document = document or read_scan(page.source, page.number).document()
        zoom, (width, height) = side / max(document.size), document.size
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        return compose.on_white(document.layers, scaling(zoom, zoom), size)
    return None


def _pages_of(source: Path, is_drawing: bool) -> list[Page]:
    count, folder, pages = 1, _drawings_folder(source.parent), []
    with suppress(SketchDeskError):  # a damaged file keeps its place, or the pages after it would be misnumbered
        count = count_pages(source)
    for number in range(1, count + 1):
        ending = f"-{number}" * (count > 1)
        stem = source.name + ending  # with the suffix, since a.png and a.jpg are two pages
        drawing = source if is_drawing else folder / f"{stem}.ora"
        pages.append(Page(source.stem + ending, source, number, drawing, folder / "settings" / f"{stem}.json"))
    return pages


def _drawings_folder(scans: Path) -> Path:
    beside = scans / "drawings"
    if os.access(scans, os.W_OK) or beside.is_dir():
        return beside
    return data_folder() / "chapters" / f"{scans.name}-{hashlib.sha256(os.fsencode(scans)).hexdigest()[:8]}"


def _is_drawing(path: Path) -> bool:
    if path.suffix.lower() == ".ora":
        with suppress(SketchDeskError), opened_archive(path, "OpenRaster") as archive:
            return RECORD in archive.namelist()
    return False


@lru_cache(4)
def _fingerprint(path: Path, stamp: Stamp | None) -> Fingerprint:
    """Remembered, or all of a PDF would be read again for each of its pages."""
    return fingerprint(path)

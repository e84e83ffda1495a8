"""New, open, import, save and export, all off the GUI thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from sketchdesk.cleanup.page.scale import resized
from sketchdesk.drawing.document import Document, Layer, Picture
from sketchdesk.files import same_file
from sketchdesk.formats import openraster
from sketchdesk.formats.export import export
from sketchdesk.formats.names import FORMATS, PICTURE_SUFFIXES, named_format
from sketchdesk.formats.scan import Scan, count_pages, read_layers, read_scan
from sketchdesk.ui.desk import Desk
from sketchdesk.ui.dialogs.export import ask_export
from sketchdesk.ui.dialogs.messages import ask
from sketchdesk.ui.dialogs.new_page import ask_page

READABLE = f"Scans and drawings ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)});;All files (*)"
Button = QMessageBox.StandardButton


@dataclass(frozen=True)
class PageCount:
    count: int


class Files(QObject):
    scan_arrived = Signal()

    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(desk)
        self._desk, self._window = desk, window
        self.reading = desk.lane()
        self.writing = desk.lane()  # never cancelled

    def when_safe(self, then: Callable[[], object]) -> None:
        """Calls `then` once nothing unsaved would be lost by it."""
        if not self._desk.is_modified:
            then()
            return
        answer = ask(
            self._window, f"Save the changes to “{self._desk.name}”?", Button.Save | Button.Discard | Button.Cancel
        )
        if answer == Button.Save:
            self.save(lambda: self.when_safe(then))
        elif answer == Button.Discard:
            then()

    def new(self) -> None:
        if page := ask_page(self._window):
            self.when_safe(lambda: self._desk.open(replace(page, layers=(Layer("Pen"),)), "Untitled"))

    def choose_and_open(self) -> None:
        if path := self._choose("Open"):
            self.open(path)

    def open(self, path: Path, page: int | None = None, remember: bool = True) -> None:
        def read(_: object) -> openraster.Opened | Scan | PageCount:
            found = read_layers(path) or _read_page(path, page)
            return found.with_strokes() if isinstance(found, Scan) else found

        def show(found: openraster.Opened | Scan) -> None:
            is_ours = isinstance(found, openraster.Opened) and found.is_ours
            document = found.document() if isinstance(found, Scan) else found.document
            self._desk.open(document, path.stem, path if is_ours else None, [] if is_ours else [path])
            if remember:
                self._desk.settings.remember(path)
            if isinstance(found, Scan):
                self.scan_arrived.emit()
            elif found.notice:
                self._desk.warned.emit(found.notice)

        def arrive(found: openraster.Opened | Scan | PageCount) -> None:
            if not isinstance(found, PageCount):
                self.when_safe(lambda: show(found))
            elif chosen := self._ask_which(found):
                self.open(path, chosen)

        self.reading.cancel()
        self.reading.submit(read, arrive, "Opening")

    def choose_and_import(self) -> None:
        if path := self._choose("Import as a Layer"):
            self.import_file(path)

    def import_file(self, path: Path, page: int | None = None) -> None:
        size = self._desk.document.size

        def arrive(found: Picture | PageCount) -> None:
            if isinstance(found, Picture):
                self._desk.sources.append(path)
                self._add_picture(found, path.stem)
            elif chosen := self._ask_which(found):
                self.import_file(path, chosen)

        self.reading.submit(
            lambda _: _placed(found, size) if isinstance(found := _read_page(path, page), Scan) else found,
            arrive,
            "Opening",
        )

    def take_scan(self, read: Callable[[], Scan], name: str) -> None:
        """A pasted or dropped picture starts a drawing, or becomes a layer of the one that is open."""

        def start(scan: Scan) -> None:
            self._desk.open(scan.document(), name, saved=False)
            self.scan_arrived.emit()

        size = self._desk.document.size
        if any(layer.picture or layer.marks for layer in self._desk.document.layers):
            self.reading.submit(
                lambda _: _placed(read(), size), lambda picture: self._add_picture(picture, name), "Opening"
            )
        else:
            self.reading.submit(lambda _: read(), lambda scan: self.when_safe(lambda: start(scan)), "Opening")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self._write(self._desk.path, then) if self._desk.path else self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self.choose_target("Save As", "ora", "OpenRaster drawing"):
            self._write(path, then)

    def export(self) -> None:
        document, sources = self._desk.document, [*self._desk.sources, *filter(None, [self._desk.path])]
        if (choice := ask_export(self._window, document)) and (
            path := self.choose_target("Export", choice[0], FORMATS[choice[0]])
        ):
            self.writing.submit(
                lambda _: export(document, path, choice[1], sources),
                lambda _: self._desk.said.emit(f"Exported {path}"),
                "Exporting",
            )

    def choose_target(self, title: str, suffix: str, description: str) -> Path | None:
        desk = self._desk
        suggested = (desk.path.parent if desk.path else desk.settings.folder) / f"{desk.name}.{suffix}"
        if any(same_file(suggested, source) for source in desk.sources):
            suggested = suggested.with_stem(f"{desk.name} ink")
        chosen = QFileDialog.getSaveFileName(self._window, title, str(suggested), f"{description} (*.{suffix})")[0]
        if not chosen:
            return None
        path = Path(chosen)
        if suffix not in (named_format(path), path.suffix.lower()[1:]):
            path = Path(f"{chosen}.{suffix}")  # the dialog has not asked about replacing this one
            if path.exists() and ask(self._window, f"Replace {path.name}?", Button.Yes | Button.Cancel) != Button.Yes:
                return None
        if any(same_file(path, source) for source in desk.sources):
            desk.warned.emit(f"{path}: is the source of this drawing, and is never replaced; choose another name")
            return None
        return path

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        desk, document, history = self._desk, self._desk.document, self._desk.history

        def written(_: None) -> None:
            desk.settings.remember(path)
            desk.said.emit(f"Saved {path}")
            if desk.history is history:  # or another drawing has been opened meanwhile
                desk.saved, desk.path, desk.name = document, path, path.stem
                desk.changed.emit()
                then()

        self.writing.submit(lambda _: openraster.write_document(path, document), written, "Saving")

    def _add_picture(self, picture: Picture, name: str) -> None:
        document: Document = self._desk.document
        layer = Layer(document.unused_name(name), picture=picture)
        self._desk.edit(document.with_layer(layer), "Import", activate=layer.id)
        self.scan_arrived.emit()

    def _choose(self, title: str) -> Path | None:
        chosen = QFileDialog.getOpenFileName(self._window, title, str(self._desk.settings.folder), READABLE)[0]
        return Path(chosen) if chosen else None

    def _ask_which(self, pages: PageCount) -> int | None:
        question = f"This file has {pages.count} pages. To clean them all, use Clean Many Pages.\n\nOpen page:"
        page, accepted = QInputDialog.getInt(self._window, "Open", question, 1, 1, pages.count)
        return page if accepted else None


def _read_page(path: Path, page: int | None) -> Scan | PageCount:
    return PageCount(count) if page is None and (count := count_pages(path)) > 1 else read_scan(path, page or 1)


def _placed(scan: Scan, page: tuple[int, int]) -> Picture:
    """In the middle of the page, shrunk if it would not fit, and letting what is under it show."""
    fit = min(page[0] / scan.size[0], page[1] / scan.size[1])
    pixels = resized(scan.pixels, fit) if fit < 1 else scan.pixels
    return Picture(pixels, ((page[0] - pixels.shape[1]) // 2, (page[1] - pixels.shape[0]) // 2), multiplies=True)

"""New, open, import and recover. The present document is given up only once the next is ready, and that is safe."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sketchdesk.cleanup.page.scale import resized
from sketchdesk.drawing.document import Document, Layer, Picture, new_id
from sketchdesk.editor import marks
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import Callback, CancelPolicy
from sketchdesk.editor.notices import Notice
from sketchdesk.editor.prompts import Prompts
from sketchdesk.editor.recovery import Orphan, Recovery
from sketchdesk.editor.saving import Saving, Stamp, stamp_of
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken
from sketchdesk.files import fingerprint
from sketchdesk.formats.layered import Opened
from sketchdesk.formats.openraster import read_document
from sketchdesk.formats.scan import Scan, count_pages, read_layers, read_scan


@dataclass(frozen=True, eq=False, kw_only=True)
class AddPicture(SlowEdit):
    """In the middle of the page, shrunk if it would not fit, and letting what is under it show."""

    name: str
    read: Callable[[], Scan]

    activity = "Opening"

    def inputs(self, document: Document) -> object:
        return document.size

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        scan, (width, height) = self.read(), document.size
        fit = min(width / scan.size[0], height / scan.size[1])
        pixels = resized(scan.pixels, fit) if fit < 1 else scan.pixels
        picture = Picture(pixels, ((width - pixels.shape[1]) // 2, (height - pixels.shape[0]) // 2), multiplies=True)
        sources = [fingerprint(scan.path)] if scan.path else []

        def apply(now: Document) -> Document:
            layer = replace(Layer.of_picture(now.unused_name(self.name), picture), id=self.activates or new_id())
            return now.with_layer(layer).with_sources(*sources)

        return apply


@dataclass(frozen=True)
class _Read:
    opened: Opened
    stamp: Stamp | None  # from before it was read
    is_scan: bool


class Opening:
    def __init__(
        self, session: Session, prompts: Prompts, saving: Saving, recovery: Recovery, cleaning: Cleaning
    ) -> None:
        self.queue = session.job_queue(CancelPolicy.BUTTON_OR_ESCAPE)
        self.chapter_found = Event[[list[Path]]]()  # what was to be opened is a folder, or a file of many pages
        self._session, self._prompts, self._saving = session, prompts, saving
        self._recovery, self._cleaning = recovery, cleaning

    def new(self, page: Document) -> None:
        self._saving.when_safe(lambda: self._session.open(replace(page, layers=(Layer("Pen"),)), "Untitled"))

    def open(self, path: Path, remember: bool = True) -> None:
        path = path.absolute()

        def read(_: object) -> _Read | None:
            """None if it has many pages."""
            if path.is_dir() or count_pages(path) > 1:
                return None
            stamp, opened = stamp_of(path), read_layers(path)
            found = opened or Opened(read_scan(path).with_strokes().document(), False)
            if not found.is_ours:
                found = replace(found, document=found.document.with_sources(fingerprint(path)))
            return _Read(found, stamp, not opened)

        def arrive(found: _Read | None) -> None:
            self._saving.when_safe(lambda: show(found)) if found else self.chapter_found.emit([path])

        def show(found: _Read) -> None:
            if stamp_of(path) != found.stamp and not self._session.is_modified:
                self.open(path, remember)  # what was read has just been saved over
                return
            self._session.open(found.opened.document, path.stem)
            self._saving.bind(path, found.stamp) if found.opened.is_ours else self._saving.sources.append(path)
            if remember:
                self._session.settings.remember(path)
            if found.is_scan:
                self._cleaning.clean()
            elif found.opened.notice:
                self._session.warn(found.opened.notice)

        self.queue.cancel()
        self.queue.submit(read, arrive, "Opening")

    def import_file(self, path: Path) -> None:
        path, is_same_document = path.absolute(), self._session.while_open()

        def counted(pages: int) -> None:
            page = 1 if pages == 1 else self._prompts.choose_page(pages)
            if page and is_same_document():
                self._saving.sources.append(path)
                self._add_picture(partial(read_scan, path, page), path.stem)
            elif page:
                self._session.status_message.emit(f"{path.name} was not imported, since its drawing was closed.")

        self.queue.submit(lambda _: count_pages(path), counted, "Opening")

    def take_scan(self, read: Callable[[], Scan], name: str) -> None:
        """A pasted or dropped picture starts a drawing, or becomes a layer of the one that is open."""

        def start(scan: Scan) -> None:
            self._session.open(scan.document(), name, saved=False)
            self._cleaning.clean()

        if any(layer.picture or layer.marks for layer in self._session.document.layers):
            self._add_picture(read, name)
        else:
            self.queue.submit(lambda _: read(), lambda scan: self._saving.when_safe(lambda: start(scan)), "Opening")

    def offer_recovery(self) -> None:
        """Offers the newest work that a dead window left, unless its drawing has been saved since."""
        orphan = next((each for each in self._recovery.orphans() if not each.is_outdated), None)
        if not orphan:
            return

        def discard() -> None:
            self._recovery.discard(orphan)
            self.offer_recovery()

        def is_on_offer() -> bool:
            return self._recovery.is_current(orphan)

        text = f"SketchDesk closed before “{orphan.name}” was saved. Your work on it was kept."
        choices: dict[str, Callback] = {
            "Recover": partial(self.recover, orphan),
            "Discard": discard,
            "Later": lambda: None,
        }
        self._session.notices.show("recovery", Notice(text, is_on_offer, choices))

    def recover(self, orphan: Orphan) -> None:
        def adopt(document: Document) -> None:
            self._recovery.adopt(orphan, document)
            self._saving.suggestion = None if orphan.is_outdated else orphan.saved_to
            self.offer_recovery()

        self.queue.cancel()
        self.queue.submit(
            lambda _: read_document(orphan.file).document,
            lambda document: self._saving.when_safe(lambda: adopt(document)),
            "Recovering",
        )

    def _add_picture(self, read: Callable[[], Scan], name: str) -> None:
        layer_id = new_id()
        edit = AddPicture(label="Import", activates=layer_id, name=name, read=read)
        self._session.submit(edit, partial(marks.select_layers, self._session))

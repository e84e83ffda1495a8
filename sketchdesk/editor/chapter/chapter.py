"""Opens a chapter, and turns its pages. A page that the artist has changed is saved as it is left."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sketchdesk.cleanup.ink_layers import options_of
from sketchdesk.drawing.document import Document
from sketchdesk.editor.chapter.nearby import Held, Nearby
from sketchdesk.editor.chapter.pages import Page, Read, last_worked_on, list_pages, read_page
from sketchdesk.editor.chapter.style import Style, read_style, remove_style, write_style
from sketchdesk.editor.clean_edits import InkEdit
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import JobQueue
from sketchdesk.editor.notices import Notice
from sketchdesk.editor.saving import Saving
from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError

INKING = object()  # the gesture of the edits that the chapter makes by itself
Listing = tuple[list[Page], dict[Page, Style], Page, Read]  # with the page to start on, as it was read


class Chapter:
    def __init__(self, session: Session, saving: Saving, cleaning: Cleaning, opening: JobQueue) -> None:
        self.changed = Event[[]]()  # the pages, the one that is wanted or open, or those in memory
        self.turning = Event[[Document]]()  # it is about to be opened
        self.written = Event[[Page]]()
        self.pages: Sequence[Page] = ()
        self.name = ""
        self.index = self.wanted = 0  # of the page that is open, and of the one that will be as soon as it can
        self.is_turning = False
        self.nearby = Nearby(session, saving, cleaning.roughs)
        self._session, self._saving, self._cleaning, self._opening = session, saving, cleaning, opening
        self.came_from = self._writes = 0
        self._seen: Document | None = None
        self._is_waiting = False
        session.closing.connect(self._close)
        session.changed.connect(self._note_change)
        saving.written.connect(self._note_written)
        saving.queue.succeeded.connect(lambda label: setattr(self, "_writes", self._writes + bool(label)))
        self.nearby.changed.connect(self._advance)

    def document_at(self, index: int) -> Document | None:
        """If there is such a page, and it is in memory."""
        held = self.nearby.held.get(self.pages[index]) if 0 <= index < len(self.pages) else None
        return held.document if held else None

    def open(self, paths: Sequence[Path]) -> None:
        """Folders, pictures, and files of many pages."""
        paths, session = [path.absolute() for path in paths], self._session
        writes = self._writes

        def start(listing: Listing) -> None:
            if self._writes != writes:  # what has been saved meanwhile may be one of these pages
                self.open(paths)
                return
            pages, styles, first, read = listing
            self._close()
            self.pages, self.nearby.styles = pages, styles
            whole = paths[0] if len(paths) == 1 else paths[0].parent
            self.name = (whole.resolve().name if whole.is_dir() else whole.stem) or "Pages"
            self.index = self.wanted = self.came_from = pages.index(first)
            self.nearby.hold(first, read)
            self._show()
            if len(paths) == 1:
                session.settings.remember(paths[0])

        self._opening.cancel()
        self._opening.submit(
            partial(_listing, paths), lambda found: self._saving.when_safe(partial(start, found)), "Opening"
        )

    def turn_to(self, index: int) -> None:
        """Once that page has been read, and all that was asked of this one is done."""
        if 0 <= index < len(self.pages):
            self.wanted = index
            self.nearby.unreadable.pop(self.pages[index], None)  # it may have been mended
            self._advance()

    def step(self, pages: int) -> None:
        self.turn_to(self.wanted + pages)

    def apply_to_all(self) -> None:
        """Gives every page the open one's cleaning options and line width. Each is inked when it is next needed."""
        session, cleaning, is_open = self._session, self._cleaning, self._session.while_open()

        def apply() -> None:
            if not is_open() or not (record := cleaning.record):
                session.status_message.emit("No settings were applied, since the page has no ink to take them from.")
                return
            options, pages = options_of(record.options), self.pages
            options = options_of(vars(options) | {"line_width": options.line_width or float(cleaning.automatic_width)})
            style = Style.of(session.document, options)
            self.nearby.stop_inking()
            self.nearby.styles = dict.fromkeys(pages, style)
            for held in self.nearby.held.values():
                held.needs_inking, held.saved = True, held.saved if held.saved is held.document else None
            self._saving.write_aside(lambda: write_style(pages, style))
            self._ink_open_page()
            unit, per_pixel = session.width_unit
            width = f"{(options.line_width or 0) * per_pixel:.2g} {unit}"
            session.status_message.emit(f"All {len(pages)} pages now have these settings, and lines of {width}.")

        session.when(lambda: not session.pending, apply)

    @property
    def _held(self) -> Held:
        return self.nearby.held[self.pages[self.index]]

    def _advance(self) -> None:
        """Does whatever has become possible."""
        if not self.pages:
            return
        pages, nearby, wanted = self.pages, self.nearby, self.wanted
        way = -1 if wanted < (self.came_from if wanted == self.index else self.index) else 1
        around = [pages[index] for index in (wanted, wanted + way, wanted - way) if 0 <= index < len(pages)]
        nearby.want(around, spared=(pages[self.index], pages[self.came_from]))
        if wanted == self.index:
            self._ink_ahead()
        elif cause := nearby.unreadable.get(pages[wanted]):
            self._session.warn(cause, "page", lambda: self.pages is pages and self.wanted == wanted)
        elif pages[wanted] in nearby.held and not self._is_waiting:
            self._is_waiting = True
            self._session.when(self._may_turn, self._turn)
        self.changed.emit()

    def _may_turn(self) -> bool:
        """The chapter's own inking of an untouched page is not waited for, so that pages can be leafed through."""
        session = self._session
        if not self.pages:
            return True
        held = self._held
        is_untouched = held.document is held.saved and all(each.edit.gesture is INKING for each in session.pending)
        return self._saving.is_free and (is_untouched or not session.pending)

    def _turn(self) -> None:
        self._is_waiting = False
        if self.wanted == self.index or not (document := self.document_at(self.wanted)):
            return
        page, held = self.pages[self.index], self._held
        if held.document is not held.saved:
            held.saved = None
            self._saving.put_away(page.drawing, partial(self._note_unsaved, page))
            self._settle_style(page)
        self.came_from, self.index = self.index, self.wanted
        self.turning.emit(document)
        self._show()

    def _show(self) -> None:
        session, page, held = self._session, self.pages[self.index], self._held
        self.is_turning, self._seen = True, held.document
        try:
            session.open(held.document, page.name)
        finally:
            self.is_turning = False
        session.history, session.saved = held.history, held.saved
        self._saving.save_to(page.drawing, [page.source] * (page.source != page.drawing))
        if held.needs_inking:
            self.nearby.stop_inking()
            self._ink_open_page()
        elif ink := self._cleaning.ink_layer:
            self._cleaning.inked.emit(ink)
        if held.notice:
            session.warn(held.notice)
        session.changed.emit()
        self._advance()

    def _ink_open_page(self) -> None:
        self._submit(self.nearby.inking(self.pages[self.index], self._cleaning.roughs))

    def _submit(self, edits: Sequence[InkEdit]) -> None:
        """One after another, since an edit takes the place of a pending one of the same gesture."""

        def done() -> None:
            if ink := self._session.document.find(edits[0].ink_id):
                self._cleaning.inked.emit(ink)
            self._submit(edits[1:])

        self._held.needs_inking = bool(edits)
        if edits:
            self._session.submit(replace(edits[0], gesture=INKING), done)

    def _ink_ahead(self) -> None:
        if not any(self._session.pending):  # the open page comes first
            self.nearby.ink_ahead(self.pages[self.index])

    def _note_change(self) -> None:
        """The chapter's own inking is no change to be saved, since it can be done again."""
        if not self.pages or self.is_turning:
            return
        session, held = self._session, self._held
        before, self._seen = self._seen, session.document
        if before is held.saved and session.history.is_continued_by(INKING):
            held.saved = session.document
            session.saved = held.saved if session.saved is before else session.saved
        self._ink_ahead()

    def _note_written(self, path: Path, document: Document) -> None:
        for page, held in list(self.nearby.held.items()):
            if page.drawing == path:
                held.saved, held.is_scan = document, False
                if held is self._held:
                    self._session.saved = document
                if held is self._held and document is held.document and not held.needs_inking:
                    self._settle_style(page)
                self.written.emit(page)
        self._advance()

    def _note_unsaved(self, page: Page, cause: str) -> None:
        pages = self.pages
        text = f"“{page.name}” could not be saved, so its changes are kept only in this window. {cause}"
        choices = {"Go to the Page": partial(self.turn_to, pages.index(page))}
        notice = Notice(text, lambda: self.pages is pages and page.drawing in self._saving.unwritten, choices)
        self._session.notices.show(("unsaved", page), notice)

    def _settle_style(self, page: Page) -> None:
        """The page is saved as the artist has it, and no earlier settings may be laid over that."""
        held = self.nearby.held[page]
        held.needs_inking = held.is_scan = False
        if self.nearby.styles.pop(page, None):
            self._saving.write_aside(lambda: remove_style(page))

    def _close(self) -> None:
        if self.pages and not self.is_turning:
            self.pages, self.index, self.wanted, self._seen = (), 0, 0, None
            self.nearby.clear()
            self._saving.unwritten.clear()
            self.changed.emit()


def _listing(paths: Sequence[Path], cancel: CancelToken) -> Listing:
    pages, errors = list_pages(paths), []
    styles = {page: style for page in pages if (style := read_style(page))}
    for page in last_worked_on(pages):
        cancel.check()
        try:
            return pages, styles, page, read_page(page)
        except SketchDeskError as error:
            errors.append(error)
    raise errors[0]

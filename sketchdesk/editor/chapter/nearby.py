"""The few pages that are in memory. Those around the open one are read and inked ahead, so that a turn is quick."""

import ctypes
import sys
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial

from sketchdesk.drawing.document import Document
from sketchdesk.drawing.history import History
from sketchdesk.editor.chapter.pages import Page, Read, read_page
from sketchdesk.editor.chapter.style import Style, inked, inking
from sketchdesk.editor.clean_edits import InkEdit, RoughCache
from sketchdesk.editor.events import Event
from sketchdesk.editor.saving import Saving
from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError


@dataclass(eq=False)
class Held:
    history: History
    saved: Document | None  # the state that reading and inking the page again would give
    is_scan: bool
    needs_inking: bool
    notice: str

    @property
    def document(self) -> Document:
        return self.history.document


class Nearby:
    def __init__(self, session: Session, saving: Saving, roughs: RoughCache) -> None:
        self.changed = Event[[]]()  # a page was read or inked, or could not be
        self.held: dict[Page, Held] = {}
        self.unreadable: dict[Page, str] = {}  # with the cause
        self.styles: dict[Page, Style] = {}  # of pages that have not been saved with theirs
        self._session, self._saving = session, saving
        self._roughs = copy(roughs)  # while it is empty. Copies share what was found in each scan, and nothing else
        self._reading, self._inking = session.job_queue(), session.job_queue()
        self._wanted: Sequence[Page] = ()
        self._tried: set[Page] = set()

    def clear(self) -> None:
        self._wanted, self.held, self.unreadable, self.styles = (), {}, {}, {}
        self._reading.cancel()
        self.stop_inking()

    def want(self, pages: Sequence[Page], spared: Sequence[Page]) -> None:
        """The most urgent first. Any other page is dropped, unless it is `spared` or has changes to be written."""
        self._wanted = pages
        for page, held in list(self.held.items()):
            if page not in (*pages, *spared) and held.document is held.saved:
                del self.held[page]
                self._tried.discard(page)
        missing = next((page for page in pages if page not in self.held and page not in self.unreadable), None)
        if missing and not self._reading.is_busy:
            self._read(missing, "Opening" * (missing == pages[0]))

    def hold(self, page: Page, read: Read) -> None:
        self._saving.note_stamp(page.drawing, read.stamp)
        needs_inking = read.is_scan or page in self.styles
        self.held[page] = Held(History(read.document), read.document, read.is_scan, needs_inking, read.notice)

    def spare_roughs(self) -> RoughCache:
        """For a job beside the editor's own cleaning."""
        return copy(self._roughs)

    def inking(self, page: Page, roughs: RoughCache) -> list[InkEdit]:
        held, device = self.held[page], self._session.settings.device
        return list(inking(held.document, held.is_scan, self.styles.get(page, Style()), roughs, device))

    def ink_ahead(self, open_page: Page) -> None:
        """One page at a time. If that fails, the cause is told when the page is opened."""
        others = (page for page in self._wanted if page in self.held and page != open_page and page not in self._tried)
        page = next((page for page in others if self.held[page].needs_inking), None)
        if not page or self._inking.is_busy:
            return
        held, style, device = self.held[page], self.styles.get(page, Style()), self._session.settings.device
        before, is_scan = held.document, held.is_scan

        def work(cancel: CancelToken) -> Document | None:
            try:
                return inked(before, inking(before, is_scan, style, self.spare_roughs(), device), cancel)
            except SketchDeskError:
                return None
            finally:
                _give_memory_back()

        def done(after: Document | None) -> None:
            if after and held.document is before and held.history is not self._session.history:
                held.history.record(after, "Clean")
                held.saved, held.needs_inking = after if held.saved is before else held.saved, False
            self.changed.emit()

        self._tried.add(page)
        self._inking.submit(work, done, on_abort=self.changed.emit)

    def stop_inking(self) -> None:
        self._tried.clear()
        self._inking.cancel()

    def _read(self, page: Page, label: str) -> None:
        unreadable = self.unreadable  # this chapter's, though another may be open by the time that the job ends

        def work(_: object) -> Read | str:
            try:
                return read_page(page)
            except SketchDeskError as error:
                return str(error)

        def done(read: Read | str) -> None:
            if isinstance(read, str):
                unreadable[page] = read
            else:
                self.hold(page, read)
            self.changed.emit()

        self._reading.submit(work, done, label, partial(done, f"{page.name} could not be read."))


def _give_memory_back() -> None:
    """glibc keeps what each thread has freed, which for one that cleans pages is hundreds of megabytes."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)

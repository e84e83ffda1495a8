"""Save and export, and making sure that nothing unsaved is dropped."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sketchdesk.drawing.document import Document
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import Callback, JobQueue
from sketchdesk.editor.prompts import Prompts
from sketchdesk.editor.recovery import Recovery
from sketchdesk.editor.session import Session
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import check_target, is_read_only
from sketchdesk.formats.banded_png import BandedPngs
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.names import FORMATS, named_format
from sketchdesk.formats.openraster import reuse_pictures, write_document

CHANGED_ELSEWHERE = "has been changed by another window or program since it was opened or saved here."


class Stamp(NamedTuple):
    """Changes whenever any program writes the file."""

    inode: int
    size: int
    modified: int


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


class _ChangedElsewhere(Exception):
    pass


class Saving:
    def __init__(self, session: Session, prompts: Prompts, recovery: Recovery, writing: JobQueue) -> None:
        self.queue = writing
        self.written = Event[[Path, Document]]()
        self.unwritten: dict[Path, str] = {}  # the names of documents that were put away, and could not be saved
        self.path: Path | None = None  # where Save writes
        self.suggestion: Path | None = None  # what Save As offers, for work that was recovered
        self.sources: list[Path] = []  # files that were read, and must never be written
        self._session, self._prompts, self._recovery = session, prompts, recovery
        self._stamps: dict[Path, Stamp | None] = {}  # of files as they were last read or written here
        self._exported: dict[str, Path] = {}  # by suffix
        self._pngs = BandedPngs()
        self._unfinished = 0  # saves and exports that were asked for
        self._aside = 0  # writes that have nothing to do with the open document
        session.closing.connect(self._forget_files)

    @property
    def is_safe(self) -> bool:
        """Whether the document could be dropped now with nothing lost."""
        return self._is_idle() and not (self._session.is_modified or self._session.pending or self.unwritten)

    @property
    def is_free(self) -> bool:
        """Whether no save, export or drag has a hold on the open document."""
        return not self._unfinished and not self._session.is_dragging

    @property
    def is_writing(self) -> bool:
        return bool(self._unfinished or self._aside)

    def note_stamp(self, path: Path, stamp: Stamp | None) -> None:
        """A file that differs from `stamp` is not saved over unasked."""
        self._stamps[path] = stamp

    def save_to(self, path: Path, sources: Sequence[Path] = ()) -> None:
        """Makes `path` the file that Save writes."""
        self.path = self._recovery.saved_to = path
        self.sources += sources

    def bind(self, path: Path, stamp: Stamp | None) -> None:
        """Makes `path` the file that Save writes. The document has just been read from it, as it was at `stamp`."""
        self.save_to(path)
        self.note_stamp(path, stamp)
        session, pngs = self._session, self._pngs
        document, is_open = session.document, session.while_open()

        def reuse(_: object) -> None:
            with suppress(SketchDeskError):  # the save will draw them instead
                reuse_pictures(path, document, pngs)
            if stamp_of(path) != stamp:
                pngs.forget_unused()

        def is_due() -> bool:
            """Once the page has been drawn, which the artist is waiting for, or once a save may be coming."""
            return session.is_modified or not any(queue.is_busy for queue in session.queues)

        session.when(is_due, lambda: self.queue.submit(reuse, lambda _: None) if is_open() else None)

    def when_safe(self, then: Callback) -> None:
        """Calls `then` once nothing would be lost by dropping the document, unless the user cancels."""

        def ask() -> None:
            session, others = self._session, [name for path, name in self.unwritten.items() if path != self.path]
            if others and not self._prompts.ask(f"The changes to “{'”, “'.join(others)}” are not saved.", ("Discard",)):
                return
            question = f"Save the changes to “{session.name}”?"
            has_changes = session.is_modified or session.pending or not self._is_idle()
            answer = self._prompts.ask(question, ("Save", "Discard")) if has_changes else "Discard"
            if answer == "Save":
                self.save(lambda: self.when_safe(then))
            elif answer == "Discard":
                then()

        if self.is_writing:
            self._session.status_message.emit("Waiting until the file is written.")
        self._session.when(self._is_idle, ask)

    def save(self, then: Callback = lambda: None) -> None:
        """`then` is called once the file is written, if it is."""
        if not self.path:
            self.save_as(then)
        elif not is_read_only(self.path):
            self._save(self.path, then)
        elif self._prompts.ask(f"{self.path.name} is read-only.", ("Save As…",)):
            self.save_as(then)

    def save_as(self, then: Callback = lambda: None) -> None:
        suggestion = self.path if self.path and not is_read_only(self.path) else self.suggestion
        if path := self._choose("Save As", "ora", "OpenRaster drawing", suggestion):
            self._save(path, then, agreed=stamp_of(path))

    def put_away(self, path: Path, failed: Callable[[str], object]) -> None:
        """Saves the document without a question, so that another can be opened at once. `failed` is given the cause.

        The caller keeps the document until it is `written`.
        """
        document, name, write = self._session.document, self._session.name, self._writer(path, is_own=True)

        def work(_: object) -> str:
            try:
                return "" if write(document) else f"{path.name} {CHANGED_ELSEWHERE}"
            except SketchDeskError as error:
                return str(error)

        def done(problem: str) -> None:
            self._aside -= 1
            if problem:
                self.unwritten[path] = name
                failed(problem)
            else:
                self._announce(path, document)

        self._aside += 1
        self.queue.submit(work, done, "Saving", lambda: done("Saving failed."))

    def write_aside(self, write: Callback) -> None:
        """In its turn among the saves. The window does not close before it is done."""

        def finish(_: object = None) -> None:
            self._aside -= 1

        self._aside += 1
        self.queue.submit(lambda _: write(), finish, "Saving settings", finish)

    def export(self, kind: str, options: ExportOptions) -> None:
        def write(path: Path, document: Document) -> None:
            if kind not in ("psd", "ora") and not any(layer.marks for layer in document.finished().layers):
                raise SketchDeskError("Nothing was exported, since no line art is shown. Scans and roughs are drafts.")
            export(document, path, options)

        self.export_with("Export", kind, FORMATS[kind], write)

    def export_with(self, title: str, suffix: str, description: str, write: Callable[[Path, Document], object]) -> None:
        """Asks for a name, and calls `write` in a job."""
        if not (path := self._choose(title, suffix, description, self._exported.get(suffix))):
            return
        protected = [*self.sources, *filter(None, [self.path])]

        def work(document: Document) -> None:
            check_target(path, protected, document.sources)
            write(path, document)

        def done(*_: object) -> None:
            self._exported[suffix] = path
            self._session.status_message.emit(f"Exported {path}")

        self._write("Exporting", work, done)

    def _writer(self, path: Path, is_own: bool, agreed: Stamp | None = None) -> Callable[[Document], bool]:
        """For a job to call. It gives False, and writes nothing, if the file has been changed elsewhere.

        `agreed` is the stamp of another's file that the user has agreed to replace.
        """
        sources, pngs, remove_autosave = list(self.sources), self._pngs, self._recovery.remover()

        def check_unchanged() -> None:
            if stamp_of(path) not in (None, agreed, self._stamps.get(path)):
                raise _ChangedElsewhere

        def work(document: Document) -> bool:
            check_target(path) if is_own else check_target(path, sources, document.sources)  # it may import itself
            try:
                check_unchanged()
                write_document(path, document, pngs=pngs, before_replacing=check_unchanged)
            except _ChangedElsewhere:
                return False
            self._stamps[path] = stamp_of(path)  # here, since the next save may already be queued
            remove_autosave()
            return True

        return work

    def _save(self, path: Path, then: Callback, agreed: Stamp | None = None) -> None:
        session = self._session

        def done(document: Document, is_written: bool) -> None:
            if not is_written:
                self._settle_conflict(path, then)
                return
            session.saved, session.name = document, session.name if path == self.path else path.stem
            self.save_to(path)
            session.settings.remember(path)
            session.status_message.emit(f"Saved {path}")
            self._announce(path, document)
            then()

        self._write("Saving", self._writer(path, path == self.path, agreed), done)

    def _announce(self, path: Path, document: Document) -> None:
        self.unwritten.pop(path, None)
        self.written.emit(path, document)
        self._session.changed.emit()

    def _settle_conflict(self, path: Path, then: Callback) -> None:
        stamp = stamp_of(path)
        answer = self._prompts.ask(f"{path.name} {CHANGED_ELSEWHERE}", ("Save As…", "Replace"))
        if answer == "Replace":
            self._save(path, then, agreed=stamp)
        elif answer and (other := self._choose("Save As", "ora", "OpenRaster drawing", None)):
            self._save(other, then, agreed=stamp_of(other))

    def _write[Result](
        self, label: str, work: Callable[[Document], Result], done: Callable[[Document, Result], object]
    ) -> None:
        """Writes the document as it is once the edits that are pending have been made."""
        session = self._session

        def finish(then: Callback = lambda: None) -> None:
            then()
            self._unfinished -= 1

        def start() -> None:
            document = session.document
            self.queue.submit(
                lambda _: work(document), lambda result: finish(lambda: done(document, result)), label, finish
            )

        self._unfinished += 1
        session.when(lambda: not session.pending, start)

    def _choose(self, title: str, suffix: str, description: str, suggestion: Path | None) -> Path | None:
        chosen = self._prompts.choose_target(title, suggestion or self._free_name(suffix), description)
        if not chosen or suffix in (named_format(chosen), chosen.suffix.lower()[1:]):
            return chosen and chosen.absolute()
        path = Path(f"{chosen}.{suffix}").absolute()  # the dialog has not asked about replacing this one
        return path if not path.exists() or self._prompts.ask(f"Replace {path.name}?", ("Replace",)) else None

    def _free_name(self, suffix: str) -> Path:
        """A name that no file has. Any that one has might be the scan's, which an older document does not record."""
        name, folder = self._session.name, self.path.parent if self.path else self._session.settings.folder
        stem = name if suffix == "ora" else f"{name} ink"
        names = (name if number == 0 else stem if number == 1 else f"{stem} {number}" for number in count())
        return next(path for each in names if not stamp_of(path := folder / f"{each}.{suffix}"))

    def _is_idle(self) -> bool:
        return self.is_free and not self._aside

    def _forget_files(self) -> None:
        self.path = self._recovery.saved_to = None
        self.sources, self._exported, self._pngs, self.suggestion = [], {}, BandedPngs(), None

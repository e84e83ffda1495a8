"""Autosave, and finding the autosaves of windows that died."""

import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from sketchdesk.drawing.document import Document
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import Callback, JobQueue
from sketchdesk.editor.session import Session
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes
from sketchdesk.formats.openraster import write_document

NOTES = (".name", ".path")  # beside an autosave: its drawing's name, and the file that Save wrote it to
ABANDONED_AFTER = 60  # seconds; an autosave being written touches its partial file far more often


@dataclass(frozen=True)
class Orphan:
    file: Path
    name: str
    is_outdated: bool  # the drawing has been saved since
    saved_to: Path | None


class Recovery:
    """Each session has one autosave file, and holds a lock beside it for as long as it lives."""

    def __init__(self, session: Session, writing: JobQueue) -> None:
        """`writing` is the queue that saves, so that an older autosave can never land after a newer save."""
        self.due = Event[[]]()  # there is work that no file holds: call `autosave` soon
        self.file = data_folder() / "recovery" / f"{uuid.uuid4().hex}.ora"
        self.saved_to: Path | None = None
        self._session, self._writing = session, writing
        self._locks = {self.file: _lock_of(self.file)}
        self._retired: list[Path] = []  # files that were its own, and may still be waiting to be removed
        self._stored: Document | None = None
        self._may_exist = self._is_writing = self._is_failing = False
        session.changed.connect(self._changed)
        session.closing.connect(self._discard_own)

    def autosave(self) -> None:
        session = self._session
        if self._is_writing or not session.is_modified or session.document is self._stored:
            return
        document, file, lock = session.document, self.file, self._locks[self.file]
        notes = session.name.encode(errors="replace"), os.fsencode(self.saved_to or "")

        def write(_: object) -> str:
            try:
                lock.is_locked or lock.acquire(blocking=False)
                for suffix, note in zip(NOTES, notes, strict=True):
                    with atomic_write(file.with_suffix(suffix)) as stream:
                        stream.write(note)
                write_document(file, document, for_recovery=True)
            except (SketchDeskError, OSError) as error:
                return str(error)
            return ""

        def finish(problem: str | None = None) -> None:
            self._is_writing = False
            if problem == "" and self._may_exist:
                self._stored = document
                session.notices.withdraw("autosave")
            elif problem and not self._is_failing:
                session.warn(
                    f"Autosave failed, and will be tried again. {problem}", "autosave", lambda: session.is_modified
                )
            self._is_failing = bool(problem)
            self._changed()

        self._may_exist = self._is_writing = True
        self._writing.submit(write, finish, on_abort=finish)

    def remover(self) -> Callback:
        """For a save's own job to call as soon as it has written, since the autosave is then the older."""
        file = self.file

        def remove() -> None:
            _remove(file)
            self._writing.post(self._removed)

        return remove

    def orphans(self) -> list[Orphan]:
        """Newest first. They are locked, so that no other window offers them. What else the dead left is removed."""
        for path in list(self.file.parent.glob("*")):
            with suppress(Timeout, OSError):
                self._claim(path)
        found = filter(self._is_orphan, self._locks)
        return [_orphan(path) for path in sorted(found, key=lambda path: -path.stat().st_mtime)]

    def is_current(self, orphan: Orphan) -> bool:
        """Whether it is still an orphan, and the newest copy of its drawing."""
        return self._is_orphan(orphan.file) and not _orphan(orphan.file).is_outdated

    def adopt(self, orphan: Orphan, document: Document) -> None:
        """Opens a recovered document. Its file becomes the session's own, so the work is on disk at every moment."""
        self._session.open(document, orphan.name, saved=False)
        self._retired.append(self.file)
        self.file, self._stored, self._may_exist = orphan.file, document, True
        self._session.notices.prune()

    def discard(self, orphan: Orphan) -> None:
        _remove(orphan.file)

    def close(self) -> None:
        """For when the user has saved or chosen not to, and the jobs have stopped."""
        for file in (self.file, *self._retired):
            _remove(file)
        for file, lock in self._locks.items():
            if lock.is_locked:
                _release(file, lock)

    def _is_orphan(self, file: Path) -> bool:
        return file not in (self.file, *self._retired) and file.exists()

    def _claim(self, path: Path) -> None:
        file = path.with_suffix(".ora")
        if path.suffix == ".partial" and time.time() - path.stat().st_mtime > ABANDONED_AFTER:
            path.unlink()
        elif path.suffix in (".ora", ".lock", *NOTES) and path.exists() and file not in self._locks:
            (lock := _lock_of(file)).acquire(blocking=False)
            if file.exists():
                self._locks[file] = lock
            else:
                _remove(file)
                _release(file, lock)

    def _changed(self) -> None:
        if not self._session.is_modified:
            self._discard_own()
        elif self._session.document is not self._stored:
            self.due.emit()

    def _discard_own(self) -> None:
        if self._may_exist:
            self._stored, self._may_exist, file = None, False, self.file
            self._writing.submit(lambda _: _remove(file), lambda _: None)

    def _removed(self) -> None:
        self._stored = None
        self._changed()


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), thread_local=False)


def _release(file: Path, lock: FileLock) -> None:
    lock.release()
    if not file.exists():
        with suppress(OSError):
            file.with_suffix(".lock").unlink()


def _orphan(file: Path) -> Orphan:
    name, is_outdated, saved = "Untitled", False, Path()
    with suppress(SketchDeskError, OSError):
        name = read_bytes(file.with_suffix(".name")).decode(errors="replace")
        saved = Path(os.fsdecode(read_bytes(file.with_suffix(".path"))))
        is_outdated = saved.is_file() and saved.stat().st_mtime_ns > file.stat().st_mtime_ns
    return Orphan(file, name, is_outdated, saved if saved.name else None)


def _remove(file: Path) -> None:
    for suffix in (".ora", *NOTES):
        with suppress(OSError):
            file.with_suffix(suffix).unlink()

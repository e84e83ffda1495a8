"""Autosave, and finding the autosaves of windows that died."""

import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from sketchdesk.drawing.document import Document
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes
from sketchdesk.formats.openraster import read_document, write_document
from sketchdesk.ui.desk import Desk

DELAY = 3000  # milliseconds from the first unsaved change


class Recovery(QObject):
    """Each window has one file, and holds a lock beside it for as long as it lives."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.lane = desk.lane()
        self.file = data_folder() / "recovery" / f"{uuid.uuid4().hex}.ora"
        self._desk = desk
        self._locks = {self.file: _lock_of(self.file)}
        self._stored: Document | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.autosave)
        desk.changed.connect(self._changed)

    def orphans(self) -> dict[Path, str]:
        """Files and their drawings' names, newest first. They are locked, so that no other window offers them."""
        for path in self.file.parent.glob("*.ora"):
            if path not in self._locks and (lock := _lock_of(path)).tryLock(0):
                self._locks[path] = lock
        found = (path for path in self._locks if path != self.file and path.exists())
        return {path: _name_of(path) for path in sorted(found, key=lambda path: -path.stat().st_mtime)}

    def restore(self, orphan: Path) -> None:
        """The orphan becomes this window's own file, so that the work is on disk at every moment."""

        def show(document: Document) -> None:
            own, self.file = self.file, orphan
            self.lane.submit(lambda _: _remove(own), lambda _: None)
            self._stored = document
            self._desk.open(document, _name_of(orphan), saved=False)

        self.lane.submit(lambda _: read_document(orphan).document, show, "Recovering")

    def discard(self, orphan: Path) -> None:
        _remove(orphan)

    def autosave(self) -> None:
        document, name, file, lock = self._desk.document, self._desk.name, self.file, self._locks[self.file]
        if self.lane.is_busy:
            self._timer.start()
        elif self._desk.is_modified and document is not self._stored:
            self._stored = document

            def write(_: object) -> None:
                with atomic_write(file.with_suffix(".name")) as stream:
                    stream.write(name.encode(errors="replace"))
                lock.isLocked() or lock.tryLock(0)
                write_document(file, document, for_recovery=True)

            self.lane.submit(write, lambda _: None)

    def close(self) -> None:
        """For when the user has saved, or chosen not to."""
        self._timer.stop()
        self.lane.shut_down()
        _remove(self.file)
        for lock in self._locks.values():
            lock.unlock()

    def _changed(self) -> None:
        if not self._desk.is_modified and self._stored:
            self._stored, file = None, self.file
            self.lane.submit(lambda _: _remove(file), lambda _: None)
        elif self._desk.is_modified and not self._timer.isActive():
            self._timer.start()


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only its owner's death frees it
    return lock


def _name_of(file: Path) -> str:
    try:
        return read_bytes(file.with_suffix(".name")).decode(errors="replace")
    except SketchDeskError:
        return "Untitled"


def _remove(file: Path) -> None:
    for path in (file, file.with_suffix(".name")):
        if path.exists():
            path.unlink()

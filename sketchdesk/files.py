"""Reading files with clear errors, and writing them so that a failure never damages what was there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from sketchdesk.errors import SketchDeskError, WriteError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` only once they are all on disk."""
    target = path.resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.is_file():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}") from error


def same_file(first: Path, second: Path) -> bool:
    """True through links, and on disks that ignore case."""
    return first.exists() and second.exists() and first.samefile(second)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SketchDeskError(f"{path}: cannot be read: {error.strerror}") from error


def data_folder() -> Path:
    """Where the user's models, settings and autosaves live."""
    return Path(os.environ.get("SKETCHDESK_HOME") or platformdirs.user_data_path("SketchDesk", appauthor=False))

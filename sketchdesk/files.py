"""Reading files with clear errors, and writing them so that a failure never damages what was there."""

import hashlib
import os
import shutil
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import platformdirs

from sketchdesk.errors import InUse, SketchDeskError, WriteError

PAUSES = (0, 0.05, 0.15, 0.4, 0.9)  # seconds, before each try at replacing a file


class Fingerprint(NamedTuple):
    """Knows a file again wherever it is moved, and gives away nothing of the user's folders."""

    size: int
    sha256: str


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` only once they are all on disk."""
    target = path.resolve()
    partial = target.with_name(f"{_partial_prefix(target)}{uuid.uuid4().hex}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            unnamed = _unnamed_file(target.parent)
            if not unnamed:
                _remove_partials(target)
            with unnamed or partial.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if unnamed:  # any `src_dir_fd` makes Python call linkat, which alone can follow this link
                    os.link(f"/proc/self/fd/{stream.fileno()}", partial, src_dir_fd=stream.fileno())
            if target.is_file():
                shutil.copymode(target, partial)
            _replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replace(partial: Path, target: Path) -> None:
    """Windows refuses while anything has `target` open, which a reader or a virus scanner does only for a moment."""
    for pause in PAUSES:
        time.sleep(pause)
        with suppress(PermissionError):
            partial.replace(target)
            return
    raise InUse(f"{target}: cannot be replaced: another program has it open, or it is protected")


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """A file that vanishes if the process is killed. Only Linux has them, and not on every disk."""
    with suppress(AttributeError, OSError):
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _partial_prefix(target: Path) -> str:
    return f".{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_partials(target: Path) -> None:
    """Removes what killed writers of `target` left behind."""
    for partial in target.parent.glob(f"{_partial_prefix(target)}*.partial"):
        partial.unlink(missing_ok=True)


def same_file(first: Path, second: Path) -> bool:
    """True through links, through folders that writing would create, and on disks that ignore case."""
    first, second = first.resolve(), second.resolve()
    return first.exists() and second.exists() and first.samefile(second)


def is_read_only(path: Path) -> bool:
    """Renaming over a file needs no right to write it, so the system would not refuse."""
    path = path.resolve()
    return path.is_file() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def check_target(path: Path, sources: Iterable[Path] = (), fingerprints: Iterable[Fingerprint] = ()) -> None:
    """Refuses a name for a result if that would replace a source, or a read-only file."""
    target = path.resolve()
    if not os.path.isfile(target):  # noqa: PTH113 - unlike pathlib, it leaves a bad name for the writer to explain
        return
    alike = [each for each in fingerprints if each.size == target.stat().st_size]
    if any(same_file(target, source) for source in sources) or (alike and fingerprint(target) in alike):
        raise SketchDeskError(f"{path}: is the source of this drawing, and is never replaced; choose another name")
    if is_read_only(target):
        raise SketchDeskError(f"{path}: is read-only; choose another name")


def fingerprint(path: Path) -> Fingerprint:
    with _reading(path), path.open("rb") as stream:
        return Fingerprint(path.stat().st_size, hashlib.file_digest(stream, "sha256").hexdigest())


def read_bytes(path: Path) -> bytes:
    with _reading(path):
        return path.read_bytes()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SketchDeskError(f"{path}: cannot be read: {error.strerror}") from error


def data_folder() -> Path:
    """Where the user's models, settings and autosaves live."""
    return Path(os.environ.get("SKETCHDESK_HOME") or platformdirs.user_data_path("SketchDesk", appauthor=False))

"""Reads the members of a zip file within limits. Nothing is ever unpacked to disk."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.limits import LARGEST_ARCHIVE, check_archive_size, check_member_size

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    SyntaxError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
)


@contextmanager
def opened_archive(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong while it is open becomes an error that names the file."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_archive_size(sum(member.file_size for member in archive.infolist()))
            yield archive
    except DAMAGE as error:
        raise SketchDeskError(f"{path}: is damaged, cut short, or not {kind}") from error
    except (OSError, ValueError) as error:
        raise SketchDeskError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def read_member(archive: zipfile.ZipFile, name: str, most: int = LARGEST_ARCHIVE) -> bytes:
    check_member_size(name, archive.getinfo(name).file_size, most)
    return archive.read(name)

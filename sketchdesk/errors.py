"""The ways in which a job ends without a result."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# As torch, OpenCV and the system's loader say it.
OUT_OF_MEMORY = ("out of memory", "can't allocate", "not enough memory", "Insufficient memory", "failed to map segment")


class SketchDeskError(Exception):
    """A problem that the user can fix. The message is one line, and names the file and the cause."""


class WriteError(SketchDeskError):
    """A file could not be written. Whatever was there before is whole."""


class InUse(WriteError):
    """A file could not be replaced, perhaps only for now."""


class Cancelled(Exception):
    """The job was asked to stop."""


class CancelToken(threading.Event):
    """Set from any thread to stop a job at its next check."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled


@contextmanager
def if_out_of_memory(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_native = not isinstance(error, SketchDeskError) and any(phrase in str(error) for phrase in OUT_OF_MEMORY)
        if isinstance(error, MemoryError) or is_native:
            raise SketchDeskError(message) from error
        raise

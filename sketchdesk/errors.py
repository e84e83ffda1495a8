"""The ways in which a job ends without a result."""

import threading


class SketchDeskError(Exception):
    """A problem that the user can fix. The message is one line, and names the file and the cause."""


class WriteError(SketchDeskError):
    """A file could not be written. Whatever was there before is whole."""


class Cancelled(Exception):
    """The job was asked to stop."""


class CancelToken(threading.Event):
    """Set from any thread to stop a job at its next check."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled

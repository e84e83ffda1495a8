"""Work off the GUI thread. A job gets frozen values and returns one; only its callback touches the window."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from sketchdesk.errors import Cancelled, CancelToken, SketchDeskError

Result = TypeVar("Result")


class Lane(QObject):
    """Runs jobs one at a time, in order."""

    failed = Signal(str)
    busy_changed = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "sketchdesk")
        self._is_shut = False
        self._jobs: dict[CancelToken, str] = {}
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    @property
    def label(self) -> str:
        """What the user is waiting for, if anything."""
        return next((label for token, label in self._jobs.items() if not token.is_set()), "")

    def submit(
        self,
        work: Callable[[CancelToken], Result],
        done: Callable[[Result], object],
        label: str = "",
        undone: Callable[[], object] = lambda: None,
    ) -> None:
        """`undone` is called instead of `done` if the job fails or is cancelled."""
        if self._is_shut:  # a timer can still fire after the window has closed
            return
        token = CancelToken()
        self._jobs[token] = label

        def run() -> None:
            try:
                token.check()
                self.post(partial(self._finish, token, partial(done, work(token)), undone))
            except Exception as error:
                self.post(partial(self._finish, token, partial(self._fail, _explanation(error), undone), undone))

        self._thread.submit(run)
        self.busy_changed.emit()

    def post(self, call: Callable[[], object]) -> None:
        """From a job: have `call` run on the GUI thread."""
        self._posted.emit(call)

    def cancel(self) -> None:
        for token in self._jobs:
            token.set()
        self.busy_changed.emit()

    def shut_down(self) -> None:
        self._is_shut = True
        self.cancel()
        self._thread.shutdown()

    def _call(self, call: Callable[[], object]) -> None:
        call()

    def _finish(self, token: CancelToken, outcome: Callable[[], object], undone: Callable[[], object]) -> None:
        del self._jobs[token]
        (undone if token.is_set() else outcome)()
        self.busy_changed.emit()

    def _fail(self, message: str, undone: Callable[[], object]) -> None:
        undone()
        self.failed.emit(message)


def _explanation(error: Exception) -> str:
    if isinstance(error, SketchDeskError | Cancelled):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Your drawing is unchanged."
    logging.getLogger("sketchdesk").error("A job failed", exc_info=error)
    return f"That failed, and your drawing is unchanged. ({type(error).__name__}: {error})"

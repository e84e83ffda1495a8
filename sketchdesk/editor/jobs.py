"""Work off the editor's thread. A job gets frozen values and returns one; only its callbacks touch the session."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from sketchdesk.editor.events import Event
from sketchdesk.errors import Cancelled, CancelToken, SketchDeskError

Callback = Callable[[], object]


class CancelPolicy(Enum):
    """How the artist can stop a queue's jobs."""

    NEVER = auto()
    BUTTON = auto()  # for work that took long to set up, which a stray key must not end
    BUTTON_OR_ESCAPE = auto()


def _one_thread() -> Executor:
    return ThreadPoolExecutor(1, "sketchdesk")


@dataclass(frozen=True)
class Threading:
    """Where jobs run, and how their results come back. Tests give their own, to finish jobs in any order."""

    post: Callable[[Callback], object]  # from any thread: have the editor's thread make this call
    new_executor: Callable[[], Executor] = _one_thread


class JobQueue:
    """Runs jobs one at a time, in order."""

    def __init__(self, threading: Threading, policy: CancelPolicy) -> None:
        self.policy = policy
        self.busy_changed = Event[[]]()
        self.succeeded = Event[[str]]()  # the job's label
        self.failed = Event[[str, str]]()  # the job's label, and the cause
        self._threading, self._executor = threading, threading.new_executor()
        self._is_shut = False
        self._jobs: dict[CancelToken, str] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    @property
    def label(self) -> str:
        """What the user is waiting for, if anything."""
        return next((label for token, label in self._jobs.items() if label and not token.is_set()), "")

    def submit[Result](
        self,
        work: Callable[[CancelToken], Result],
        done: Callable[[Result], object],
        label: str = "",
        on_abort: Callback = lambda: None,
    ) -> None:
        """`on_abort` is called instead of `done` if the job fails or is cancelled."""
        if self._is_shut:  # a timer can still fire after the window has closed
            return
        token = CancelToken()
        self._jobs[token] = label

        def succeed(result: Result) -> None:
            self.succeeded.emit(label)
            done(result)

        def fail(cause: str) -> None:
            self.failed.emit(label, cause)
            on_abort()

        def finish(outcome: Callback) -> None:
            del self._jobs[token]
            (on_abort if token.is_set() else outcome)()
            self.busy_changed.emit()

        def run() -> None:
            try:
                token.check()
                outcome = partial(succeed, work(token))
            except Exception as error:
                outcome = partial(fail, _explanation(error))
            self.post(partial(finish, outcome))

        self._executor.submit(run)
        self.busy_changed.emit()

    def post(self, call: Callback) -> None:
        """From a job: have `call` run on the editor's thread."""
        self._threading.post(lambda: self._is_shut or call())

    def cancel(self) -> None:
        for token in self._jobs:
            token.set()
        self.busy_changed.emit()

    def shut_down(self) -> None:
        """Waits for the running job to stop. No callback is made afterwards."""
        self._is_shut = True
        for token in self._jobs:
            token.set()
        self._executor.shutdown()
        self._jobs.clear()


def _explanation(error: Exception) -> str:
    if isinstance(error, SketchDeskError | Cancelled):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Your drawing is unchanged."
    logging.getLogger("sketchdesk").error("A job failed", exc_info=error)
    return f"That failed, and your drawing is unchanged. ({type(error).__name__}: {error})"

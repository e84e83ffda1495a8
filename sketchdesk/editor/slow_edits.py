"""Edits that take time, and the one rule by which their results reach the document.

A result is applied to the document as it is *now* if the inputs that it was made from still hold. If they do not, the
edit is prepared again. So nothing that the artist does meanwhile is overwritten, and nothing asked for is dropped.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from sketchdesk.drawing.document import Document
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import Callback, JobQueue
from sketchdesk.errors import CancelToken, SketchDeskError

Edit = Callable[[Document], Document]


@dataclass(frozen=True, eq=False, kw_only=True)
class SlowEdit(ABC):
    label: str  # in the Undo menu
    gesture: object = None  # a newer edit of the same gesture, such as a slider's drag, takes this one's place
    activates: str | None = None  # the id of the layer to make active, unless the artist has chosen another meanwhile

    activity: ClassVar[str]  # in the status bar
    moves_page: ClassVar[bool] = False  # if so, edits asked for meanwhile go first, since they name places on the old

    def obstacle(self, document: Document) -> str:
        """Why the edit can no longer be made, if it cannot."""
        return ""

    @abstractmethod
    def inputs(self, document: Document) -> object:
        """All that `prepare` reads of the document. It is compared with `==`, which for layers is identity."""

    @abstractmethod
    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        """Does the slow part, on another thread. What it returns must be quick, and keep all else that has changed."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DocumentEdit(SlowEdit):
    """One that reads the whole document, and so is made again if anything changes meanwhile."""

    change: Edit  # it may raise ValueError, for a result that is over the limits

    activity = "Changing the layers"

    def inputs(self, document: Document) -> object:
        return document

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        try:
            changed = self.change(document)
        except ValueError as error:
            raise SketchDeskError(f"{self.label} was refused: {error}.") from error
        for layer in changed.layers:
            _ = layer.bounds  # measured here, or the editor's thread would have to
        return lambda _: changed


@dataclass(eq=False)
class Pending:
    edit: SlowEdit
    follows: Document  # the state after which it was asked for, so that Undo knows which came last
    active_layer: str | None  # at that time
    then: Callback


@dataclass(eq=False)
class _Attempt:
    pending: Pending
    inputs: object
    result: Edit | None = None


class PendingEdits:
    """Prepares slow edits one at a time, in the order in which they were asked for."""

    def __init__(self, queue: JobQueue, document: Callable[[], Document]) -> None:
        self.queue = queue
        self.ready = Event[[Pending, Edit]]()
        self.dropped = Event[[str]]()  # why, unless the queue has reported it
        self._document = document
        self._waiting: list[Pending] = []  # oldest first
        self._attempt: _Attempt | None = None
        self._is_held = self._is_committing = False

    def __iter__(self) -> Iterator[Pending]:
        return iter(self._waiting)

    def __bool__(self) -> bool:
        """True during a commit too, since that may ask for a further edit."""
        return bool(self._waiting) or self._is_committing

    @property
    def newest(self) -> Pending | None:
        return self._waiting[-1] if self._waiting else None

    def add(self, pending: Pending) -> None:
        gesture = pending.edit.gesture
        if self._waiting and gesture is not None and self._waiting[-1].edit.gesture == gesture:
            self._waiting.pop()
        self._waiting.append(pending)
        self._advance()

    def remove(self, pending: Pending) -> None:
        self._waiting.remove(pending)
        self._advance()

    def clear(self) -> None:
        self._waiting.clear()
        self._advance()

    def hold(self, is_held: bool) -> None:
        """Results wait while they are held, as during a drag, whose marks and places must stay as they are."""
        self._is_held = is_held
        self._advance()

    def _advance(self) -> None:
        first, attempt = min(self._waiting, key=lambda each: each.edit.moves_page, default=None), self._attempt
        if attempt and attempt.pending is not first:
            self._attempt = None
            self.queue.cancel()
            self._advance()
        elif first and not attempt:
            self._start(first)
        elif first and attempt and attempt.result and not self._is_held:
            self._attempt, document = None, self._document()
            if not first.edit.obstacle(document) and first.edit.inputs(document) == attempt.inputs:
                self._waiting.remove(first)
                self._is_committing = True
                try:
                    self.ready.emit(first, attempt.result)
                finally:
                    self._is_committing = False
            self._advance()

    def _start(self, pending: Pending) -> None:
        edit, document = pending.edit, self._document()
        if obstacle := edit.obstacle(document):
            self._drop(pending, obstacle)
            return
        attempt = self._attempt = _Attempt(pending, edit.inputs(document))

        def done(result: Edit) -> None:
            attempt.result = result
            self._advance()

        def aborted() -> None:
            if self._attempt is attempt:
                self._attempt = None
                self._drop(pending, "")

        self.queue.submit(lambda cancel: edit.prepare(document, cancel), done, edit.activity, aborted)

    def _drop(self, pending: Pending, reason: str) -> None:
        self._waiting.remove(pending)
        self.dropped.emit(reason)
        self._advance()

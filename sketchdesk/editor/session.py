"""The state that the canvas and all panels share: the document, its history, the selection, the tool and the jobs."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Layer, box_of_layers
from sketchdesk.drawing.history import History
from sketchdesk.drawing.ink import Box, Ink, bounds_of, box_around
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import Callback, CancelPolicy, JobQueue, Threading
from sketchdesk.editor.notices import Notice, Notices
from sketchdesk.editor.settings import Settings
from sketchdesk.editor.slow_edits import Edit, Pending, PendingEdits, SlowEdit
from sketchdesk.formats.limits import check_document
from sketchdesk.formats.paper import MM_PER_INCH

NO_PAGE = Document((1, 1))


@dataclass(frozen=True, eq=False)
class Selection:
    marks: Ink = ()  # of the chosen layers
    area: Array | None = None  # the edge that was drawn around them
    layers: frozenset[str] = frozenset()  # instead of marks: the ids of layers that are to be moved whole

    @property
    def is_empty(self) -> bool:
        return not self.marks and self.area is None and not self.layers

    @property
    def has_handles(self) -> bool:
        return bool(self.marks or self.layers)

    @cached_property
    def box(self) -> Box:
        return box_around(bounds_of(self.marks).reshape(-1, 2))


class Session:
    def __init__(self, threading: Threading) -> None:
        self.changed = Event[[]]()  # anything here
        self.closing = Event[[]]()  # the document is about to give way to another
        self.opened = Event[[]]()
        self.work_changed = Event[[]]()
        self.status_message = Event[[str]]()  # a passing remark
        self.notices = Notices()
        self.history = History(NO_PAGE)
        self.saved: Document | None = NO_PAGE
        self.name = ""
        self.selection = Selection()
        self.tool = ""
        self.is_dragging = False
        self.queues: list[JobQueue] = []
        self._threading = threading
        self._active: str | None = None
        self._also_chosen: frozenset[str] = frozenset()
        self._waiting: list[tuple[Callable[[], object], Callback]] = []
        self._is_calling = False
        self._undone: list[Pending] = []  # before they were done

        self.pending = PendingEdits(self.job_queue(CancelPolicy.BUTTON_OR_ESCAPE), lambda: self.document)
        self.pending.ready.connect(self._commit)
        self.pending.dropped.connect(self._dropped)
        self.changed.connect(self.notices.prune)
        self.settings, problem = Settings.load()
        if problem:
            self.warn(problem, "settings", lambda: True)

    # The document

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def has_page(self) -> bool:
        return self.document is not NO_PAGE

    @property
    def is_modified(self) -> bool:
        return self.document is not self.saved

    @property
    def layer(self) -> Layer | None:
        return self.document.find(self._active) or next(reversed(self.document.layers), None)

    @property
    def stroke_layer(self) -> Layer | None:
        """The active layer, if its marks can be seen and so edited."""
        return layer if (layer := self.layer) and layer.visible and layer.kind != "picture" else None

    @property
    def layers(self) -> list[Layer]:
        """Those that are chosen in the list, bottom first. The active layer is always one."""
        active = self.layer
        return [layer for layer in self.document.layers if layer is active or layer.id in self._also_chosen]

    @property
    def stroke_layers(self) -> list[Layer]:
        """The chosen layers whose marks can be seen."""
        return [layer for layer in self.layers if layer.visible and layer.kind != "picture"]

    @property
    def selected_box(self) -> Box:
        whole = [layer for layer in self.document.layers if layer.id in self.selection.layers]
        return box_of_layers(whole) if whole else self.selection.box

    @property
    def width_unit(self) -> tuple[str, float]:
        """What widths are shown in, and how many of those a pixel of the page is."""
        if self.settings.width_unit == "mm" and self.document.dpi:
            return "mm", MM_PER_INCH / self.document.dpi[0]
        return "px", 1

    def open(self, document: Document, name: str, saved: bool = True) -> None:
        """Drops the present document. `Saving.when_safe` makes sure first that nothing is lost by it."""
        self.pending.clear()
        self.closing.emit()
        self.history, self.saved, self.name = History(document), document if saved else None, name
        self._active, self.selection, self._undone = None, Selection(), []
        self._also_chosen = frozenset()
        self.opened.emit()
        self.changed.emit()

    def edit(
        self,
        document: Document,
        label: str,
        gesture: object = None,
        activate: str | None = None,
        select: Ink | None = None,
        moves_page: bool = False,
    ) -> bool:
        """Every change comes through here, so that it can be undone, and saved. Returns whether it was made.

        Only an edit that `moves_page` may change a locked layer, which must stay in register with the others.
        """
        if self._refuses(document, label, moves_page):
            self.changed.emit()  # so that whatever showed the edit in advance shows the document again
            return False
        before, active = self.stroke_layers, self.layer.id if self.layer else None
        self.history.record(document, label, gesture)
        self._undone.clear()
        self._active = activate or active
        if self._active != active:
            self._also_chosen = frozenset()
        if select is not None or moves_page:
            self.selection = Selection(select or ())
        self._settle(before)
        return True

    def submit(self, edit: SlowEdit, then: Callback = lambda: None) -> None:
        """`then` is called once the edit has been made, if it is."""
        self._undone.clear()
        self._enqueue(Pending(edit, self.document, self.layer.id if self.layer else None, then))

    def activate(self, layer_id: str, also: Collection[str] = ()) -> None:
        """`also` are the other layers that are chosen with it."""
        before, self._active, self._also_chosen = self.stroke_layers, layer_id, frozenset(also) - {layer_id}
        self._settle(before)

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.changed.emit()

    def use_tool(self, name: str) -> None:
        self.tool = name
        self.changed.emit()

    def set_dragging(self, is_dragging: bool) -> None:
        """While a tool is dragged, no job changes the document under it."""
        self.is_dragging = is_dragging
        self.pending.hold(is_dragging)
        self._call_those_ready()

    # Undo

    @property
    def undo_label(self) -> str | None:
        return pending.edit.label if (pending := self._pending_to_undo) else self.history.undo_label

    @property
    def redo_label(self) -> str | None:
        return pending.edit.label if (pending := self._pending_to_redo) else self.history.redo_label

    def undo(self) -> None:
        """Takes back the last thing that the artist did, even if it is still being worked out."""
        before, pending = self.stroke_layers, self._pending_to_undo
        if not pending or self.history.is_continued_by(pending.edit.gesture):
            self.history.undo()
        else:
            self._undone.append(pending)
        if pending:
            self.pending.remove(pending)
        self._settle(before)

    def redo(self) -> None:
        if self._pending_to_redo:
            self._enqueue(self._undone.pop())
            return
        before = self.stroke_layers
        self.history.redo()
        self._settle(before)

    @property
    def _pending_to_undo(self) -> Pending | None:
        newest = self.pending.newest
        return newest if newest and (newest.follows is self.document or not self.history.undo_label) else None

    @property
    def _pending_to_redo(self) -> Pending | None:
        return self._undone[-1] if self._undone and self._undone[-1].follows is self.document else None

    # Jobs and messages

    def job_queue(self, policy: CancelPolicy = CancelPolicy.NEVER) -> JobQueue:
        """A failure is shown until a job of the same label succeeds, or another document is opened."""
        queue = JobQueue(self._threading, policy)
        queue.failed.connect(lambda label, cause: self.warn(cause, (queue, label), self.while_open()))
        queue.succeeded.connect(lambda label: self.notices.withdraw((queue, label)))
        queue.busy_changed.connect(self.work_changed.emit)
        queue.busy_changed.connect(self._call_those_ready)
        self.queues.append(queue)
        return queue

    @property
    def waited_for(self) -> JobQueue | None:
        """The queue whose work the status bar shows."""
        return next((queue for queue in self.queues if queue.label), None)

    def cancel(self, queue: JobQueue) -> None:
        self.status_message.emit(f"{queue.label} was cancelled.")
        self.pending.clear() if queue is self.pending.queue else queue.cancel()
        self.changed.emit()

    def escape(self) -> None:
        """Does only the first of: deselect, stop work that is quick to start again, dismiss the notice."""
        stoppable = (each for each in self.queues if each.label and each.policy is CancelPolicy.BUTTON_OR_ESCAPE)
        if not self.selection.is_empty:
            self.select(Selection())
        elif queue := next(stoppable, None):
            self.cancel(queue)
        else:
            self.notices.answer()

    def when(self, is_ready: Callable[[], object], then: Callback) -> None:
        """Calls `then` as soon as `is_ready` is true, which is asked again whenever a job or a drag ends."""
        self._waiting.append((is_ready, then))
        self._call_those_ready()

    def warn(self, text: str, topic: Hashable = "refusal", holds: Callable[[], object] | None = None) -> None:
        """Unless `holds` says otherwise, a warning goes when the artist carries on and changes the document."""
        document = self.document
        self.notices.show(topic, Notice(text, holds or (lambda: self.document is document)))

    def while_open(self) -> Callable[[], bool]:
        """A test that is true until another document is opened."""
        history = self.history
        return lambda: self.history is history

    def shut_down(self) -> None:
        self._waiting.clear()
        for queue in self.queues:  # all at once, so that none runs on while another is waited for
            queue.cancel()
        for queue in self.queues:
            queue.shut_down()

    def _refuses(self, document: Document, label: str, moves_page: bool) -> bool:
        for layer in self.document.layers:
            if (
                layer.locked
                and not moves_page
                and not ((new := document.find(layer.id)) and new.contents == layer.contents)
            ):
                self._offer_to_unlock(layer, label)
                return True
        try:
            check_document(document)
        except ValueError as error:
            self.warn(f"{label} was refused, since the drawing could not be opened again: {error}.")
            return True
        return False

    def _offer_to_unlock(self, layer: Layer, label: str) -> None:
        document = self.document
        unlock = partial(self.edit, document.with_layer(replace(layer, locked=False)), "Unlock Layer")
        text = f"{label} was refused, since “{layer.name}” is locked."
        self.notices.show("refusal", Notice(text, lambda: self.document is document, {"Unlock": unlock}))

    def _enqueue(self, pending: Pending) -> None:
        self.pending.add(pending)
        self.changed.emit()

    def _commit(self, pending: Pending, result: Edit) -> None:
        edit, before = pending.edit, self.document
        has_moved_on = self.layer and self.layer.id != pending.active_layer
        activate = None if has_moved_on else edit.activates
        after = result(before)
        if after is not before and not self.edit(after, edit.label, edit.gesture, activate, moves_page=edit.moves_page):
            return
        for other in self.pending:
            if other.follows is before:
                other.follows = self.document
        pending.then()
        self.changed.emit()

    def _dropped(self, reason: str) -> None:
        if reason:
            self.status_message.emit(reason)
        self.changed.emit()

    def _settle(self, before: list[Layer]) -> None:
        """What has left the chosen layers leaves the selection too."""
        layers, selected = self.stroke_layers, self.selection.marks
        if selected and [layer.marks for layer in layers] != [layer.marks for layer in before]:
            present = {mark for layer in layers for mark in layer.marks}
            if not present.issuperset(selected):
                self.selection = replace(self.selection, marks=tuple(mark for mark in selected if mark in present))
        if not self.selection.layers <= {layer.id for layer in self.layers if layer.picture or layer.marks}:
            self.selection = Selection()
        self.changed.emit()

    def _call_those_ready(self) -> None:
        """One at a time: one may be asking the user a question, or be halfway through opening a document."""
        if self._is_calling:
            return
        self._is_calling = True
        try:
            while ready := next((waiting for waiting in self._waiting if waiting[0]()), None):
                self._waiting.remove(ready)
                ready[1]()
        finally:
            self._is_calling = False

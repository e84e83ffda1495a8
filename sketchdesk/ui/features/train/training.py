"""Runs the Train panel's one run in the background, and finds it again after the window was closed or killed."""

import gc
import shutil
import time
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal, SignalInstance

from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.models.shelf import check_new_name, shelf_path
from sketchdesk_training.guided.history import curves_of, share_done, stored_pictures
from sketchdesk_training.guided.plan import Plan, read_plan, stored_plans
from sketchdesk_training.loop.events import Event, Notice, Progress, Validated, Watcher
from sketchdesk_training.loop.job import Job

REPORT_EVERY = 0.25  # seconds


class Training(QObject):
    changed = Signal()  # the plan, or whether it is running
    progressed = Signal(Progress)
    noticed = Signal(str)
    plotted = Signal(object)  # Curves
    previewed = Signal(object)  # pictures, by their captions
    material_changed = Signal()  # a corrected page was added to a model's
    improved = Signal()  # the model on the shelf

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.queue = session.job_queue()
        self.plan: Plan | None = None
        self.is_ending = False  # asked to pause or stop, and not there yet
        self.done = 0.0  # the share of the run that its last checkpoint holds
        self._session, self._comparing = session, session.job_queue()
        self._lock: QLockFile | None = None
        self._reported_at = 0.0

    def find_earlier_run(self) -> None:
        """Takes up a stored run that no other window holds."""
        for path in stored_plans():
            try:
                if self._take(read_plan(path)):
                    self._show_stored()
                    return
            except SketchDeskError as error:
                self._session.warn(str(error))

    def start(self, plan: Plan) -> None:
        check_new_name(plan.name)
        if plan.folder.exists():
            raise SketchDeskError(f"There is a training run called “{plan.name}” already")
        plan.save()
        self._take(plan)
        self.plotted.emit({})
        self.previewed.emit({})
        self.resume()

    def resume(self) -> None:
        plan, device = self.plan, self._session.settings.device
        assert plan

        def work(cancel: CancelToken) -> None:
            from sketchdesk_training.guided.training import carry_out

            import_module("torch._dynamo")  # which the first optimiser would load
            gc.freeze()  # a collection that walked all of it would stall the pen
            replace(plan, is_finished=False).save()
            carry_out(plan, device, Watcher(self._report, cancel), lambda shown: self._post(self.previewed, shown))
            replace(plan, is_finished=True).save()

        self.plan = replace(plan, is_finished=False)
        self.queue.submit(work, lambda _: self._finished(), on_abort=self._ended)
        self.changed.emit()

    def compare_on(self, rough: Path) -> None:
        """Shows the model so far on a page of the artist's choice, with its ink if the run's folders have that."""
        plan = self.plan
        assert plan

        def work(_: CancelToken) -> object:
            from sketchdesk_training.guided.comparison import Comparison, ink_for

            return Comparison.of(rough, ink_for(rough, plan.cleanup_folders[0]))(shelf_path(plan.name))

        self._comparing.submit(work, self.previewed.emit, "Comparing")

    def pause(self) -> None:
        self.is_ending = True
        self.queue.cancel()
        self.changed.emit()

    def close(self) -> None:
        """Stops the run and clears its folder away. Its best model stays on the shelf."""
        plan = self.plan
        assert plan
        self.pause()
        self.queue.submit(lambda _: self._clear(plan.folder), lambda _: self._closed())

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()

    def _take(self, plan: Plan) -> bool:
        lock = QLockFile(str(plan.folder / "lock"))
        lock.setStaleLockTime(0)  # only a dead process's lock is stale, however long a run lasts
        if is_free := lock.tryLock(0):
            self.plan, self._lock, self.done = plan, lock, share_done(Job(plan.folder).checkpoint)
            self.changed.emit()
        return is_free

    def _show_stored(self) -> None:
        assert self.plan
        logs = [Job(self.plan.folder).metrics, *self.plan.folder.glob("*/metrics.jsonl")]
        self.plotted.emit(next(filter(None, map(curves_of, logs)), {}))
        self.previewed.emit(stored_pictures(self.plan.comparison))

    def _post(self, signal: SignalInstance, *values: object) -> None:
        self.queue.post(partial(signal.emit, *values))

    def _report(self, event: Event) -> None:
        """On the queue's thread."""
        if isinstance(event, Notice):
            self._post(self.noticed, event.message)
        elif isinstance(event, Validated):
            self._post(self.plotted, curves_of(Job(event.model.parent).metrics))
            self._post(self.improved)
        elif isinstance(event, Progress) and time.monotonic() - self._reported_at > REPORT_EVERY:
            self._reported_at = time.monotonic()
            self._post(self.progressed, event)

    def _ended(self) -> None:
        self.is_ending = self.queue.is_busy
        self.done = share_done(Job(self.plan.folder).checkpoint) if self.plan else 0
        self.improved.emit()
        self.changed.emit()

    def _finished(self) -> None:
        assert self.plan
        self.plan = replace(self.plan, is_finished=True)
        self._session.status_message.emit(f"The model “{self.plan.name}” is trained.")
        self._ended()

    def _clear(self, folder: Path) -> None:
        self.release()
        shutil.rmtree(folder, ignore_errors=True)

    def _closed(self) -> None:
        self.plan = None
        self._ended()
        self.find_earlier_run()

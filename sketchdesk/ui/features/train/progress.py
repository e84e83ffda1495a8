"""The Train panel during a run."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QProgressBar, QSizePolicy, QVBoxLayout, QWidget

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.description import summary_of
from sketchdesk.models.shelf import is_own, shelf_path
from sketchdesk.ui.features.train.gallery import Gallery
from sketchdesk.ui.features.train.training import Training
from sketchdesk.ui.widgets.controls import Log, button, leave_keys_to_canvas, note, row
from sketchdesk.ui.widgets.dialogs import READABLE, ask
from sketchdesk_training.guided.history import Curves
from sketchdesk_training.loop.events import Progress

if TYPE_CHECKING:
    from sketchdesk.ui.features.train.loss_plot import LossPlot

NOTCHES = 1000
SURE_AFTER = 2  # seconds of a stage, before its time left is guessed


class TrainProgress(QWidget):
    def __init__(self, training: Training, models: QWidget) -> None:
        super().__init__()
        self._training = training
        self._first: tuple[Progress, float] | None = None  # of this stage, and when it came
        self.plot: LossPlot | None = None
        self.stage, self.bar, self.notices = note(), QProgressBar(maximum=NOTCHES), Log()
        self.preview = Gallery(2, "A page that the model does not learn from, and what it makes of it so far")
        self.verdict, self.try_page = note(), button("Try on a Page…", self._try_page)
        self.pause = button("Pause", lambda: training.pause() if training.queue.is_busy else training.resume(), True)
        self.stop = button("Stop", self._stop)
        self.stop.setToolTip("End this run, and keep its best model")
        self._column = QVBoxLayout(self)
        buttons, self._with_model = row(self.pause, self.stop, models), row(self.try_page)
        for widget in (self.stage, self.bar, buttons, self.verdict, self.preview, self._with_model, self.notices):
            self._column.addWidget(widget)
        self._column.addStretch()

        training.changed.connect(self._show_state)
        training.progressed.connect(self._show_progress)
        training.noticed.connect(self.notices.add)
        training.plotted.connect(self._show_curves)
        training.previewed.connect(self.preview.show_pictures)
        training.improved.connect(self._show_verdict)

    def _stop(self) -> None:
        plan = self._training.plan
        assert plan
        kept = "Its best model so far is kept" if is_own(plan.name) else "It has made no model yet"
        question = f"Delete the run of “{plan.name}”? It cannot be resumed afterwards. {kept}."
        if plan.is_finished or (ask(self, question, ("Delete",)) and self._training.plan):
            self._training.close()

    def _try_page(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Try the Model on a Rough", "", READABLE)[0]:
            self._training.compare_on(Path(path))

    def _show_verdict(self) -> None:
        plan, summary = self._training.plan, ""
        if has_cleaner := bool(plan and plan.task == "cleanup" and is_own(plan.name)):
            assert plan
            with suppress(SketchDeskError):  # the model manager says what is wrong with it
                summary = summary_of(read_card(shelf_path(plan.name)))
        self.verdict.setText(summary)
        self.verdict.setVisible(bool(summary))
        self._with_model.setVisible(has_cleaner)

    def _show_state(self) -> None:
        training, self._first = self._training, None
        self._show_verdict()
        if not (plan := training.plan):
            self.bar.reset()
            return
        is_running = training.queue.is_busy
        if is_running and not training.is_ending:
            self.notices.reset_to([])
        state = "is trained, and in the list of models" if plan.is_finished else "is paused"
        state = "is stopping…" if training.is_ending else "is starting…" if is_running else state
        self.stage.setText(f"“{plan.name}” {state}")
        self.pause.setText("Pause" if is_running else "Train Longer" if plan.is_finished else "Resume")
        self.stop.setText("Done" if plan.is_finished else "Stop")
        for control in (self.pause, self.stop):
            control.setEnabled(not training.is_ending)
        if not is_running:
            self.bar.setValue(round(NOTCHES * (1 if plan.is_finished else training.done)))

    def _show_progress(self, progress: Progress) -> None:
        if self._training.is_ending:
            return
        if not self._first or self._first[0].stage != progress.stage:
            self._first = progress, time.monotonic()
        gained, seconds = progress.done - self._first[0].done, time.monotonic() - self._first[1]
        left = (
            f", {_duration(seconds * (1 - progress.done) / gained)} left" if gained > 0 and seconds > SURE_AFTER else ""
        )
        self.stage.setText(progress.stage + left)
        self.bar.setValue(round(NOTCHES * progress.done))

    def _show_curves(self, curves: Curves) -> None:
        if curves and not self.plot:
            from sketchdesk.ui.features.train.loss_plot import LossPlot

            self.plot = LossPlot()
            self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._column.insertWidget(self._column.indexOf(self.notices), self.plot)
            leave_keys_to_canvas(self)
        if self.plot:
            self.plot.show_curves(curves)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"

"""Cleans many pages, while the window stays usable."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QFormLayout, QListWidget, QProgressBar, QWidget

from sketchdesk.cleanup import batch
from sketchdesk.cleanup.presets import saved_presets
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.ui.widgets.controls import Choice, FolderField, button, note, row
from sketchdesk.ui.widgets.dialogs import READABLE
from sketchdesk.ui.widgets.export_fields import ExportFields


class BatchDialog(QDialog):
    def __init__(self, session: Session, cleaning: Cleaning, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Clean Many Pages")
        self.setMinimumWidth(560)
        self._session, self._cleaning, self._queue = session, cleaning, session.job_queue(CancelPolicy.BUTTON)
        self._inputs: list[Path] = []
        self._finished: list[batch.Task] = []
        self.chosen, self.output, self.preset = (
            note("Nothing is chosen yet."),
            FolderField("Where the results go"),
            Choice({}),
        )
        self.straighten, self.overwrite = (
            QCheckBox("Find and straighten the page in photos"),
            QCheckBox("Replace results that exist"),
        )
        self.progress, self.log, self.summary = QProgressBar(), QListWidget(), note()
        self.start = button("Clean", self._start, primary=True)
        self.stop = button("Stop", self._queue.cancel)

        form = QFormLayout(self)
        form.addRow(
            "Pages",
            row(button("Choose Files…", self._choose_files), button("Choose a Folder…", self._choose_folder), None),
        )
        for label, field in (("", self.chosen), ("Results", self.output), ("Options", self.preset)):
            form.addRow(label, field)
        self.fields = ExportFields(form, None)
        form.addRow("", self.straighten)
        form.addRow("", self.overwrite)
        for wide in (self.progress, self.log, row(self.summary, self.stop, self.start)):
            form.addRow(wide)
        self._queue.busy_changed.connect(self._update)
        self.output.changed.connect(self._update)
        self._update()

    def offer(self, inputs: Sequence[Path] = ()) -> None:
        try:
            presets = saved_presets()
        except SketchDeskError as error:
            presets = {}
            self.summary.setText(str(error))
        self._presets = presets
        self.preset.offer({"": "As in the Clean panel"} | {name: name for name in presets})
        self._take(inputs)
        self.show()
        self.raise_()

    def _take(self, inputs: Sequence[Path]) -> None:
        if inputs and not self._queue.is_busy:
            self._inputs = list(inputs)
            self.chosen.setText(str(inputs[0]) if len(inputs) == 1 else f"{len(inputs)} files in {inputs[0].parent}")
            self.output.path = (inputs[0] if inputs[0].is_dir() else inputs[0].parent) / "ink"

    def _choose_files(self) -> None:
        self._take(
            [
                Path(name)
                for name in QFileDialog.getOpenFileNames(self, "Pages", str(self._session.settings.folder), READABLE)[0]
            ]
        )

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Pages", str(self._session.settings.folder)):
            self._take([Path(folder)])

    def _update(self) -> None:
        self.start.setEnabled(bool(self._inputs and self.output.path) and not self._queue.is_busy)
        self.stop.setEnabled(self._queue.is_busy)

    def _start(self) -> None:
        inputs, output, overwrite, straighten = (
            self._inputs,
            self.output.path,
            self.overwrite.isChecked(),
            self.straighten.isChecked(),
        )
        options, device = self._presets.get(self.preset.value, self._cleaning.options), self._session.settings.device
        kind, export_options = self.fields.chosen()
        assert output

        def work(cancel: CancelToken) -> None:
            from sketchdesk.cleanup.result import CleanPipeline

            tasks = batch.plan(inputs, output, kind, overwrite, into_folder=True)
            self._queue.post(partial(self.progress.setRange, 0, len(tasks)))
            for task in batch.run(tasks, CleanPipeline(options, None, straighten, device), export_options, cancel):
                self._queue.post(partial(self._report, task))

        self._finished = []
        self.log.clear()
        self.progress.reset()
        self.summary.clear()
        self._queue.submit(work, lambda _: self._sum_up(""), "Cleaning pages", lambda: self._sum_up("Stopped. "))

    def _report(self, task: batch.Task) -> None:
        self._finished.append(task)
        self.progress.setValue(len(self._finished))
        self.log.addItem(
            f"Failed: {task.error}"
            if task.error
            else task.target.name + "".join(f" ({remark})" for remark in task.remarks)
        )
        self.log.scrollToBottom()

    def _sum_up(self, opening: str) -> None:
        failed = sum(bool(task.error) for task in self._finished)
        ending = f"; {failed} failed." if failed else "."
        self.summary.setText(
            f"{opening}Cleaned {len(self._finished) - failed} of {self.progress.maximum()} pages{ending}"
        )

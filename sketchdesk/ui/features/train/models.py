"""The model manager."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QGridLayout,
    QInputDialog,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from sketchdesk.editor.session import Session
from sketchdesk.errors import SketchDeskError
from sketchdesk.models import shelf
from sketchdesk.models.card import read_card
from sketchdesk.models.description import facts_of
from sketchdesk.models.registry import installed_models
from sketchdesk.ui.features.train.training import Training
from sketchdesk.ui.widgets.controls import button, note, row
from sketchdesk.ui.widgets.dialogs import ask

MODEL_FILES = "SketchDesk models (*.safetensors)"
PURPOSES = {
    "cleanup": "It cleans sketches",
    "sheet": "It tells a sheet from the desk",
    "translate": "It translates strokes",
    "recognise": "It scores translations",
}


class ModelManager(QDialog):
    changed = Signal()

    def __init__(self, session: Session, training: Training, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.resize(720, 420)
        self._session, self._training, self._queue = session, training, session.job_queue()
        self.names, self.card, self.message = QListWidget(), QPlainTextEdit(readOnly=True), note()
        self.names.setMaximumWidth(200)
        self.bring, self.export = button("Import…", self._import), button("Export…", self._export)
        self.rename, self.delete = button("Rename…", self._rename), button("Delete…", self._delete)
        grid = QGridLayout(self)
        grid.addWidget(self.names, 0, 0)
        grid.addWidget(self.card, 0, 1)
        grid.addWidget(self.message, 1, 0, 1, 2)
        buttons = row(self.bring, self.export, self.rename, self.delete, None, button("Close", self.close))
        grid.addWidget(buttons, 2, 0, 1, 2)
        self.names.currentTextChanged.connect(self._show_card)
        training.changed.connect(self._list)

    @property
    def chosen(self) -> str:
        return item.text() if (item := self.names.currentItem()) else ""

    def offer(self) -> None:
        self.message.clear()
        self._list()
        self.show()
        self.raise_()

    def _list(self, choose: str = "") -> None:
        choose, names = choose or self.chosen, list(installed_models())
        self.names.clear()
        self.names.addItems(names)
        self.names.setCurrentRow(names.index(choose) if choose in names else 0)

    def _show_card(self, name: str) -> None:
        if not (path := installed_models().get(name)):
            return
        is_in_training = self._training.plan is not None and self._training.plan.name == name
        for control in (self.rename, self.delete):
            control.setEnabled(shelf.is_own(name) and not is_in_training)
        try:
            card = read_card(path)
        except SketchDeskError as error:
            self.card.setPlainText(str(error))
            return
        owner = "is open in the Train panel" if is_in_training else "is yours" if shelf.is_own(name) else "is shipped"
        opening = f"{PURPOSES.get(card.task, card.task)}, {owner}, and takes {path.stat().st_size / 1e6:.1f} MB."
        self.card.setPlainText("\n\n".join([opening, *(f"{label}: {text}" for label, text in facts_of(card).items())]))

    def _import(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Import a Model", str(self._session.settings.folder), MODEL_FILES)[
            0
        ]:
            self._do(lambda: shelf.import_model(Path(path)), "Imported.")

    def _export(self) -> None:
        name = self.chosen
        suggestion = str(self._session.settings.folder / f"{name}.safetensors")
        if path := QFileDialog.getSaveFileName(self, "Export the Model", suggestion, MODEL_FILES)[0]:
            self._do(lambda: shelf.export_model(name, Path(path)), f"Exported {path}")

    def _rename(self) -> None:
        name = self.chosen
        new_name, accepted = QInputDialog.getText(self, "Rename the Model", "Name:", text=name)
        if accepted:
            self._do(lambda: shelf.rename_model(name, new_name.strip()), "Renamed.")

    def _delete(self) -> None:
        name = self.chosen
        pages = ", with its corrected pages," * shelf.material_of(name).exists()
        if ask(self, f"Delete the model “{name}”{pages} for good?", ("Delete",)):
            self._do(lambda: shelf.delete_model(name), "Deleted.")

    def _do(self, change: Callable[[], str | None], remark: str) -> None:
        """`change` may return the name of the model to show next."""

        def work(_: object) -> tuple[str | None, str]:
            try:
                return change(), remark
            except SketchDeskError as error:
                return None, str(error)

        def done(outcome: tuple[str | None, str]) -> None:
            self._list(outcome[0] or "")
            self.message.setText(outcome[1])
            self.changed.emit()

        self._queue.submit(work, done)

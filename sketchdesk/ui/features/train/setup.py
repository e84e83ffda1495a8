"""The Train panel before a run: what to learn from, and what was found there."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QWidget

from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.models.description import hand_in_words
from sketchdesk.models.registry import models_for
from sketchdesk.models.shelf import free_name, is_own
from sketchdesk.ui.features.train.gallery import Gallery
from sketchdesk.ui.features.train.training import Training
from sketchdesk.ui.widgets.controls import Choice, FolderField, Log, button, note, row
from sketchdesk_training.guided.plan import Plan

if TYPE_CHECKING:
    from sketchdesk_training.guided.survey import Survey

TYPING_PAUSE = 400  # milliseconds
MINUTES = {"2": "2 minutes", "10": "10 minutes", "30": "30 minutes", "120": "2 hours", "480": "8 hours"}
FOLDERS = {
    "cleanup": {"Inks": "Your clean drawings", "Roughs": "Your rough sketches"},
    "translate": {"From": "Drawings of one subject", "To": "Drawings of another"},
}
ADVICE = {
    "cleanup": "Choose either folder or both. Ten images are enough. Names such as 01.jpg and 01_ink.png make a pair.",
    "translate": "Each folder holds ten or more stroke files or line images. Its name becomes the word.",
}
RECIPES = {
    "cleanup": {"quick": "Adapt the shipped model", "full": "Start afresh", "munit": "Afresh, learning textures"},
    "translate": {"compact": "Compact", "paper": "As published (needs a GPU)"},
}


class TrainSetup(QWidget):
    def __init__(self, session: Session, training: Training, models: QWidget) -> None:
        super().__init__()
        self._session, self._training, self._queue = session, training, session.job_queue()
        self.task = Choice({"cleanup": "Clean my sketches", "translate": "Translate between two subjects"})
        self.folders, self._labels = [FolderField(""), FolderField("")], [QLabel(), QLabel()]
        self.recipe, self.minutes, self.name = Choice({}), Choice(MINUTES), QLineEdit()
        self.minutes.value = "10"
        self.summary, self.problems = note(), Log()
        self.thumbnails = Gallery(5, "The first of your drawings")
        self.pairs = Gallery(4, "Practice roughs made from your drawings, each beside the lines to find in it")
        self._caption = note("It will practise on roughs like these:")
        self.train = button("Train", self._start, primary=True)
        self._timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE)

        form = QFormLayout(self)
        form.addRow("Learn to", self.task)
        for label, folder in zip(self._labels, self.folders, strict=True):
            form.addRow(label, folder)
            folder.changed.connect(self._folders_changed)
        form.addRow("Recipe", self.recipe)
        form.addRow("Name", row(self.name, self.minutes))
        for wide in (row(self.train, models), self.summary, self.problems, self.thumbnails, self._caption, self.pairs):
            form.addRow(wide)
        self.task.currentIndexChanged.connect(self._task_chosen)
        self.recipe.currentIndexChanged.connect(self._folders_changed)
        training.material_changed.connect(self._folders_changed)
        self._timer.timeout.connect(self._survey)
        self._task_chosen()

    def _plan(self) -> Plan:
        name = self.name.text().strip() or self.name.placeholderText()
        first, second = (folder.path for folder in self.folders)
        preset, _, parent = self.recipe.value.partition(":")
        parent = parent or ("ink" if preset == "quick" else "")
        return Plan(self.task.value, first, second, name, preset, float(self.minutes.value), parent=parent)

    def list_recipes(self) -> None:
        """A cleaning model of the artist's own can be gone on from."""
        own = filter(is_own, models_for("cleanup")) if self.task.value == "cleanup" else ()
        self.recipe.offer(RECIPES[self.task.value] | {f"quick:{name}": f"Continue “{name}”" for name in own})

    def _task_chosen(self) -> None:
        for label, folder, (title, hint) in zip(
            self._labels, self.folders, FOLDERS[self.task.value].items(), strict=True
        ):
            label.setText(title)
            folder.text.setPlaceholderText(hint)
        self.list_recipes()
        self._folders_changed()

    def _folders_changed(self) -> None:
        self._queue.cancel()
        self._timer.stop()
        plan = self._plan()
        is_enough = any(plan.cleanup_folders) if plan.task == "cleanup" else plan.first and plan.second
        self._show(None, "Looking at your drawings…" if is_enough else ADVICE[self.task.value])
        if is_enough:
            self._timer.start()

    def _survey(self) -> None:
        plan, device = self._plan(), self._session.settings.device

        def look(cancel: CancelToken) -> tuple[Survey | None, str]:
            from sketchdesk.models.device import available_devices, choose_device
            from sketchdesk_training.guided.survey import survey

            try:
                found = survey(plan, cancel)
                where = f"It will train on the {available_devices()[str(choose_device(device))]}."
                return found, f"{found.summary} {where} {hand_in_words(found.hand) if found.hand else ''}".strip()
            except SketchDeskError as error:
                return None, str(error)

        self._queue.submit(look, lambda outcome: self._show(*outcome))

    def _show(self, found: Survey | None, summary: str) -> None:
        self._suggest_name()
        self.summary.setText(summary)
        self.train.setEnabled(found is not None)
        self.thumbnails.show_pictures(found.thumbnails if found else [])
        self.pairs.show_pictures(found.pairs if found else [])
        self._caption.setVisible(bool(self.pairs.images))
        self.problems.reset_to(found.problems if found else [])

    def _suggest_name(self) -> None:
        words = [folder.path.name for folder in self.folders if folder.path]
        self.name.setPlaceholderText(free_name("-".join(words) if self.task.value == "translate" else "", "my style"))

    def _start(self) -> None:
        self._suggest_name()
        try:
            self._training.start(self._plan())
            self.name.clear()
            self._session.notices.withdraw("training")
        except SketchDeskError as error:
            self._session.warn(str(error), "training")

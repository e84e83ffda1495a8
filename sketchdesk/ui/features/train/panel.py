"""The Train panel."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sketchdesk.editor.session import Session
from sketchdesk.ui.features.train.progress import TrainProgress
from sketchdesk.ui.features.train.setup import TrainSetup
from sketchdesk.ui.features.train.training import Training
from sketchdesk.ui.widgets.controls import button


class TrainPanel(QWidget):
    def __init__(self, session: Session, training: Training, models: QAction) -> None:
        super().__init__()
        self._training = training
        self.setup = TrainSetup(session, training, button("Models…", models.trigger))
        self.progress = TrainProgress(training, button("Models…", models.trigger))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.setup)
        layout.addWidget(self.progress)
        training.changed.connect(self._turn_page)
        self._turn_page()

    def _turn_page(self) -> None:
        self.setup.setVisible(self._training.plan is None)
        self.progress.setVisible(self._training.plan is not None)

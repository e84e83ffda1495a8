"""The Train panel."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sketchdesk.ui.desk import Desk
from sketchdesk.ui.panels.train_progress import TrainProgress
from sketchdesk.ui.panels.train_setup import TrainSetup
from sketchdesk.ui.training import Training
from sketchdesk.ui.widgets import button


class TrainPanel(QWidget):
    def __init__(self, desk: Desk, training: Training, models: QAction) -> None:
        super().__init__()
        self._training = training
        self.setup = TrainSetup(desk, training, button("Models…", models.trigger))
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

"""A message above the canvas that waits to be read, without stopping the pen."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from sketchdesk.ui.widgets import button, note


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = note()
        self.buttons: list[QPushButton] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(12, 5, 8, 5)
        self._layout.addWidget(self.label, 1)
        self.hide()

    def tell(self, message: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [
            button(text, partial(self._answer, then)) for text, then in (choices or {"Dismiss": self.hide}).items()
        ]
        for new in self.buttons:
            self._layout.addWidget(new)
        self.label.setText(message)
        self.show()

    def _answer(self, then: Callable[[], object]) -> None:
        self.hide()
        then()

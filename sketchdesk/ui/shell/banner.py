"""Shows the current notice above the canvas, without stopping the pen."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from sketchdesk.editor.notices import Notices
from sketchdesk.ui.widgets.controls import button, leave_keys_to_canvas, note


class Banner(QFrame):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = note()
        self.buttons: list[QPushButton] = []
        self._notices = notices
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(12, 5, 8, 5)
        self._layout.addWidget(self.label, 1)
        notices.changed.connect(self.refresh)

    def refresh(self) -> None:
        notice = self._notices.current
        self.setVisible(notice is not None)
        if not notice:
            return
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        answers = notice.choices or [None]
        self.buttons = [button(text or "Dismiss", partial(self._notices.answer, text)) for text in answers]
        for new in self.buttons:
            self._layout.addWidget(new)
        self.label.setText(notice.text)
        leave_keys_to_canvas(self)

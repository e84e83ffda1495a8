"""Shows the current notice above the canvas, without stopping the pen."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from sketchdesk.editor.session import Session
from sketchdesk.ui.widgets.controls import button, leave_keys_to_canvas, note


class Banner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = note()
        self.buttons: list[QPushButton] = []
        self._notices = session.notices
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(12, 5, 8, 5)
        self._layout.addWidget(self.label, 1)
        # Coming or going moves the canvas, which must not happen under the pen.
        session.notices.changed.connect(lambda: session.when(lambda: not session.is_dragging, self.refresh))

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

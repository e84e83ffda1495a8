"""What the window shows before there is a page."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from sketchdesk.ui.widgets.controls import button, note, row
from sketchdesk_resources import APP_ICON


class Welcome(QWidget):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAutoFillBackground(True)
        badge, title = QLabel(), QLabel("Drop a scan or photo of a sketch here")
        badge.setPixmap(QIcon(str(APP_ICON)).pixmap(96))
        title.setStyleSheet("font-size: 18pt; font-weight: 600")
        self.buttons = {
            name: button(text, actions[name].trigger, primary=name == "open")
            for name, text in (
                ("open", "Open a Scan…"),
                ("open_chapter", "Open a Folder…"),
                ("sample", "Try the Sample"),
                ("blank", "Draw on a Blank Page"),
            )
        }
        for each in self.buttons.values():
            each.setMinimumHeight(34)
        promise = note("It becomes clean, editable line art. Nothing leaves this computer.", wrap=False)
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch(2)
        for widget in (badge, title, promise, row(*self.buttons.values())):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)

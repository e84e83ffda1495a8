"""Pans the view, or with Shift rotates it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor

from sketchdesk.ui.canvas.base_tool import BaseTool
from sketchdesk.ui.canvas.pointer import Touch


class Hand(BaseTool):
    edits = False
    _last = 0j

    def claims(self, touch: Touch) -> bool:
        return touch.pans

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.OpenHandCursor)

    def press(self, touch: Touch) -> None:
        self._last = touch.screen
        self.canvas.setCursor(Qt.CursorShape.ClosedHandCursor)

    def drag(self, touch: Touch) -> None:
        middle = self.canvas.middle
        if not touch.shift:
            self.canvas.set_view(self.canvas.view.panned(touch.screen - self._last))
        elif turn := (touch.screen - middle) * (self._last - middle).conjugate():
            self.canvas.scale_rotate(turn / abs(turn))
        self._last = touch.screen

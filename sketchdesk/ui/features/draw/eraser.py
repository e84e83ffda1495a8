"""Erases part of a stroke, all of it, or as far as the next crossing."""

from PySide6.QtGui import QCursor

from sketchdesk.editor import marks
from sketchdesk.ui.canvas.base_tool import BaseTool, columns
from sketchdesk.ui.canvas.pointer import Touch

CROSSING_REACH = 2  # screen pixels; a wider eraser would take the crossing line too


class Eraser(BaseTool):
    """Its size is on the screen, so zooming in makes it finer."""

    def claims(self, touch: Touch) -> bool:
        return touch.is_eraser and not touch.pans

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(2 * self._radius)

    @property
    def _radius(self) -> float:
        return (
            CROSSING_REACH if self.session.settings.eraser_mode == "crossing" else self.session.settings.eraser_size / 2
        )

    def press(self, touch: Touch) -> None:
        self._gesture, self._last = object(), touch
        if self.layer_to_edit():
            self._erase(touch)

    def drag(self, touch: Touch) -> None:
        if abs(touch.screen - self._last.screen) > self._radius / 2:  # a pen reports far more often than that
            self._erase(touch)

    def lift(self, touch: Touch) -> None:
        if touch.screen != self._last.screen:
            self._erase(touch)

    def _erase(self, touch: Touch) -> None:
        path, self._last = columns([self._last.page, touch.page]), touch
        radius, mode = self._radius / self.canvas.view.zoom, self.session.settings.eraser_mode
        marks.erase(self.session, path, radius, mode, self._gesture)

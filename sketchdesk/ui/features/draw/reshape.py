"""Bends a line by pulling on it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor

from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.reshaping import bent
from sketchdesk.editor import marks
from sketchdesk.ui.canvas.base_tool import BaseTool
from sketchdesk.ui.canvas.frames import with_highlight
from sketchdesk.ui.canvas.pointer import Touch

LEAST_REACH = 70  # screen pixels along the line; a longer pull takes more of the line with it


class Reshape(BaseTool):
    _held: Stroke | None = None

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.PointingHandCursor)

    def press(self, touch: Touch) -> None:
        layer, index = self.layer_to_edit(), self.mark_under(touch)
        mark = layer.marks[index] if layer and index is not None else None
        self._held, self._start = mark if isinstance(mark, Stroke) else None, touch
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        if (held := self._held) and (layer := self.session.layer):
            document, pull = self.session.document, self._pull(touch)
            rest = replace(layer, marks=tuple(mark for mark in layer.marks if mark is not held))
            self.canvas.preview(lambda: with_highlight(document.with_layer(rest).layers, (bent(held, *pull),)))

    def lift(self, touch: Touch) -> None:
        if self._held and touch.screen != self._start.screen:
            marks.change(self.session, {self._held: [bent(self._held, *self._pull(touch))]}, "Reshape")

    def _pull(self, touch: Touch) -> tuple[complex, complex, float]:
        reach = max(LEAST_REACH / self.canvas.view.zoom, 2.5 * abs(touch.page - self._start.page))
        return self._start.page, touch.page, reach

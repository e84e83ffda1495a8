"""Bends a line by pulling on it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor

from sketchdesk.drawing.cutting import replaced
from sketchdesk.drawing.ink import Mark, Stroke
from sketchdesk.drawing.reshaping import bent
from sketchdesk.ui.canvas.frames import with_highlight
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.tools.base import Tool

LEAST_REACH = 70  # screen pixels along the line; a longer pull takes more of the line with it


class Reshape(Tool):
    _held: Stroke | None = None

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.PointingHandCursor)

    def press(self, touch: Touch) -> None:
        layer, index = self.layer_to_edit(), self.mark_under(touch)
        mark = layer.marks[index] if layer and index is not None else None
        self._held, self._start = mark if isinstance(mark, Stroke) else None, touch
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        if (held := self._held) and (layer := self.desk.layer):
            document, pull = self.desk.document, self._pull(touch)
            rest = replace(layer, marks=tuple(mark for mark in layer.marks if mark is not held))
            self.canvas.preview(lambda: with_highlight(document.with_layer(rest).layers, (bent(held, *pull),)))

    def lift(self, touch: Touch) -> None:
        layer = self.desk.layer
        if self._held and layer and self._held in layer.marks and touch.screen != self._start.screen:
            changes: dict[int, list[Mark]] = {layer.marks.index(self._held): [bent(self._held, *self._pull(touch))]}
            self.desk.edit_marks(replaced(layer.marks, changes), "Reshape")

    def _pull(self, touch: Touch) -> tuple[complex, complex, float]:
        reach = max(LEAST_REACH / self.canvas.view.zoom, 2.5 * abs(touch.page - self._start.page))
        return self._start.page, touch.page, reach

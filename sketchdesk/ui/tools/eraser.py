"""Erases part of a stroke, all of it, or as far as the next crossing."""

from PySide6.QtGui import QCursor

from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.ink import Mark
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.tools.base import Tool, columns

MODES = {"part": "Part of a stroke", "whole": "Whole strokes", "crossing": "Up to the next crossing"}
CROSSING_REACH = 2  # screen pixels; a wider eraser would take the crossing line too


class Eraser(Tool):
    """Its size is on the screen, so zooming in makes it finer."""

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(2 * self._radius)

    @property
    def _radius(self) -> float:
        return CROSSING_REACH if self.desk.settings.eraser_mode == "crossing" else self.desk.settings.eraser_size / 2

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
        path, self._last = shapes.path_of(columns([self._last.page, touch.page])), touch
        if not (layer := self.desk.stroke_layer):
            return
        radius, mode = self._radius / self.canvas.view.zoom, self.desk.settings.eraser_mode
        changes: dict[int, list[Mark]] = {}
        for index in shapes.near(layer.marks, path, radius, layer.bounds):
            if mode == "crossing":
                changes[index] = cutting.without_span(layer.marks, index, path, layer.bounds)
            else:
                changes[index] = [] if mode == "whole" else cutting.outside(layer.marks[index], path.buffer(radius))
        if any(parts != [layer.marks[index]] for index, parts in changes.items()):
            self.desk.edit_marks(cutting.replaced(layer.marks, changes), "Erase", self._gesture)

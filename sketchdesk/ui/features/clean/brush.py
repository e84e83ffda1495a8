"""The three correction brushes."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import move
from sketchdesk.ui.canvas.base_tool import BaseTool, columns
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_polygon

BrushKind = Literal["keep", "remove", "connect"]
COLOURS = {"keep": "#6022a34a", "remove": "#60e5484d", "connect": "#603b82f6"}


class Brush(BaseTool):
    def __init__(self, canvas: Canvas, kind: BrushKind, apply: Callable[[Correction], None]) -> None:
        super().__init__(canvas)
        self._kind, self._apply = kind, apply
        self._trail: list[complex] = []

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(self.session.settings.brush_size)

    def press(self, touch: Touch) -> None:
        self._trail = [touch.page]
        self.canvas.update()

    def drag(self, touch: Touch) -> None:
        if abs(touch.page - self._trail[-1]) * self.canvas.view.zoom > 3:
            self._trail.append(touch.page)
            self.canvas.update()

    def lift(self, touch: Touch) -> None:
        points, self._trail = columns([*self._trail, touch.page]), []
        self._apply(Correction(self._kind, points, self.session.settings.brush_size / 2 / self.canvas.view.zoom))

    def abandon(self) -> None:
        self._trail = []

    def paint(self, painter: QPainter) -> None:
        if self._trail:
            colour, size = QColor(COLOURS[self._kind]), self.session.settings.brush_size
            painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(
                qt_polygon(move(columns([self._trail[0] + 1e-3, *self._trail]), self.canvas.view.matrix))
            )

"""The bucket, the lasso fill and the eyedropper."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPolygonF

from sketchdesk.drawing.ink import move
from sketchdesk.editor.colouring import Colouring
from sketchdesk.ui.canvas.base_tool import BaseTool, columns
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

CLICK = 3  # screen pixels; a hand that moves less has not dragged


class _TrailTool(BaseTool):
    def __init__(self, canvas: Canvas, colouring: Colouring) -> None:
        super().__init__(canvas)
        self._colouring = colouring
        self.abandon()

    def abandon(self) -> None:
        self._trail: list[complex] = []

    def _shown_trail(self) -> QPolygonF:
        return qt_polygon(move(columns(self._trail), self.canvas.view.matrix))


class Bucket(_TrailTool):
    edits = False  # so that each area is filled as the drag reaches it

    def press(self, touch: Touch) -> None:
        if touch.shift:
            self._colouring.replace_colour(touch.page)
            return
        self._trail, self._gesture = [touch.page], object()
        self._filled = self._sent = 0  # how many points of the trail have been filled from, and asked for
        self._start = self._colouring.start_at(touch.page)
        self._send()

    def drag(self, touch: Touch) -> None:
        if self._trail and abs(touch.page - self._trail[-1]) * self.canvas.view.zoom > CLICK:
            self._trail.append(touch.page)
            self.canvas.update()
        if len(self._trail) > self._sent and not self._colouring.is_filling:
            self._send()

    def lift(self, touch: Touch) -> None:
        self.drag(touch)
        if len(self._trail) > self._sent:
            self._send()
        self.abandon()

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(ACCENT), 2))
        painter.drawPolyline(self._shown_trail())

    def _send(self) -> None:
        if not self._colouring.is_filling:
            self._filled = self._sent
        self._sent, path = len(self._trail), columns(self._trail[max(self._filled - 1, 0) :])
        self._colouring.fill(path, self._gesture, self._start)


class LassoFill(_TrailTool):
    def press(self, touch: Touch) -> None:
        self._trail = [touch.page]

    def drag(self, touch: Touch) -> None:
        self._trail.append(touch.page)
        self.canvas.update()

    def lift(self, touch: Touch) -> None:
        loop, self._trail = columns([*self._trail, touch.page]), []
        self._colouring.fill_lasso(loop, self.session.settings.lasso_fill, self.canvas.view.zoom)

    def paint(self, painter: QPainter) -> None:
        settings = self.session.settings
        colour = QColor(settings.pen_colour if settings.lasso_fill == "ink" else settings.fill_colour)
        colour.setAlphaF(0.7 if settings.lasso_fill in ("ink", "colour") else 0.3)
        painter.setBrush(colour)
        painter.setPen(QPen(QColor(ACCENT), 1.2, Qt.PenStyle.DashLine))
        painter.drawPolygon(self._shown_trail(), Qt.FillRule.WindingFill)


class Eyedropper(BaseTool):
    edits = False

    def __init__(self, canvas: Canvas, colouring: Colouring, picked: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._colouring, self._picked = colouring, picked

    def claims(self, touch: Touch) -> bool:
        has_alt = bool(touch.modifiers & Qt.KeyboardModifier.AltModifier)
        return has_alt and not touch.pans and isinstance(self.canvas.tool, Bucket | LassoFill)

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(2)

    def press(self, touch: Touch) -> None:
        self._colouring.pick(touch.page)

    def drag(self, touch: Touch) -> None:
        self._colouring.pick(touch.page)

    def lift(self, touch: Touch) -> None:
        self._picked()

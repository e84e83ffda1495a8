"""Before and after: the rough to the left of a divider, and the ink to its right."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing.arrays import Array
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import Frames
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_transform
from sketchdesk.ui.widgets.theme import ACCENT


class Wipe(BaseTool):
    edits = False

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.frames = Frames(canvas.session.job_queue())
        self.is_on = False
        self._share = 0.5
        self.frames.arrived.connect(canvas.update)
        canvas.frame_requested.connect(self._request)
        canvas.overlays.append(self._show)
        canvas.standby.append(self)

    @property
    def _x(self) -> float:
        return self._share * self.canvas.width()

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self.frames.forget()
        self.canvas.render_again()

    def _request(self, matrix: Array, size: tuple[int, int]) -> None:
        if self.is_on:
            layers = self.session.document.layers
            roughs = {layer.cleaning.source for layer in layers if layer.cleaning}
            before = [
                replace(layer, visible=True, opacity=1) if layer.id in roughs else layer
                for layer in layers
                if not layer.cleaning and layer.kind != "colour"
            ]
            self.frames.request(lambda: before, matrix, size)

    def claims(self, touch: Touch) -> bool:
        return self.is_on and not touch.pans and abs(touch.screen.real - self._x) < GRAB

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.SplitHCursor)

    def drag(self, touch: Touch) -> None:
        self._share = min(max(touch.screen.real / self.canvas.width(), 0.01), 0.99)
        self.canvas.update()

    def _show(self, painter: QPainter) -> None:
        if self.is_on:
            painter.setClipRect(QRectF(0, 0, *self.session.document.size))
            painter.resetTransform()
            painter.setClipRect(QRectF(0, 0, self._x, self.canvas.height()), Qt.ClipOperation.IntersectClip)
            painter.setTransform(qt_transform(self.canvas.view.matrix))
            self.canvas.draw_frame(painter, self.frames.frame)
            painter.setClipping(False)
            painter.resetTransform()
            self._draw_divider(painter)

    def _draw_divider(self, painter: QPainter) -> None:
        x, height = self._x, self.canvas.height()
        painter.setPen(QPen(QColor(ACCENT), 2))
        painter.drawLine(QPointF(x, 0), QPointF(x, height))
        painter.setBrush(QColor(ACCENT))
        painter.drawEllipse(QPointF(x, height / 2), GRAB, GRAB)
        for text, left in (("Before", x - 68), ("After", x + 8)):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(label := QRectF(left, 8, 60, 22), 11, 11)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)

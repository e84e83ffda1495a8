"""Draws strokes."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QImage, QPainter, QPen

from sketchdesk.drawing.pen import pen_stroke
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.images import qt_transform
from sketchdesk.ui.tools.base import Tool, qt_point


class Pen(Tool):
    """Each event paints only its own piece of the line, so the delay is the same on a full page as on an empty one."""

    _touches: list[Touch] | None = None
    _wet = QImage()

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(self.desk.pen.size * self.canvas.view.zoom)

    def press(self, touch: Touch) -> None:
        ratio = self.canvas.devicePixelRatioF()
        if self._wet.size() != self.canvas.size() * ratio:
            self._wet = QImage(self.canvas.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._wet.setDevicePixelRatio(ratio)
        self._wet.fill(0)
        self._view, self._touches = self.canvas.view, []
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        assert self._touches is not None
        start, end = (qt_point(self._view.to_screen(each.page)) for each in ((self._touches or [touch])[-1], touch))
        self._touches.append(touch)
        pen = self.desk.pen
        width = float(pen.width(np.array(touch.pressure))) * self._view.zoom
        with QPainter(self._wet) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(pen.colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(end) if start == end else painter.drawLine(start, end)
        margin = width / 2 + 2
        touched = QRectF(start, end).normalized().adjusted(-margin, -margin, margin, margin).toAlignedRect()
        self.canvas.update(touched if self._view is self.canvas.view else self.canvas.rect())

    def lift(self, touch: Touch) -> None:
        assert self._touches is not None
        touches = self._touches if touch.page == self._touches[-1].page else [*self._touches, touch]
        self._touches = None
        began = touches[0].seconds
        samples = np.array(
            [(each.page.real, each.page.imag, each.pressure, *each.tilt, each.seconds - began) for each in touches]
        )
        stroke = pen_stroke(samples, self.desk.pen, self._view.zoom)
        self.desk.add_marks((stroke,), "Draw")
        self.canvas.dry((stroke,))

    def abandon(self) -> None:
        self._touches = None

    def paint(self, painter: QPainter) -> None:
        if self._touches:
            painter.setOpacity(layer.opacity if (layer := self.desk.stroke_layer) else 1)
            if self._view is not self.canvas.view:
                painter.setTransform(
                    qt_transform(self._view.matrix).inverted()[0] * qt_transform(self.canvas.view.matrix)
                )
            painter.drawImage(0, 0, self._wet)

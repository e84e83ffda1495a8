"""Draws strokes."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QImage, QPainter, QPen

from sketchdesk.drawing.pen import pen_stroke
from sketchdesk.editor import marks
from sketchdesk.ui.canvas.base_tool import BaseTool, qt_point
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_transform


class Pen(BaseTool):
    """Each event paints only its own piece of the line, so the delay is the same on a full page as on an empty one."""

    _touches: list[Touch] | None = None
    _unfinished = QImage()

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(self.session.settings.pen.size * self.canvas.view.zoom)

    def press(self, touch: Touch) -> None:
        ratio = self.canvas.devicePixelRatioF()
        if self._unfinished.size() != self.canvas.size() * ratio:
            self._unfinished = QImage(self.canvas.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._unfinished.setDevicePixelRatio(ratio)
        self._unfinished.fill(0)
        self._view, self._touches = self.canvas.view, []
        self._opacity = marks.layer_to_draw_on(self.session).opacity
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        assert self._touches is not None
        start, end = (qt_point(self._view.to_screen(each.page)) for each in ((self._touches or [touch])[-1], touch))
        self._touches.append(touch)
        pen = self.session.settings.pen
        width = float(pen.width(np.array(touch.pressure))) * self._view.zoom
        with QPainter(self._unfinished) as painter:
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
        stroke = pen_stroke(samples, self.session.settings.pen, self._view.zoom)
        marks.draw(self.session, (stroke,))
        self.canvas.show_until_rendered((stroke,))

    def abandon(self) -> None:
        self._touches = None

    def paint(self, painter: QPainter) -> None:
        if self._touches:
            painter.setOpacity(self._opacity)
            if self._view is not self.canvas.view:
                painter.setTransform(
                    qt_transform(self._view.matrix).inverted()[0] * qt_transform(self.canvas.view.matrix)
                )
            painter.drawImage(0, 0, self._unfinished)

"""The page's four corners in a photo, to be dragged before straightening."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from sketchdesk.drawing.arrays import as_complex
from sketchdesk.drawing.ink import move
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.images import qt_polygon
from sketchdesk.ui.theme import ACCENT
from sketchdesk.ui.tools.base import GRAB, Tool, draw_handle


class Corners(Tool):
    points = np.zeros((0, 2))  # none until they have been looked for

    def press(self, touch: Touch) -> None:
        self._held = int(np.argmin(np.abs(as_complex(self.points) - touch.page))) if len(self.points) else None
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        if self._held is not None:
            self.points[self._held] = np.clip([touch.page.real, touch.page.imag], 0, self.desk.document.size)
            self.canvas.update()

    def paint(self, painter: QPainter) -> None:
        if not len(self.points):
            return
        corners = move(self.points, self.canvas.view.matrix)
        outside = QPainterPath()
        outside.addRect(QRectF(self.canvas.rect()))
        outside.addPolygon(qt_polygon(corners))
        painter.fillPath(outside, QColor(0, 0, 0, 110))
        painter.setPen(QPen(QColor(ACCENT), 2))
        painter.drawPolygon(qt_polygon(corners))
        for corner in as_complex(corners).tolist():
            draw_handle(painter, corner, GRAB)

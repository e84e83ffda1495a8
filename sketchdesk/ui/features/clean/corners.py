"""The page's four corners in a photo, to be dragged before straightening."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import move
from sketchdesk.editor.straightening import Straightening
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool, draw_handle
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

BEYOND = 0.3  # of the photo; the frame may have cut a corner off


class Corners(BaseTool):
    def __init__(self, canvas: Canvas, straightening: Straightening, leave: Callable[[], object]) -> None:
        super().__init__(canvas)
        self.points = np.zeros((0, 2))  # none until they have been looked for
        self._straightening, self._leave = straightening, leave

    def find_page(self) -> None:
        self._show(np.zeros((0, 2)))
        self._straightening.find_page(self._show)

    def apply(self) -> None:
        if len(self.points):
            self._straightening.straighten(self.points)
            self._leave()

    def escape(self) -> bool:
        self._leave()
        return True

    def press(self, touch: Touch) -> None:
        self._held = int(np.argmin(np.abs(as_complex(self.points) - touch.page))) if len(self.points) else None
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        if self._held is not None and len(self.points):
            size = np.array(self.session.document.size)
            self.points[self._held] = np.clip([touch.page.real, touch.page.imag], -BEYOND * size, (1 + BEYOND) * size)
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

    def _show(self, corners: Array) -> None:
        self.points = corners
        self.canvas.update()

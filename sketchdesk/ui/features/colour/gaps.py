"""Shows the gaps that colour would leak through, and closes one with a click."""

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing.arrays import as_complex
from sketchdesk.drawing.ink import move
from sketchdesk.editor.colouring import Colouring
from sketchdesk.ui.canvas.base_tool import BaseTool, qt_point
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch

MARKER = "#e5184d"
RING = 9  # screen pixels of radius, so that a gap of one pixel can be seen and hit
MOST_SHOWN = 1500  # at once. More could not be told apart, and would make the view slow to move


class Gaps(BaseTool):
    edits = False

    def __init__(self, canvas: Canvas, colouring: Colouring) -> None:
        super().__init__(canvas)
        self._colouring = colouring
        self._shown = np.zeros((0, 2, 2))  # they stay while the next are found, so that they do not flicker
        colouring.areas_found.connect(canvas.update)

    def forget(self) -> None:
        self._shown = self._shown[:0]

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.PointingHandCursor)

    def press(self, touch: Touch) -> None:
        self._colouring.close_gaps((touch.page, (RING + 3) / self.canvas.view.zoom))

    def paint(self, painter: QPainter) -> None:
        self._shown = areas.gaps if (areas := self._colouring.areas) else self._shown
        ends = as_complex(move(self._shown.reshape(-1, 2), self.canvas.view.matrix)).reshape(-1, 2)
        offsets = ends.mean(1) - self.canvas.middle
        in_view = np.flatnonzero(np.abs(offsets) < abs(self.canvas.middle))
        painter.setPen(QPen(QColor(MARKER), 2))
        for start, end in ends[in_view[np.argsort(np.abs(offsets[in_view]))][:MOST_SHOWN]].tolist():
            painter.drawLine(QLineF(qt_point(start), qt_point(end)))
            painter.drawEllipse(qt_point((start + end) / 2), RING, RING)

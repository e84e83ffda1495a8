"""Replaces the part of a line that is drawn along."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from sketchdesk.drawing.ink import move
from sketchdesk.drawing.pen import pen_stroke
from sketchdesk.editor import repairing
from sketchdesk.ui.canvas.base_tool import BaseTool, columns, qt_point
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.features.draw.pen import samples_of
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

REACH = 14  # screen pixels by which the hand may miss the line
LEAST_SMOOTHING = 0.5  # a repair is drawn slowly, and so with more shake than a free stroke


class Redraw(BaseTool):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._touches: list[Touch] = []

    def press(self, touch: Touch) -> None:
        self._touches = [touch] if self.layer_to_edit() else []

    def drag(self, touch: Touch) -> None:
        if self._touches:
            piece = QRectF(qt_point(self._touches[-1].screen), qt_point(touch.screen)).normalized()
            self._touches.append(touch)
            self.canvas.update(piece.adjusted(-3, -3, 3, 3).toAlignedRect())

    def lift(self, touch: Touch) -> None:
        touches, self._touches = self._touches, []
        if touches:
            pen, zoom = self.session.settings.pen, self.canvas.view.zoom
            steady = replace(pen, size=1, taper=0, nib=0, smoothing=max(pen.smoothing, LEAST_SMOOTHING))
            repairing.redraw(self.session, pen_stroke(samples_of([*touches, touch]), steady, zoom), REACH / zoom)

    def abandon(self) -> None:
        self._touches = []

    def paint(self, painter: QPainter) -> None:
        if self._touches:
            painter.setPen(QPen(QColor(ACCENT), 2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            trail = columns([each.page for each in self._touches])
            painter.drawPolyline(qt_polygon(move(trail, self.canvas.view.matrix)))

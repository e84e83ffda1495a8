"""A frame on the page, to be dragged before cropping."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPainterPath, QPen

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import Box, box_around, corners_of, move
from sketchdesk.editor import page
from sketchdesk.editor.events import Event
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool, columns, draw_handle
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

MARGIN = 0.03  # of the drawing's longer side, that Fit the Drawing leaves around it


class Crop(BaseTool):
    edits = False

    def __init__(self, canvas: Canvas, leave: Callable[[], object]) -> None:
        super().__init__(canvas)
        self.moved = Event[[]]()
        self._leave = leave
        self.box: Box = self._whole

    def start(self) -> None:
        self._show(np.array(self._whole))

    def fit_drawing(self) -> None:
        if box := page.box_of_art(self.session.document):
            margin = MARGIN * max(box[2] - box[0], box[3] - box[1])
            self._show(np.clip(np.add(box, [-margin, -margin, margin, margin]), 0, self.session.document.size * 2))

    def apply(self) -> None:
        if self.box != self._whole:
            page.crop(self.session, self.box)
        self._leave()

    def escape(self) -> bool:
        self._leave()
        return True

    def cursor(self, touch: Touch | None = None) -> QCursor:
        held = self._sides_under(touch) if touch else np.zeros(4, bool)
        return QCursor(Qt.CursorShape.SizeAllCursor if held.any() else Qt.CursorShape.CrossCursor)

    def press(self, touch: Touch) -> None:
        self._start, self._before, self._held = touch, np.array(self.box), self._sides_under(touch)

    def drag(self, touch: Touch) -> None:
        if self._held.any():
            self._show(self._before + self._held * np.tile(columns([touch.page - self._start.page])[0], 2))
        elif abs(touch.screen - self._start.screen) > GRAB:  # a new frame stays on the page
            self._show(columns([self._start.page, touch.page]).clip(0, self.session.document.size))

    def lift(self, touch: Touch) -> None:
        self.drag(touch)

    def abandon(self) -> None:
        self._show(self._before)

    def paint(self, painter: QPainter) -> None:
        corners = move(corners_of(self.box), self.canvas.view.matrix)
        outside = QPainterPath()
        outside.addRect(QRectF(self.canvas.rect()))
        outside.addPolygon(qt_polygon(corners))
        painter.fillPath(outside, QColor(0, 0, 0, 110))
        painter.setPen(QPen(QColor(ACCENT), 1.5))
        painter.drawPolygon(qt_polygon(corners))
        for handle in as_complex(np.vstack([corners, (corners + np.roll(corners, 1, 0)) / 2])).tolist():
            draw_handle(painter, handle)

    @property
    def _whole(self) -> Box:
        return 0, 0, *self.session.document.size

    def _sides_under(self, touch: Touch) -> Array:
        """Left, top, right and bottom. Inside a frame that is not the whole page, all four are held."""
        beyond = (np.tile(columns([touch.page])[0], 2) - self.box) * (-1, -1, 1, 1) * self.canvas.view.zoom
        if (beyond > GRAB).any():
            return np.zeros(4, bool)
        is_near = beyond > -GRAB
        return is_near if is_near.any() else np.full(4, self.box != self._whole)

    def _show(self, corners: Array) -> None:
        left, top, right, bottom = map(round, box_around(corners.reshape(2, 2)))
        self.box = left, top, max(right, left + 1), max(bottom, top + 1)
        self.canvas.update()
        self.moved.emit()

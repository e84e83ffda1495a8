"""Outlines the area under the pointer, so that a leak is seen before it is filled."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen, QTabletEvent

from sketchdesk.editor.colouring import Colouring
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.widgets.images import qt_outline
from sketchdesk.ui.widgets.theme import ACCENT

TINT = 0.35  # the opacity of the bucket's colour on the area


class Hover(QObject):
    def __init__(self, canvas: Canvas, colouring: Colouring) -> None:
        super().__init__(canvas)
        self.outline = QPainterPath()  # on the page
        self._canvas, self._colouring, self._queue = canvas, colouring, canvas.session.job_queue()
        self._place: complex | None = None  # on the screen
        self._shown: object = None
        canvas.overlays.append(self._paint)
        for event in (colouring.areas_found, canvas.session.changed, canvas.view_changed):
            event.connect(self._look)

    def follow(self, is_wanted: bool) -> None:
        self._canvas.installEventFilter(self) if is_wanted else self._canvas.removeEventFilter(self)
        self._place = None
        self._look()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent | QTabletEvent):
            is_over = event.buttons() == Qt.MouseButton.NoButton and event.button() == Qt.MouseButton.NoButton
            self._place = complex(event.position().x(), event.position().y()) if is_over else None
            self._look()
        elif event.type() == QEvent.Type.Leave:
            self._place = None
            self._look()
        return False

    def _look(self) -> None:
        areas = None if self._place is None else self._colouring.areas
        place = self._canvas.view.to_page(self._place or 0)
        wanted = None if areas is None else (areas, areas.fill_at(place))
        if wanted == self._shown:
            return
        self._shown = wanted
        self._queue.cancel()
        self._show(QPainterPath())
        if areas is not None:
            from sketchdesk.drawing.colouring.bucket import shape_on

            path = np.array([[place.real, place.imag]])
            self._queue.submit(lambda _: qt_outline(shape_on(areas, path), 0.5 / areas.scale), self._show)

    def _show(self, outline: QPainterPath) -> None:
        self.outline = outline
        self._canvas.update()

    def _paint(self, painter: QPainter) -> None:
        if not self.outline.isEmpty():
            tint, edge = QColor(self._colouring.colour), QPen(QColor(ACCENT), 1)
            tint.setAlphaF(TINT)
            edge.setCosmetic(True)
            painter.fillPath(self.outline, tint)
            painter.strokePath(self.outline, edge)

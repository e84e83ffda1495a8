"""The class that tools start from, and the parts that several share."""

from functools import lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QPainter, QPen, QPixmap

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.document import Layer
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.theme import ACCENT

GRAB = 8  # screen pixels within which a thing can be picked up


class BaseTool:
    """A `Tool` that does nothing."""

    edits = True

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.session = canvas, canvas.session

    def claims(self, touch: Touch) -> bool:
        return False

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.CrossCursor)

    def press(self, touch: Touch) -> None: ...

    def drag(self, touch: Touch) -> None: ...

    def lift(self, touch: Touch) -> None: ...

    def abandon(self) -> None: ...

    def escape(self) -> bool:
        return False

    def paint(self, painter: QPainter) -> None: ...

    def layer_to_edit(self) -> Layer | None:
        """The active layer if its marks can be edited. If not, the status bar says why."""
        if not self.session.stroke_layer:
            self.session.status_message.emit("Choose a visible layer of strokes. Scans are never altered.")
        return self.session.stroke_layer

    def mark_under(self, touch: Touch) -> int | None:
        layer = self.session.stroke_layer
        place, reach = shapely.Point(touch.page.real, touch.page.imag), GRAB / self.canvas.view.zoom
        return next(iter(shapes.near(layer.marks, place, reach, layer.bounds)), None) if layer else None

    def ring_cursor(self, diameter: float) -> QCursor:
        """`diameter` is in screen pixels."""
        return _ring(min(round(diameter), 120), self.canvas.devicePixelRatioF(), QGuiApplication.platformName())


def columns(points: list[complex]) -> Array:
    return as_columns(np.array(points, complex))


def qt_point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def draw_handle(painter: QPainter, at: complex, radius: float = 4.5) -> None:
    painter.setPen(QPen(QColor(ACCENT), 1.5))
    painter.setBrush(Qt.GlobalColor.white)
    painter.drawEllipse(qt_point(at), radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)


@lru_cache(8)
def _ring(diameter: int, ratio: float, platform: str) -> QCursor:
    """The system draws a cursor, so it keeps up with the hand whatever the window is doing."""
    side = max(diameter, 12) // 2 * 2 + 6
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        for colour, width in (("#c0ffffff", 3), ("#303030", 1)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawEllipse(QPointF(), max(diameter / 2, 1), max(diameter / 2, 1))
            for arm in (1, 1j, -1, -1j) if diameter < 7 else ():
                painter.drawLine(qt_point(5 * arm), qt_point(8 * arm))
    # On X11, Qt passes the hot spot on as the screen's own pixels. Elsewhere it scales it with the picture.
    middle = round(side / 2 * (ratio if platform == "xcb" else 1))
    return QCursor(pixmap, middle, middle)

"""Draws strokes. With Shift they are straight, and one that ends in a pause becomes a line, an arc or an ellipse."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QImage, QPainter, QPen

from sketchdesk.drawing import figures
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.pen import PenStyle, pen_stroke
from sketchdesk.editor import marks
from sketchdesk.ui.canvas.base_tool import BaseTool, qt_point
from sketchdesk.ui.canvas.canvas import Canvas, degrees
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_outline, qt_transform

HOLD = 600  # milliseconds of stillness that snap a stroke. Less would catch a hand that is only slowing down
# In screen pixels.
STILL = 3  # a resting hand drifts this far
RESUMED = 10  # from where it rested, a hand has gone on drawing, and the snap is taken back
SHORTEST_SNAP = 20
MOST_RECALLED = 400  # pen events that are searched for the way that it is going


def samples_of(touches: list[Touch]) -> Array:
    began = touches[0].seconds
    return np.array(
        [(each.page.real, each.page.imag, each.pressure, *each.tilt, each.seconds - began) for each in touches]
    )


def paint_stroke(painter: QPainter, canvas: Canvas, stroke: Stroke) -> None:
    painter.setTransform(qt_transform(canvas.view.matrix))
    painter.fillPath(qt_outline((stroke,), 0.1 / canvas.view.zoom), QColor(stroke.colour))


class Pen(BaseTool):
    """Each event paints only its own piece of the line, so the delay is the same on a full page as on an empty one."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._touches: list[Touch] | None = None
        self._unfinished = QImage()
        self._figure: Array | None = None  # what is drawn in place of the hand's own path
        self._last_end: complex | None = None
        self.hold = QTimer(canvas, singleShot=True, interval=HOLD)
        self.hold.timeout.connect(lambda: self._snap())
        self.session.opened.connect(lambda: setattr(self, "_last_end", None))

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(self.session.settings.pen.size * self.canvas.view.zoom)

    def press(self, touch: Touch) -> None:
        ratio = self.canvas.devicePixelRatioF()
        if self._unfinished.size() != self.canvas.size() * ratio:
            self._unfinished = QImage(self.canvas.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._unfinished.setDevicePixelRatio(ratio)
        self._unfinished.fill(0)
        self._view, self._touches, self._rest = self.canvas.view, [], touch.screen
        self._opacity = marks.layer_to_draw_on(self.session).opacity
        self.drag(touch)

    def drag(self, touch: Touch) -> None:
        assert self._touches is not None
        start, end = (qt_point(self._view.to_screen(each.page)) for each in ((self._touches or [touch])[-1], touch))
        self._touches.append(touch)
        pen = self.session.settings.pen
        width = float(pen.width(np.array(touch.pressure))) * self._view.zoom
        width *= float(pen.nib_weight(np.array(self._heading(pen, width)))) if pen.nib else 1
        with QPainter(self._unfinished) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(pen.colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(end) if start == end else painter.drawLine(start, end)
        margin = width / 2 + 2
        touched = QRectF(start, end).normalized().adjusted(-margin, -margin, margin, margin).toAlignedRect()
        self.canvas.update(touched if self._view is self.canvas.view else self.canvas.rect())
        self._follow(touch)

    def lift(self, touch: Touch) -> None:
        assert self._touches is not None
        touches = self._touches if touch.page == self._touches[-1].page else [*self._touches, touch]
        if self._is_straight:
            start, is_click = touches[0].page, abs(touch.screen - touches[0].screen) < STILL
            self._figure = figures.line(start, touch.page)
            if is_click and self._last_end is not None:
                self._figure = np.linspace(self._last_end, touch.page, 4)
        stroke = self._stroke(touches)
        self.abandon()
        self._last_end = complex(*stroke.controls[-1, :2])
        marks.draw(self.session, (stroke,))
        self.canvas.show_until_rendered((stroke,))

    def abandon(self) -> None:
        self._touches = self._figure = None
        self.hold.stop()

    def _heading(self, pen: PenStyle, width: float) -> complex:
        """The way that the hand has lately gone. Until it has gone anywhere, that of the nib's thinnest line."""
        assert self._touches
        here, far = self._touches[-1].page, max(width, STILL) / self._view.zoom
        moves = (here - each.page for each in self._touches[:-MOST_RECALLED:-1])
        move = next((each for each in moves if abs(each) > far), degrees(-pen.nib_angle))
        return move / abs(move)

    def _follow(self, touch: Touch) -> None:
        """Shift counts as it was at the last move, since it is often let go a moment before the pen."""
        assert self._touches
        shown, self._is_straight = self._figure, touch.shift
        if touch.shift:
            self._figure = figures.line(self._touches[0].page, touch.page)
            self.hold.stop()
        elif abs(touch.screen - self._rest) > (STILL if shown is None else RESUMED):
            self._figure, self._rest = None, touch.screen
            if self.session.settings.pen_snaps:
                self.hold.start()
        if self._figure is not shown:
            self.canvas.update()

    def _snap(self) -> None:
        path = np.array([each.page for each in self._touches or ()])
        if len(path) and np.abs(path - path[0]).max() * self._view.zoom > SHORTEST_SNAP:
            self._figure = figures.meant(path)
            self.canvas.update()

    def _stroke(self, touches: list[Touch]) -> Stroke:
        samples, pen = samples_of(touches), self.session.settings.pen
        if self._figure is None:
            return pen_stroke(samples, pen, self._view.zoom)
        return figures.inked(self._figure, pen, samples)

    def paint(self, painter: QPainter) -> None:
        if self._touches:
            painter.setOpacity(self._opacity)
            if self._figure is not None:
                paint_stroke(painter, self.canvas, self._stroke(self._touches))
                return
            if self._view is not self.canvas.view:
                painter.setTransform(
                    qt_transform(self._view.matrix).inverted()[0] * qt_transform(self.canvas.view.matrix)
                )
            painter.drawImage(0, 0, self._unfinished)

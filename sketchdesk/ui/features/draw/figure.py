"""Draws rectangles, such as panel borders, and ellipses."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QPainter

from sketchdesk.drawing import figures
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Sample, Stroke
from sketchdesk.editor import marks
from sketchdesk.ui.canvas.base_tool import BaseTool
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.features.draw.pen import STILL, paint_stroke, samples_of


class FigureTool(BaseTool):
    """From corner to corner, square with the page, at the pen's full size. Shift makes the sides equal."""

    def __init__(self, canvas: Canvas, figure: Callable[[complex, complex], Array]) -> None:
        super().__init__(canvas)
        self._figure = figure
        self._stroke: Stroke | None = None

    def press(self, touch: Touch) -> None:
        self._start, self._is_square = touch, touch.shift

    def drag(self, touch: Touch) -> None:
        self._is_square = touch.shift
        self._stretch_to(touch)

    def lift(self, touch: Touch) -> None:
        self._stretch_to(touch)
        if stroke := self._stroke:
            marks.draw(self.session, (stroke,))
            self.canvas.show_until_rendered((stroke,))
        self.abandon()

    def abandon(self) -> None:
        self._stroke = None

    def paint(self, painter: QPainter) -> None:
        if self._stroke:
            paint_stroke(painter, self.canvas, self._stroke)

    def _stretch_to(self, touch: Touch) -> None:
        corner, samples = self._start.page, samples_of([self._start, touch])
        samples[:, Sample.PRESSURE] = 1
        diagonal = touch.page - corner
        if self._is_square:
            side = max(abs(diagonal.real), abs(diagonal.imag))
            diagonal = complex(math.copysign(side, diagonal.real), math.copysign(side, diagonal.imag))
        is_click = abs(touch.screen - self._start.screen) < STILL
        figure = self._figure(corner, corner + diagonal)
        pen = replace(self.session.settings.pen, nib=0)  # a border has one width all round
        self._stroke = None if is_click else figures.inked(figure, pen, samples)
        self.canvas.update()

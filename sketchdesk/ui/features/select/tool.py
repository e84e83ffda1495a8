"""Selects with a rectangle or a lasso, and moves, scales and rotates what is selected."""

import cmath
import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import move, scaling, transformed
from sketchdesk.editor import marks
from sketchdesk.editor.session import Selection
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool, columns, draw_handle, qt_point
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import with_highlight
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

LEVER = 26  # screen pixels from the box to the handle that rotates
CLICK = 3  # screen pixels; a shorter drag is a click
SMALLEST_SCALE = 0.02
LARGEST = 4  # pages across, that scaling can make a selection
LEAST_BOX = 3 * GRAB  # screen pixels across, so that a dot's corners can be told apart, and from its middle
SNAP = math.radians(15)


class SelectTool(BaseTool):
    def __init__(self, canvas: Canvas, is_lasso: bool) -> None:
        super().__init__(canvas)
        self._is_lasso = is_lasso
        self.abandon()

    def abandon(self) -> None:
        self._trail: list[complex] = []
        self._held: str | int | None = None  # "move", "rotate", or a corner
        self._matrix = scaling(1, 1)

    def cursor(self, touch: Touch | None = None) -> QCursor:
        shapes_by_handle = {
            None: Qt.CursorShape.CrossCursor,
            "move": Qt.CursorShape.SizeAllCursor,
            "rotate": Qt.CursorShape.PointingHandCursor,
        }
        handle = self._handle_under(touch) if touch else None
        if isinstance(handle, int):
            return QCursor(Qt.CursorShape.SizeBDiagCursor if handle % 2 else Qt.CursorShape.SizeFDiagCursor)
        return QCursor(shapes_by_handle[handle])

    def press(self, touch: Touch) -> None:
        self._start, self._has_moved = touch, False
        self._held, self._selection = self._handle_under(touch), self.session.selection

    def drag(self, touch: Touch) -> None:
        self._has_moved |= abs(touch.screen - self._start.screen) > CLICK
        if self._held is None:
            start, end = self._start.screen, touch.screen
            box = [start, complex(end.real, start.imag), end, complex(start.real, end.imag)]
            self._trail = (
                [*(self._trail or [self._start.page]), touch.page]
                if self._is_lasso
                else [*map(self.canvas.view.to_page, box)]
            )
            self.canvas.update()
        elif self.session.selection is not self._selection:  # a shortcut has taken away what was held
            self._matrix = scaling(1, 1)
            self.canvas.preview(None)
        elif self._has_moved and (layer := self.session.layer):
            self._matrix = matrix = self._change(touch)
            document, selected = self.session.document, self.session.selection.marks
            held = set(selected)
            rest = replace(layer, marks=tuple(mark for mark in layer.marks if mark not in held))
            self.canvas.preview(lambda: with_highlight(document.with_layer(rest).layers, transformed(selected, matrix)))

    def lift(self, touch: Touch) -> None:
        self.drag(touch)
        if not self._has_moved:
            index = self.mark_under(touch)
            self._choose([] if index is None else [index], None, touch)
        elif self._held is None:
            layer, edge = self.session.stroke_layer, columns(self._trail)
            area = shapes.polygon(edge)
            found = shapes.mostly_inside(layer.marks, area, layer.bounds) if layer and not area.is_empty else []
            self._choose(found, None if area.is_empty else edge, touch)
        elif self.session.selection is self._selection:
            label = "Scale" if isinstance(self._held, int) else self._held.capitalize()
            marks.transform(self.session, self._matrix, label)
        self.abandon()

    def paint(self, painter: QPainter) -> None:
        view, selection = self.canvas.view.matrix, self.session.selection
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(ACCENT), 1.2, Qt.PenStyle.DashLine))
        if self._trail:
            painter.drawPolygon(qt_polygon(move(columns(self._trail), view)))
            return
        if selection.area is not None and self._held is None:
            painter.drawPolygon(qt_polygon(move(selection.area, view)))
        if selection.marks:
            corners, knob = self._handles()
            painter.setPen(QPen(QColor(ACCENT), 1))
            painter.drawPolygon(qt_polygon(columns(corners)))
            painter.drawLine(qt_point((corners[0] + corners[1]) / 2), qt_point(knob))
            for handle in (*corners, knob):
                draw_handle(painter, handle)

    def _choose(self, indices: list[int], area: Array | None, touch: Touch) -> None:
        """Shift adds to the selection, or takes one clicked stroke out of it."""
        ink = self.session.layer.marks if self.session.layer else ()
        chosen, before = {ink[index] for index in indices}, set(self.session.selection.marks if touch.shift else ())
        chosen = chosen | before if self._has_moved else chosen ^ before
        self.session.select(Selection(tuple(mark for mark in ink if mark in chosen), None if before else area))

    def _corners(self) -> Array:
        box = np.reshape(self.session.selection.box, (2, 2))
        padding = (LEAST_BOX / self.canvas.view.zoom - (box[1] - box[0])).clip(0) / 2
        (left, top), (right, bottom) = box[0] - padding, box[1] + padding
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    def _handles(self) -> tuple[list[complex], complex]:
        """On the screen: the box's corners, and the knob that rotates it."""
        corners = as_complex(move(move(self._corners(), self._matrix), self.canvas.view.matrix)).tolist()
        upward = corners[0] - corners[3]
        return corners, (corners[0] + corners[1]) / 2 + LEVER * upward / (abs(upward) or 1)

    def _handle_under(self, touch: Touch) -> str | int | None:
        if not self.session.selection.marks:
            return None
        corners, knob = self._handles()
        if abs(touch.screen - knob) < GRAB:
            return "rotate"
        nearest = min(range(4), key=lambda index: abs(touch.screen - corners[index]))
        if abs(touch.screen - corners[nearest]) < GRAB:
            return nearest
        (left, top), _, (right, bottom), _ = self._corners()
        slack = CLICK / self.canvas.view.zoom
        is_inside = (
            left - slack <= touch.page.real <= right + slack and top - slack <= touch.page.imag <= bottom + slack
        )
        return "move" if is_inside and not touch.shift else None

    def _change(self, touch: Touch) -> Array:
        """Shift frees a scale's proportions, and snaps a rotation."""
        corners, start = as_complex(self._corners()), self._start.page
        if self._held == "move":
            return scaling(1, 1, ((touch.page - start).real, (touch.page - start).imag))
        if isinstance(self._held, int):
            # The corner moves as the hand does, wherever on its handle that took hold.
            pivot = complex(corners[self._held - 2])
            before = complex(corners[self._held]) - pivot
            after, reach = before + touch.page - start, LARGEST * max(self.session.document.size)
            sides = np.array([before.real, before.imag])
            factors = np.array([after.real, after.imag]) / sides if touch.shift else np.full(2, (after / before).real)
            # A line's width grows with the other side too, so the longer side limits both.
            linear = np.diag(
                np.copysign(np.abs(factors).clip(SMALLEST_SCALE, max(reach / np.abs(sides).max(), 1)), factors)
            )
        else:
            pivot = complex(corners.mean())
            angle = cmath.phase((touch.page - pivot) * (start - pivot).conjugate())
            turn = cmath.rect(1, round(angle / SNAP) * SNAP if touch.shift else angle)
            linear = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
        fixed = np.array([pivot.real, pivot.imag])
        return np.column_stack([linear, fixed - linear @ fixed])

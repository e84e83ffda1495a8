"""Selects with a rectangle or a lasso, and moves, scales and rotates what is selected."""

import cmath
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import move, scaling, transformed
from sketchdesk.ui.canvas.frames import with_highlight
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.desk import Selection
from sketchdesk.ui.images import qt_polygon
from sketchdesk.ui.theme import ACCENT
from sketchdesk.ui.tools.base import GRAB, Tool, columns, draw_handle, qt_point

if TYPE_CHECKING:
    from sketchdesk.ui.canvas.canvas import Canvas

LEVER = 26  # screen pixels from the box to the handle that rotates
CLICK = 3  # screen pixels; a shorter drag is a click
SMALLEST_SCALE = 0.02
SNAP = math.radians(15)


class Select(Tool):
    def __init__(self, canvas: "Canvas", is_lasso: bool) -> None:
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
        self._held = self._handle_under(touch)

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
        elif self._has_moved and (layer := self.desk.layer):
            self._matrix = matrix = self._change(touch)
            document, selected = self.desk.document, self.desk.selection.marks
            rest = replace(layer, marks=self.desk.with_selection_as([None] * len(selected)))
            self.canvas.preview(lambda: with_highlight(document.with_layer(rest).layers, transformed(selected, matrix)))

    def lift(self, touch: Touch) -> None:
        self.drag(touch)
        if not self._has_moved:
            index = self.mark_under(touch)
            self._choose([] if index is None else [index], None, touch)
        elif self._held is None:
            layer, edge = self.desk.stroke_layer, columns(self._trail)
            area = shapes.polygon(edge)
            found = shapes.mostly_inside(layer.marks, area, layer.bounds) if layer and not area.is_empty else []
            self._choose(found, None if area.is_empty else edge, touch)
        elif self.desk.selection.marks:
            moved = transformed(self.desk.selection.marks, self._matrix)
            label = "Scale" if isinstance(self._held, int) else self._held.capitalize()
            self.desk.edit_marks(self.desk.with_selection_as(moved), label, select=moved)
        self.abandon()

    def paint(self, painter: QPainter) -> None:
        view, selection = self.canvas.view.matrix, self.desk.selection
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
        marks = self.desk.layer.marks if self.desk.layer else ()
        chosen, before = {marks[index] for index in indices}, set(self.desk.selection.marks if touch.shift else ())
        chosen = chosen | before if self._has_moved else chosen ^ before
        self.desk.select(Selection(tuple(mark for mark in marks if mark in chosen), None if before else area))

    def _corners(self) -> Array:
        left, top, right, bottom = self.desk.selection.box
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    def _handles(self) -> tuple[list[complex], complex]:
        """On the screen: the box's corners, and the knob that rotates it."""
        corners = as_complex(move(move(self._corners(), self._matrix), self.canvas.view.matrix)).tolist()
        upward = corners[0] - corners[3]
        return corners, (corners[0] + corners[1]) / 2 + LEVER * upward / (abs(upward) or 1)

    def _handle_under(self, touch: Touch) -> str | int | None:
        if not self.desk.selection.marks:
            return None
        corners, knob = self._handles()
        if abs(touch.screen - knob) < GRAB:
            return "rotate"
        if (
            corner := next((index for index, at in enumerate(corners) if abs(touch.screen - at) < GRAB), None)
        ) is not None:
            return corner
        left, top, right, bottom = self.desk.selection.box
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
        pivot = complex(corners[self._held - 2] if isinstance(self._held, int) else corners.mean())
        before, after = start - pivot, touch.page - pivot
        if self._held == "rotate":
            angle = cmath.phase(after * before.conjugate())
            turn = cmath.rect(1, round(angle / SNAP) * SNAP if touch.shift else angle)
            linear = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
        else:
            free = after.real / (before.real or 1), after.imag / (before.imag or 1)
            factors = free if touch.shift else [(after / (before or 1)).real] * 2
            linear = np.diag([math.copysign(max(abs(factor), SMALLEST_SCALE), factor) for factor in factors])
        fixed = np.array([pivot.real, pivot.imag])
        return np.column_stack([linear, fixed - linear @ fixed])

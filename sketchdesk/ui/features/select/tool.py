"""Selects with a rectangle or a lasso, and moves, scales and rotates what is selected."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.colouring.picking import mark_at
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Ink, Mark, move, overlapping, scaling, transformed
from sketchdesk.editor import marks
from sketchdesk.editor.session import Selection
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool, columns, draw_handle, qt_point
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import with_highlight
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.features.select.layer_preview import LayerPreview
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import ACCENT

LEVER = 26  # screen pixels from the box to the handle that rotates
CLICK = 3  # screen pixels; a shorter drag is a click
SMALLEST_SCALE = 0.02
LARGEST = 4  # pages across, that scaling can make a selection
LEAST_BOX = 3 * GRAB  # screen pixels across, so that a dot's corners can be told apart, and from its middle
SNAP = math.radians(15)


def _without(layers: Sequence[Layer], ink: Ink) -> list[Layer]:
    held = set(ink)
    return [
        layer
        if held.isdisjoint(layer.marks)
        else replace(layer, marks=tuple(mark for mark in layer.marks if mark not in held))
        for layer in layers
    ]


class SelectTool(BaseTool):
    def __init__(self, canvas: Canvas, is_lasso: bool) -> None:
        super().__init__(canvas)
        self._is_lasso, self._layers = is_lasso, LayerPreview(canvas)
        self.abandon()

    def abandon(self) -> None:
        self._trail: list[complex] = []
        self._held: str | int | None = None  # "move", "rotate", or a corner
        self._matrix = scaling(1, 1)
        self._layers.stop()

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
        had_moved = self._has_moved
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
            self._layers.stop()
            self.canvas.preview(None)
        elif self._has_moved and self._selection.layers:
            self._matrix = self._change(touch)
            self.canvas.update() if had_moved else self._layers.start(self._selection.layers)
        elif self._has_moved:
            self._matrix = matrix = self._change(touch)
            layers, selected = self.session.document.layers, self._selection.marks
            self.canvas.preview(lambda: with_highlight(_without(layers, selected), transformed(selected, matrix)))

    def lift(self, touch: Touch) -> None:
        self.drag(touch)
        session = self.session
        if not self._has_moved:
            self._click(touch)
        elif self._held is None:
            area = shapes.polygon(edge := columns(self._trail))
            self._choose(marks.inside(session, area), None if area.is_empty else edge, touch)
        elif session.selection is self._selection:
            label = "Scale" if isinstance(self._held, int) else self._held.capitalize()
            marks.transform(session, self._matrix, label)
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
        self._layers.paint(painter, self._matrix)
        if selection.has_handles:
            corners, knob = self._handles()
            painter.setPen(QPen(QColor(ACCENT), 1))
            painter.drawPolygon(qt_polygon(columns(corners)))
            painter.drawLine(qt_point((corners[0] + corners[1]) / 2), qt_point(knob))
            for handle in (*corners, knob):
                draw_handle(painter, handle)

    def _click(self, touch: Touch) -> None:
        """On a mark, or on a picture, which is selected whole."""
        layers, reach = self.session.layers[::-1], GRAB / self.canvas.view.zoom
        found = [mark for layer in layers if layer.visible and (mark := mark_at(layer, touch.page, reach))]
        boxes = np.array([layer.picture.box for layer in layers if layer.picture and layer.visible]).reshape(-1, 4)
        if not found and overlapping(boxes, (touch.page.real, touch.page.imag) * 2) and self.session.selection.is_empty:
            marks.select_layers(self.session)
        else:
            self._choose(found[:1], None, touch)

    def _choose(self, found: list[Mark], area: Array | None, touch: Touch) -> None:
        """Shift adds to the selection, or takes one clicked stroke out of it."""
        before = set(self.session.selection.marks if touch.shift else ())
        chosen = before.union(found) if self._has_moved else before.symmetric_difference(found)
        ink = tuple(mark for layer in self.session.stroke_layers for mark in layer.marks if mark in chosen)
        self.session.select(Selection(ink, None if before else area))

    def _corners(self) -> Array:
        box = np.reshape(self.session.selected_box, (2, 2))
        padding = (LEAST_BOX / self.canvas.view.zoom - (box[1] - box[0])).clip(0) / 2
        (left, top), (right, bottom) = box[0] - padding, box[1] + padding
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])

    def _handles(self) -> tuple[list[complex], complex]:
        """On the screen: the box's corners, and the knob that rotates it."""
        corners = as_complex(move(move(self._corners(), self._matrix), self.canvas.view.matrix)).tolist()
        upward = corners[0] - corners[3]
        middle, lever = (corners[0] + corners[1]) / 2, LEVER * upward / (abs(upward) or 1)
        is_in_view = self.canvas.rect().contains(qt_point(middle + lever).toPoint())
        return corners, middle + lever if is_in_view else middle - lever  # a whole page leaves no room above it

    def _handle_under(self, touch: Touch) -> str | int | None:
        if not self.session.selection.has_handles:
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
            linear: Array = np.diag(
                np.copysign(np.abs(factors).clip(SMALLEST_SCALE, max(reach / np.abs(sides).max(), 1)), factors)
            )
        else:
            pivot = complex(corners.mean())
            angle = cmath.phase((touch.page - pivot) * (start - pivot).conjugate())
            turn = cmath.rect(1, round(angle / SNAP) * SNAP if touch.shift else angle)
            linear = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
        fixed = np.array([pivot.real, pivot.imag])
        return np.column_stack([linear, fixed - linear @ fixed])

"""Shows a line's control points, to be moved, added and removed."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPainterPath, QPen

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import Mark, Stroke, move
from sketchdesk.drawing.repair import control_points
from sketchdesk.drawing.repair.joints import Move, followers, slid
from sketchdesk.editor import repairing
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool, draw_handle, qt_point
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import with_swaps
from sketchdesk.ui.canvas.pointer import Touch
from sketchdesk.ui.widgets.theme import ACCENT


class Points(BaseTool):
    """Handles are shown only around the knot that was last taken, since a traced line has many."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._versions: list[Stroke] = []  # of the line that was chosen, so that it stays chosen through Undo
        self._knot: int | None = None
        self._held: tuple[Stroke, Stroke, int] | None = None  # the layer's line, the same with any new knot, a point
        self._dragged: Stroke | None = None
        self.session.opened.connect(self._versions.clear)

    @property
    def line(self) -> Stroke | None:
        layer, versions = self.session.stroke_layer, set(self._versions)
        found = versions.intersection(layer.marks) if layer and versions else set()
        return next(iter(found), None)

    def cursor(self, touch: Touch | None = None) -> QCursor:
        is_on_point = touch and (line := self.line) and self._point_under(line, touch) is not None
        return QCursor(Qt.CursorShape.SizeAllCursor if is_on_point else Qt.CursorShape.ArrowCursor)

    def press(self, touch: Touch) -> None:
        layer, line, self._start = self.layer_to_edit(), self.line, touch
        if line and (index := self._point_under(line, touch)) is not None:
            self._remove(line, index) if touch.control and index % 3 == 0 else self._take(line, line, index)
        else:
            under = self.mark_under(touch)
            mark = layer.marks[under] if layer and under is not None else None
            if line and mark is line:
                self._take(line, *control_points.with_knot(line, touch.page))
            else:
                self._versions[:], self._knot = [mark] if isinstance(mark, Stroke) else [], None
        self.canvas.update()

    def drag(self, touch: Touch) -> None:
        if self._held and self._held[0] is not self.line:  # a shortcut has changed it
            self.abandon()
            self.canvas.preview(None)
        if self._held and (layer := self.session.stroke_layer):
            document, keep_joined = self.session.document, self.session.settings.keeps_joints
            self._dragged, moved = self._moved(touch)
            swap: dict[Mark, Mark] = {moved.mark: self._dragged}
            self.canvas.preview(lambda: with_swaps(document, layer, swap | followers(layer, [moved] * keep_joined)))

    def lift(self, touch: Touch) -> None:
        if self._held and self._held[0] is self.line:
            if self._held[0] is not self._held[1]:
                self._commit(*self._moved(touch), "Add Point")
            elif touch.screen != self._start.screen:
                self._commit(*self._moved(touch), "Move Point")
        self.abandon()

    def abandon(self) -> None:
        self._held = self._dragged = None

    def escape(self) -> bool:
        was_shown = self.line is not None
        self._versions.clear()
        self.canvas.update()
        return was_shown

    def paint(self, painter: QPainter) -> None:
        if not (line := self._dragged or self.line):
            return
        places = self._on_screen(line).tolist()
        path = QPainterPath(qt_point(places[0]))
        for index in range(1, len(places), 3):
            path.cubicTo(*map(qt_point, places[index : index + 3]))
        painter.strokePath(path, QPen(QColor(ACCENT), 1.5))
        for index in self._handles(line):
            painter.setPen(QPen(QColor(ACCENT), 1))
            painter.drawLine(qt_point(places[index]), qt_point(places[3 * round(index / 3)]))
            draw_handle(painter, places[index], 3)
        for place in places[::3]:
            draw_handle(painter, place, 4)

    def _on_screen(self, line: Stroke) -> Array:
        return as_complex(move(line.controls, self.canvas.view.matrix))

    def _handles(self, line: Stroke) -> list[int]:
        near = () if self._knot is None else (self._knot + step for step in (-2, -1, 1, 2))
        return [index for index in near if 0 < index < len(line.controls)]

    def _point_under(self, line: Stroke, touch: Touch) -> int | None:
        shown = [*range(0, len(line.controls), 3), *self._handles(line)]
        gaps = np.abs(self._on_screen(line)[shown] - touch.screen)
        return shown[np.argmin(gaps)] if gaps.min() < GRAB else None

    def _take(self, line: Stroke, shown: Stroke, index: int) -> None:
        self._held, self._dragged, self._knot = (line, shown, index), shown, 3 * round(index / 3)

    def _moved(self, touch: Touch) -> tuple[Stroke, Move]:
        """The point goes as far as the hand has, wherever on it that took hold."""
        layer = self.session.stroke_layer
        assert self._held and layer
        line, shown, index = self._held
        to = complex(*shown.controls[index, :2]) + touch.page - self._start.page
        if self.session.settings.keeps_joints and index in (0, len(shown.controls) - 1):
            to = slid(layer, line, -1 if index else 0, to)
        new, moved = control_points.with_point_moved(shown, index, to, breaks=touch.shift)
        return new, Move(line, moved.before, moved.after)

    def _remove(self, line: Stroke, index: int) -> None:
        if fewer := control_points.without_knot(line, index):
            self._knot = None
            self._commit(*fewer, "Remove Point")
        else:
            self.session.status_message.emit("This line has no point to spare. The eraser takes all of it.")

    def _commit(self, new: Stroke, moved: Move, label: str) -> None:
        swap: dict[Mark, Mark] = {moved.mark: new}
        if self.session.settings.keeps_joints and (layer := self.session.stroke_layer):
            swap |= followers(layer, [moved])
        self._versions.append(new)
        repairing.swap(self.session, swap, label)

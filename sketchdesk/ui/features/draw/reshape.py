"""Bends a line by pulling on it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor

from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark, Stroke
from sketchdesk.drawing.repair.joints import host_of
from sketchdesk.editor import repairing
from sketchdesk.ui.canvas.base_tool import GRAB, BaseTool
from sketchdesk.ui.canvas.frames import with_swaps
from sketchdesk.ui.canvas.pointer import Touch

LEAST_REACH = 70  # screen pixels along the line; a longer pull takes more of the line with it


class Reshape(BaseTool):
    _held: tuple[Layer, Mark] | None = None

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return QCursor(Qt.CursorShape.PointingHandCursor)

    def press(self, touch: Touch) -> None:
        layer, index, self._start = self.layer_to_edit(), self.mark_under(touch), touch
        self._held = (layer, self._through(layer, layer.marks[index])) if layer and index is not None else None

    def drag(self, touch: Touch) -> None:
        if self._held and self._held[0] is not self.session.stroke_layer:  # a shortcut has changed it
            self._held = None
            self.canvas.preview(None)
        if self._held:
            document, layer, pull = self.session.document, self._held[0], self._pull(touch)
            self.canvas.preview(lambda: with_swaps(document, layer, pull()))

    def lift(self, touch: Touch) -> None:
        if self._held and self._held[0] is self.session.stroke_layer and touch.screen != self._start.screen:
            repairing.swap(self.session, self._pull(touch)(), "Reshape")
        self.abandon()

    def abandon(self) -> None:
        self._held = None

    def _through(self, layer: Layer, mark: Mark) -> Mark:
        """A pull on a joint takes the line that runs through it, which brings the other along."""
        if isinstance(mark, Stroke) and self.session.settings.keeps_joints:
            for end in (0, -1):
                if abs(complex(*mark.controls[end, :2]) - self._start.page) * self.canvas.view.zoom < GRAB:
                    return host if isinstance(host := host_of(layer, mark, end), Stroke) else mark
        return mark

    def _pull(self, touch: Touch) -> Callable[[], dict[Mark, Mark]]:
        assert self._held
        reach = max(LEAST_REACH / self.canvas.view.zoom, 2.5 * abs(touch.page - self._start.page))
        keep_joined = self.session.settings.keeps_joints
        return partial(repairing.bending, *self._held, self._start.page, touch.page, reach, keep_joined)

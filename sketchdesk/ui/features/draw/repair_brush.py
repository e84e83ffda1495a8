"""The brushes that smooth, thicken and thin."""

from dataclasses import replace

from PySide6.QtGui import QCursor

from sketchdesk.drawing.repair.brushes import Brushing, Effect
from sketchdesk.editor import repairing
from sketchdesk.ui.canvas.base_tool import BaseTool
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.pointer import Touch

LIGHTEST = 0.3  # of its strength, that a brush has at no pressure


class RepairBrush(BaseTool):
    """Its size is on the screen, so zooming in makes it finer. The drawing changes when it is lifted."""

    def __init__(self, canvas: Canvas, effect: tuple[str, Effect], with_shift: tuple[str, Effect]) -> None:
        """Each effect has its label for the Undo menu."""
        super().__init__(canvas)
        self._effects = effect, with_shift
        self._brushing: Brushing | None = None

    def cursor(self, touch: Touch | None = None) -> QCursor:
        return self.ring_cursor(self.session.settings.repair_size)

    def press(self, touch: Touch) -> None:
        if layer := self.layer_to_edit():
            self._label, effect = self._effects[touch.shift]
            self._brushing = Brushing(
                layer, max(self.session.settings.repair_size, 1) / 2 / self.canvas.view.zoom, effect
            )
            self.drag(touch)

    def drag(self, touch: Touch) -> None:
        if self._brushing and self._brushing.layer is not self.session.stroke_layer:  # a shortcut has changed it
            self.abandon()
            self.canvas.preview(None)
        strength = self.session.settings.repair_strength * (LIGHTEST + (1 - LIGHTEST) * touch.pressure)
        if self._brushing and (changed := self._brushing.move_to(touch.page, strength)):
            document, layer, marks_in = self.session.document, self._brushing.layer, self._brushing.sketch()
            zoom = self.canvas.view.zoom * self.canvas.devicePixelRatioF()
            self.canvas.sketch(
                lambda box: document.with_layer(replace(layer, marks=marks_in(box, zoom))).layers, changed
            )

    def lift(self, touch: Touch) -> None:
        self.drag(touch)
        brushing, self._brushing = self._brushing, None
        if brushing:
            repairing.swap(self.session, brushing.finished(self.session.settings.keeps_joints), self._label)

    def abandon(self) -> None:
        self._brushing = None

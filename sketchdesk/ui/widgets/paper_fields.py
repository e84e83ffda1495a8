"""The fields that choose a size of paper and a resolution."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLabel, QSpinBox

from sketchdesk.formats.paper import PAPERS, PRINT_DPI, Millimetres
from sketchdesk.ui.widgets.controls import Choice, button, row

CUSTOM = "custom"
WIDE = 1.1  # of its height. A squarer page gains little from paper that lies flat, and books stand upright


class PaperFields(QObject):
    """The list offers `others`, for which there is no paper, and then the papers. They are turned to suit `page`."""

    changed = Signal()

    def __init__(
        self, form: QFormLayout, label: str, others: Mapping[str, str], page: tuple[int, int] = (1, 1)
    ) -> None:
        super().__init__(form)
        self._form, self._others, self._is_wide = form, others, page[0] > WIDE * page[1]
        names = {name: f"{name}  ({width:.0f} by {height:.0f} mm)" for name, (width, height) in PAPERS.items()}
        self.name = Choice({**others, **names, CUSTOM: "Custom"})
        self.name.setMaxVisibleItems(self.name.count())
        self.sides = [QDoubleSpinBox(minimum=1, maximum=9999, decimals=2, suffix=" mm") for _ in "xy"]
        self.turn = button("Turn", lambda: self.show_size(self._size[::-1]))
        self.turn.setToolTip("Swap the width and the height")
        self.dpi = QSpinBox(minimum=10, maximum=4800, value=PRINT_DPI, singleStep=50, suffix=" dpi")
        self._sides = row(self.sides[0], QLabel("by"), self.sides[1], self.turn, None)
        for text, field in ((label, self.name), ("", self._sides), ("Resolution", self.dpi)):
            form.addRow(text, field)
        self.show_size(PAPERS["A4"])
        self.name.currentIndexChanged.connect(lambda: self._follow_name())
        self.dpi.valueChanged.connect(self.changed)
        for side in self.sides:
            side.valueChanged.connect(lambda: self._follow_sides())

    @property
    def paper(self) -> Millimetres | None:
        return None if self.name.value in self._others else self._size

    @property
    def _size(self) -> Millimetres:
        return self.sides[0].value(), self.sides[1].value()

    def choose(self, size: Millimetres) -> None:
        """By its name, if it has one."""
        self.show_size(size)
        self._follow_sides()

    def show_size(self, size: Millimetres) -> None:
        for box, side in zip(self.sides, size, strict=True):
            with QSignalBlocker(box):
                box.setValue(side)
        self._announce()

    def _follow_name(self) -> None:
        upright = PAPERS.get(self.name.value)
        self.show_size(self._size if not upright else upright[::-1] if self._is_wide else upright)

    def _follow_sides(self) -> None:
        short, long = sorted(self._size)
        named = (name for name, (width, height) in PAPERS.items() if max(abs(width - short), abs(height - long)) < 0.1)
        self.name.value = next(named, CUSTOM)
        self._announce()

    def _announce(self) -> None:
        for field in (self._sides, self.dpi):
            self._form.setRowVisible(field, self.paper is not None)
        self.changed.emit()
        if (dialog := self._form.parentWidget()) and dialog.isVisible():  # a dialog with a least width does not widen
            dialog.resize(max(dialog.width(), self._form.sizeHint().width()), dialog.height())

"""Rows of colours to choose from."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

COLUMNS, ROW = 12, 23  # swatches across, and pixels down for each


class Swatches(QWidget):
    chosen = Signal(str)
    menu_asked = Signal(str, QPoint)  # the colour, and the place on the screen

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.colours: Sequence[str] = ()
        self._current = ""

    def show_colours(self, colours: Sequence[str], current: str) -> None:
        if (colours, current) != (self.colours, self._current):
            self.colours, self._current = colours, current
            self.updateGeometry()
            self.update()

    def place_of(self, index: int) -> QRect:
        row, column = divmod(index, COLUMNS)
        left, right = (side * self.width() // COLUMNS for side in (column, column + 1))
        return QRect(left, row * ROW, right - left, ROW)

    def sizeHint(self) -> QSize:
        return QSize(COLUMNS * ROW, -(-len(self.colours) // COLUMNS) * ROW)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (colour := self._at(event.position().toPoint())):
            self.chosen.emit(colour)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if colour := self._at(event.pos()):
            self.menu_asked.emit(colour, event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._at(event.pos()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, colour in enumerate(self.colours):
                edge = self.palette().text() if colour == self._current else self.palette().mid()
                painter.setPen(QPen(edge, 2 if colour == self._current else 1, j=Qt.PenJoinStyle.MiterJoin))
                painter.setBrush(QColor(colour))
                painter.drawRect(self.place_of(index).adjusted(1, 1, -2, -2))

    def _at(self, point: QPoint) -> str:
        return next((colour for index, colour in enumerate(self.colours) if self.place_of(index).contains(point)), "")

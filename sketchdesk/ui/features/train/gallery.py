"""A grid of small square pictures."""

from collections.abc import Sequence

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from sketchdesk.ui.widgets.images import qt_image

GAP = 3


class Gallery(QWidget):
    def __init__(self, columns: int, tip: str) -> None:
        super().__init__(toolTip=tip)
        self.images: list[QImage] = []
        self._columns = columns
        self.hide()

    def show_pictures(self, pictures: Sequence[Image.Image]) -> None:
        self.images = [qt_image(picture) for picture in pictures]
        self.setVisible(bool(pictures))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, image in enumerate(self.images):
                row, column = divmod(index, self._columns)
                cell = QRectF(column * self._pitch, row * self._pitch, self._pitch - GAP, self._pitch - GAP)
                # Qt's painter skips pixels when it shrinks a picture much, which breaks thin lines.
                pixels = round(cell.width() * self.devicePixelRatioF())
                painter.drawImage(cell, image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation))

    @property
    def _pitch(self) -> int:
        return min((self.width() + GAP) // self._columns, 200)

    def _fit(self) -> None:
        self.setFixedHeight(max(self._pitch * -(-len(self.images) // self._columns) - GAP, 0))

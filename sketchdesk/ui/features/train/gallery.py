"""A grid of small square pictures."""

from collections.abc import Mapping, Sequence

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from sketchdesk.ui.widgets.images import qt_image

GAP = 3
LARGEST = 300  # pixels across a picture


class Gallery(QWidget):
    def __init__(self, columns: int, tip: str) -> None:
        super().__init__(toolTip=tip)
        self.images: list[QImage] = []
        self.captions: list[str] = []
        self._columns = columns
        self.hide()

    def show_pictures(self, pictures: Sequence[Image.Image] | Mapping[str, Image.Image]) -> None:
        """The keys of a mapping are captions."""
        self.captions = list(pictures) if isinstance(pictures, Mapping) else []
        self.images = [qt_image(each) for each in (pictures.values() if isinstance(pictures, Mapping) else pictures)]
        self.setVisible(bool(pictures))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, image in enumerate(self.images):
                row, column = divmod(index, self._columns)
                cell = QRectF(column * self._pitch, row * self._row, self._pitch - GAP, self._pitch - GAP)
                if self.captions:
                    painter.drawText(
                        cell.translated(0, cell.height()), Qt.AlignmentFlag.AlignHCenter, self.captions[index]
                    )
                # Qt's painter skips pixels when it shrinks a picture much, which breaks thin lines.
                pixels = round(cell.width() * self.devicePixelRatioF())
                painter.drawImage(cell, image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation))

    @property
    def _pitch(self) -> int:
        return min((self.width() + GAP) // self._columns, LARGEST)

    @property
    def _row(self) -> int:
        return self._pitch + bool(self.captions) * (self.fontMetrics().height() + GAP)

    def _fit(self) -> None:
        self.setFixedHeight(max(self._row * -(-len(self.images) // self._columns) - GAP, 0))

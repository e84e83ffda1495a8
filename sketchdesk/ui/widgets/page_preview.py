"""A small picture of a page as it will lie on its paper."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

from sketchdesk.drawing import compose
from sketchdesk.drawing.colouring.layers import without_paper
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import scaling
from sketchdesk.formats.paper import Millimetres, in_millimetres
from sketchdesk.ui.widgets.images import qt_image

HEIGHT, MARGIN = 240, 8
DRAWN = 2 * HEIGHT  # pixels along the picture's longer side, which is enough for a dense screen


class PagePreview(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self._page = self._paper = in_millimetres(document.size, document.dpi)
        self._is_transparent = False
        worker = ThreadPoolExecutor(1)
        self.picture = worker.submit(_drawn, document.finished())
        worker.shutdown(wait=False)
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._show_when_drawn)
        self._timer.start()

    def lay_on(self, paper: Millimetres | None, is_transparent: bool = False) -> None:
        self._paper, self._is_transparent = paper or self._page, is_transparent
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        paper = _fitted(self._paper, QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Dark))
            painter.fillRect(paper, Qt.GlobalColor.white)
            if self._is_transparent:
                painter.fillRect(paper, QBrush(QColor("#b8b8b8"), Qt.BrushStyle.Dense4Pattern))
            if self.picture.done():
                painter.drawImage(_fitted(self._page, paper), self.picture.result())

    def _show_when_drawn(self) -> None:
        if self.picture.done():
            self._timer.stop()
            self.update()


def _fitted(size: Millimetres, within: QRectF) -> QRectF:
    fitted = QRectF(within.topLeft(), QSizeF(*size).scaled(within.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(within.center())
    return fitted


def _drawn(document: Document) -> QImage:
    zoom, (width, height) = DRAWN / max(document.size), document.size
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    return qt_image(compose.on_transparent(without_paper(document).layers, scaling(zoom, zoom), size))

"""Mixes a colour: saturation and value on a square, with hue on a strip beside it."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

HEIGHT, STRIP, SPACE = 96, 22, 6


class Mixer(QWidget):
    mixed = Signal(str)

    def __init__(self) -> None:
        super().__init__(accessibleName="Colour mixer")
        self.setFixedHeight(HEIGHT)
        self._hsv = 0.0, 0.0, 0.0
        self._is_on_strip = False

    def show_colour(self, name: str) -> None:
        """A grey has no hue, so it keeps the one that there was."""
        if name != self._name:
            colour = QColor(name)
            self._hsv = self._hsv[0] if colour.hueF() < 0 else colour.hueF(), colour.saturationF(), colour.valueF()
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_on_strip = event.position().x() > self._square.right() + SPACE / 2
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shares = event.position().x() / self._square.width(), event.position().y() / HEIGHT
        (across, down), (hue, saturation, value) = (min(max(share, 0), 1) for share in shares), self._hsv
        self._hsv = (down, saturation, value) if self._is_on_strip else (hue, across, 1 - down)
        self.update()
        self.mixed.emit(self._name)

    def paintEvent(self, event: QPaintEvent) -> None:
        (hue, saturation, value), square = self._hsv, self._square
        strip = QRectF(square.right() + SPACE, 0, STRIP, HEIGHT)
        with QPainter(self) as painter:
            painter.fillRect(square, _gradient(square.topRight(), [QColor("white"), QColor.fromHsvF(hue, 1, 1)]))
            painter.fillRect(square, _gradient(square.bottomLeft(), [QColor(0, 0, 0, 0), QColor("black")]))
            painter.fillRect(strip, _gradient(square.bottomLeft(), [QColor.fromHsvF(n / 6, 1, 1) for n in range(7)]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((Qt.GlobalColor.black, 3), (Qt.GlobalColor.white, 1.5)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawEllipse(QPointF(saturation * square.width(), (1 - value) * HEIGHT), 5, 5)
                painter.drawRect(QRectF(strip.left() + 1, hue * HEIGHT - 2, STRIP - 2, 4))

    @property
    def _name(self) -> str:
        return QColor.fromHsvF(*self._hsv).name()

    @property
    def _square(self) -> QRectF:
        return QRectF(0, 0, self.width() - STRIP - SPACE, HEIGHT)


def _gradient(end: QPointF, colours: list[QColor]) -> QLinearGradient:
    gradient = QLinearGradient(QPointF(), end)
    for index, colour in enumerate(colours):
        gradient.setColorAt(index / (len(colours) - 1), colour)
    return gradient

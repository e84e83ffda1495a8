"""Pictures and shapes, between Qt's types and ours."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainterPath, QPolygonF, QTransform

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink
from sketchdesk.drawing.outline import outlines


def qt_image(image: Image.Image) -> QImage:
    """In a format that Qt paints without converting."""
    if image.mode == "RGBA":
        return QImage(image.tobytes(), *image.size, QImage.Format.Format_RGBA8888).convertToFormat(
            QImage.Format.Format_ARGB32_Premultiplied
        )
    kind = QImage.Format.Format_Grayscale8 if image.mode == "L" else QImage.Format.Format_RGB888
    return QImage(image.tobytes(), *image.size, image.width * len(image.mode), kind).convertToFormat(
        QImage.Format.Format_RGB32
    )


def pixels_of(image: QImage) -> Array:
    """RGBA."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).copy()


def qt_transform(matrix: Array) -> QTransform:
    return QTransform(*matrix.T.ravel().tolist())


def qt_polygon(points: Array) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points[:, :2].tolist()])


def qt_outline(ink: Ink, tolerance: float) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for ring in outlines(ink, tolerance)[0].split():
        path.addPolygon(qt_polygon(ring))
    return path

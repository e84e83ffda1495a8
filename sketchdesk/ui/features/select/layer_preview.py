"""Shows whole layers while they are dragged. They are drawn once, and then only that picture moves."""

import math
from dataclasses import replace

import cv2
from PySide6.QtGui import QImage, QPainter

from sketchdesk.drawing import compose
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import box_of_layers
from sketchdesk.drawing.ink import scaling
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.widgets.images import qt_image, qt_transform

LONGEST = 1600  # pixels along the picture


class LayerPreview:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._queue = canvas, canvas.session.job_queue()
        self._image: QImage | None = None

    def start(self, ids: frozenset[str]) -> None:
        document = self._canvas.session.document
        moving = document.linked_to(ids)
        layers = [layer for layer in document.layers if layer.id in moving]
        rest = [replace(layer, visible=False) if layer.id in moving else layer for layer in document.layers]
        left, top, right, bottom = box_of_layers(layers)
        zoom = min(
            self._canvas.view.zoom * self._canvas.devicePixelRatioF(), LONGEST / max(right - left, bottom - top, 1)
        )
        view = scaling(zoom, zoom, (-left * zoom, -top * zoom))
        size = max(math.ceil((right - left) * zoom), 1), max(math.ceil((bottom - top) * zoom), 1)

        def show(image: QImage) -> None:
            self._image, self._to_page = image, qt_transform(cv2.invertAffineTransform(view))
            self._canvas.preview(lambda: rest)

        self._queue.submit(lambda _: qt_image(compose.on_white(layers, view, size)), show)

    def stop(self) -> None:
        self._queue.cancel()
        self._image = None

    def paint(self, painter: QPainter, matrix: Array) -> None:
        if self._image:
            painter.save()
            painter.setTransform(self._to_page * qt_transform(matrix) * qt_transform(self._canvas.view.matrix))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.drawImage(0, 0, self._image)
            painter.restore()

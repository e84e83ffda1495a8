"""Shows the lines of the pages on either side, through the open one."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import scaling
from sketchdesk.editor.chapter.chapter import Chapter
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import Frames
from sketchdesk.ui.widgets.images import qt_transform

TINTS = {-1: "#ff9a94", 1: "#7fd3a4"}  # of a black line. Animators know red as before, and green as after


class _Skin:
    def __init__(self, canvas: Canvas, tint: str) -> None:
        self._canvas, self._tint = canvas, QColor(tint)
        self._frames = Frames(canvas.session.job_queue())
        self._document: Document | None = None
        self._asked: object = None
        self._image: QImage | None = None
        self._frames.arrived.connect(self._tint_frame)

    def show(self, document: Document | None) -> None:
        if document is not self._document:
            self._document, self._image, self._asked = document, None, None
            self._frames.forget()
            self._canvas.update()
        if document:
            matrix, size = self._canvas.frame_geometry
            matrix = matrix @ np.vstack([self._onto_page(document), (0, 0, 1)])
            if (asked := (matrix.tobytes(), size)) != self._asked:
                self._asked = asked
                self._frames.request(lambda: _lines(document), matrix, size)

    def paint(self, painter: QPainter) -> None:
        if self._document and self._image and (frame := self._frames.frame):
            painter.save()
            painter.setTransform(frame.to_page * qt_transform(self._onto_page(self._document)), combine=True)
            painter.drawImage(0, 0, self._image)
            painter.restore()

    def _onto_page(self, document: Document) -> Array:
        """A page of another size is fitted and centred, as it would be on paper."""
        page, own = np.array(self._canvas.session.document.size), np.array(document.size)
        zoom = float((page / own).min())
        return scaling(zoom, zoom, tuple((page - zoom * own) / 2))

    def _tint_frame(self) -> None:
        self._image = frame.image.copy() if (frame := self._frames.frame) else None
        if self._image:
            with QPainter(self._image) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
                painter.fillRect(self._image.rect(), self._tint)
        self._canvas.update()


class OnionSkin:
    def __init__(self, canvas: Canvas, chapter: Chapter) -> None:
        self._session, self._chapter = canvas.session, chapter
        self._skins = {step: _Skin(canvas, tint) for step, tint in TINTS.items()}
        canvas.overlays.insert(0, self._paint)
        canvas.frame_requested.connect(lambda *_: self._follow())
        chapter.changed.connect(self._follow)

    def toggle(self) -> None:
        self._session.settings.onion_skin = not self._session.settings.onion_skin
        self._follow()

    def _follow(self) -> None:
        chapter, is_on = self._chapter, self._session.settings.onion_skin
        for step, skin in self._skins.items():
            skin.show(chapter.document_at(chapter.index + step) if is_on else None)

    def _paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(QRectF(0, 0, *self._session.document.size))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        for skin in self._skins.values():
            skin.paint(painter)
        painter.restore()


def _lines(document: Document) -> list[Layer]:
    """Without colour, which would hide the open page. A page that has no ink yet shows its rough."""
    lines = [layer for layer in document.finished().layers if layer.holds_lines and layer.marks]
    return lines or [replace(layer, opacity=0.5) for layer in document.layers if layer.picture]

"""Paints drawings and playbacks."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF, QTransform

from sketchdesk.drawing.ink import Box, box_around
from sketchdesk.drawing.playback import KEPT, MOST_LINES, NEW, Colour, Fate, Playback
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.ui.widgets.images import qt_polygon


def polygons(lines: Polylines) -> list[QPolygonF]:
    """Of the longest lines, if there are very many."""
    if len(lines) > MOST_LINES:
        lines = lines.select(lines.lengths >= np.sort(lines.lengths)[-MOST_LINES])
    return [qt_polygon(np.vstack([points[:1] + 1e-3, points])) for points in lines.split()]  # so that dots show


def paint_lines(painter: QPainter, lines: list[QPolygonF], colour: Colour, width: float) -> None:
    pen = QPen(QColor(*colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    pen.setCosmetic(True)
    painter.setPen(pen)
    for polygon in lines:
        painter.drawPolyline(polygon)


def framing(box: Box, area: QRectF) -> QTransform:
    left, top, right, bottom = box
    zoom = min(area.width() / (right - left), area.height() / (bottom - top))
    centred = QTransform.fromTranslate(area.center().x(), area.center().y()).scale(zoom, zoom)
    return centred.translate(-(left + right) / 2, -(top + bottom) / 2)


def thumbnail(lines: Polylines, side: int, added: Polylines | None = None) -> QIcon:
    pixmap, parts = QPixmap(2 * side, 2 * side), [(lines, KEPT), (added or Polylines.of([]), NEW)]
    pixmap.fill(Qt.GlobalColor.white)
    if len(points := np.vstack([part.points[:, :2] for part, _ in parts])):
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = box_around(points, 0.08 * float(np.ptp(points, axis=0).max()) or 1)
            painter.setTransform(framing(box, QRectF(pixmap.rect())))
            for part, colour in parts:
                paint_lines(painter, polygons(part), colour, 2 + side / 100)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or the style tints it
    return icon


class Tracing:
    """A playback that is ready to be painted at any time."""

    def __init__(self, playback: Playback) -> None:
        self.playback, self.source = playback, polygons(playback.source)
        self._resting: dict[tuple[int, float], tuple[list[QPolygonF], Colour]] = {}

    def paint(self, painter: QPainter, now: float, width: float, only_new: bool = False) -> None:
        for index, (track, share) in enumerate(zip(self.playback.tracks, self.playback.shares(now), strict=True)):
            if only_new and (track.fate in (Fate.STAYS, Fate.FADES) or not share):
                continue
            if not (look := self._resting.get((index, share))):
                lines, colour = track.at(share)
                look = polygons(lines), colour
                if share in (0, 1):
                    self._resting[index, share] = look
            paint_lines(painter, *look, width)

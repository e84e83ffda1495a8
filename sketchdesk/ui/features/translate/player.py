"""Plays a source and its translation side by side."""

import time

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from sketchdesk.drawing.playback import Playback, stroke_times
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.ui.widgets.controls import Choice, row, small_button
from sketchdesk.ui.widgets.images import qt_polygon
from sketchdesk.ui.widgets.theme import icon

TICK = 33  # milliseconds
TICKS = 1000  # on the scrubber
REST = 0.6  # of the playing time, between loops


class Tracing:
    """Lines that are ready to be painted as far as any time."""

    def __init__(self, lines: Polylines) -> None:
        self._lines, self._times = lines, stroke_times(lines)
        self._polygons = [
            qt_polygon(points if len(points) > 1 else np.linspace(points[0], points[0] + 1e-3, 2))
            for points in lines.split()
        ]

    def paint(self, painter: QPainter, now: float, colour: QColor, width: float) -> None:
        pen = QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        pen.setCosmetic(True)
        painter.setPen(pen)
        whole = int(np.searchsorted(self._times[1:], now + 1e-9))
        for polygon in self._polygons[:whole]:
            painter.drawPolyline(polygon)
        if whole < len(self._polygons) and now > self._times[whole]:
            share = (now - self._times[whole]) / (self._times[whole + 1] - self._times[whole])
            painter.drawPolyline(qt_polygon(self._lines.cut(np.array([[whole, 0, share]])).points))


def frame_within(painter: QPainter, playback: Playback, area: QRectF) -> None:
    left, top, right, bottom = playback.box
    zoom = min(area.width() / (right - left), area.height() / (bottom - top))
    painter.resetTransform()
    painter.translate(area.center())
    painter.scale(zoom, zoom)
    painter.translate(-(left + right) / 2, -(top + bottom) / 2)


class Player(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.playback: Playback | None = None
        self.tracings: list[Tracing] = []
        self.now = 0.0
        self._timer, self._ticked = QTimer(self, interval=TICK), 0.0
        self.stage = _Stage(self)
        self.back, self.play, self.ahead = (
            small_button(tip) for tip in ("One stroke back", "Play or pause", "One stroke on")
        )
        self.loop = small_button("Loop", checkable=True)
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setMaximum(TICKS)
        self.speed = Choice({str(speed): f"{speed:g}x" for speed in (0.25, 0.5, 1, 2, 4)})
        self.speed.setMinimumContentsLength(2)
        self.speed.setToolTip("Speed")
        self.speed.value = "1"
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.stage, 1)
        self._controls = row(self.back, self.play, self.ahead, self.scrubber, self.loop, self.speed)
        layout.addWidget(self._controls)

        self._timer.timeout.connect(self._tick)
        self.play.clicked.connect(lambda: self._run(not self.is_playing))
        self.back.clicked.connect(lambda: self._step(-1))
        self.ahead.clicked.connect(lambda: self._step(1))
        self.scrubber.valueChanged.connect(lambda ticks: self._pause_at(ticks / TICKS))
        self.show_playback(None, 0)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def show_playback(self, playback: Playback | None, start: float) -> None:
        self.playback = playback
        self.tracings = [Tracing(playback.source), Tracing(playback.result)] if playback else []
        self._controls.setEnabled(playback is not None)
        self._go_to(start)
        self._run(playback is not None)

    def paint_icons(self) -> None:
        names = ("skip-previous", "pause" if self.is_playing else "play", "skip-next", "repeat")
        for control, name in zip((self.back, self.play, self.ahead, self.loop), names, strict=True):
            control.setIcon(icon(name))

    def _run(self, is_playing: bool) -> None:
        if is_playing and self.now >= 1:
            self._go_to(0)
        self._ticked = time.monotonic()
        self._timer.start() if is_playing else self._timer.stop()
        self.paint_icons()

    def _tick(self) -> None:
        assert self.playback
        before, self._ticked = self._ticked, time.monotonic()
        later = self.now + (self._ticked - before) * float(self.speed.value) / self.playback.seconds
        if later >= 1 and not self.loop.isChecked():
            self._pause_at(1)
        else:
            self._go_to(0 if later > 1 + REST else later)

    def _step(self, direction: int) -> None:
        if self.playback:
            self._pause_at(self.playback.step(min(self.now, 1), direction))

    def _pause_at(self, now: float) -> None:
        self._run(False)
        self._go_to(now)

    def _go_to(self, now: float) -> None:
        self.now = now
        with QSignalBlocker(self.scrubber):
            self.scrubber.setValue(round(now * TICKS))
        self.stage.update()
        self.moved.emit()


class _Stage(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.setMinimumHeight(120)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            halves = [
                QRectF(half * (self.width() + 4) / 2, 0, (self.width() - 4) / 2, self.height()) for half in (0, 1)
            ]
            for half, hint in zip(halves, ("Draw on\nthe page", "See it\nredrawn here"), strict=True):
                painter.fillRect(half, Qt.GlobalColor.white)
                if not self._player.playback:
                    painter.setPen(QColor("#8a8e96"))
                    painter.drawText(half, Qt.AlignmentFlag.AlignCenter, hint)
            if playback := self._player.playback:
                for half, tracing, colour in zip(halves, self._player.tracings, ("#828282", "#000000"), strict=True):
                    frame_within(painter, playback, half)
                    tracing.paint(painter, self._player.now, QColor(colour), 1.6)

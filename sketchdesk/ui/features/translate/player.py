"""Shows a source, and beside it plays how it turns into its translation."""

import time

import numpy as np
import shapely
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from sketchdesk.drawing.playback import Playback
from sketchdesk.drawing.shapes import line_strings
from sketchdesk.editor.translating import Translating
from sketchdesk.ui.features.translate.painting import Tracing, framing, paint_lines, polygons
from sketchdesk.ui.widgets.controls import Choice, row, small_button
from sketchdesk.ui.widgets.theme import icon

SOURCE, PINNED = (110, 110, 110, 255), (230, 110, 20, 255)
TIP = "Click a stroke on the left to pin it, so that it stays.\nOn the right, your strokes are black and new ones blue."
PIN_REACH = 10  # pixels
TICK = 33  # milliseconds
TICKS = 1000  # on the scrubber
REST = 0.6  # of the playing time, between loops


class Player(QWidget):
    moved = Signal()

    def __init__(self, translating: Translating) -> None:
        super().__init__()
        self._translating = translating
        self.tracing: Tracing | None = None
        self.now = 0.0
        self._timer, self._ticked = QTimer(self, interval=TICK), 0.0
        self.stage = _Stage(self, translating)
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
        translating.shown.connect(self._show)
        self._show(0)

    @property
    def playback(self) -> Playback | None:
        return self.tracing.playback if self.tracing else None

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause_at(1)

    def _show(self, start: float) -> None:
        preview = self._translating.preview
        playback = preview.playbacks[self._translating.chosen] if preview else None
        self.tracing = Tracing(playback) if playback else None
        self.stage.show_pins()
        self._controls.setEnabled(playback is not None)
        self._go_to(start if self.isVisible() else 1)
        self._run(playback is not None and self.now < 1)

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
    def __init__(self, player: Player, translating: Translating) -> None:
        super().__init__(toolTip=TIP)
        self._player, self._translating = player, translating
        self.setMinimumHeight(100)
        self.show_pins()

    def half(self, index: int) -> QRectF:
        return QRectF(index * (self.width() + 4) / 2, 0, (self.width() - 4) / 2, self.height())

    def show_pins(self) -> None:
        self._pinned = []
        if preview := self._translating.preview:
            is_pinned = np.array([mark in self._translating.pinned for mark in preview.marks])
            self._pinned = polygons(preview.playbacks[0].source.select(is_pinned))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (playback := self._player.playback) and self.half(0).contains(event.position()):
            view = framing(playback.box, self.half(0))
            place = view.inverted()[0].map(event.position())
            gaps = view.m11() * shapely.distance(line_strings(playback.source), shapely.Point(place.x(), place.y()))
            if gaps.min() < PIN_REACH:
                self._translating.toggle_pin(int(gaps.argmin()))
                self.show_pins()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            tracing, width = self._player.tracing, 1.2 + self.width() / 600
            hints = "Draw on\nthe page", "See it\nredrawn here" if self._translating.word else "Choose\na word"
            for index, hint in enumerate(hints):
                painter.fillRect(self.half(index), Qt.GlobalColor.white)
                if not tracing:
                    painter.setPen(QColor("#8a8e96"))
                    painter.drawText(self.half(index), Qt.AlignmentFlag.AlignCenter, hint)
            if tracing:
                painter.setTransform(framing(tracing.playback.box, self.half(0)))
                paint_lines(painter, tracing.source, SOURCE, width)
                paint_lines(painter, self._pinned, PINNED, 1.5 * width)
                painter.setTransform(framing(tracing.playback.box, self.half(1)))
                tracing.paint(painter, self._player.now, width)

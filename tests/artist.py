"""Drives the real window with synthetic pen, mouse and key events. Places are given on the page."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeySequence, QMouseEvent, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.ui.widgets.images import pixels_of

LEFT, NO_BUTTON, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
Type = QEvent.Type


class Artist:
    def __init__(self, window):
        self.window, self.session, self.canvas = window, window.session, window.canvas
        self.editor = window.editor
        features = {type(feature).__name__: feature for feature in window.features}
        self.files, self.drawing, self.layers, self.clean, self.translate, self.train = (
            features[name] for name in ("Files", "Draw", "Layers", "Clean", "Translate", "Train")
        )
        self.chapter = features["Chapter"]
        able = QInputDevice.Capability.Position | QInputDevice.Capability.Pressure
        self._tips = [
            QPointingDevice("stylus", 1, QInputDevice.DeviceType.Stylus, tip, able, 1, 2)
            for tip in (QPointingDevice.PointerType.Pen, QPointingDevice.PointerType.Eraser)
        ]

    @property
    def marks(self):
        return self.session.layer.marks

    @property
    def layer_names(self):
        return [layer.name for layer in self.session.document.layers]

    @property
    def warning(self):
        return self.window.banner.label.text() if self.window.banner.isVisible() else ""

    def wait(self, until=lambda: True, seconds=60):
        """Until every job is done."""
        self.watch(lambda: until() and not any(queue.is_busy for queue in self.session.queues), seconds)

    def watch(self, until, seconds=60):
        """While jobs may still run. Qt's own waits would keep the GIL from them."""
        for _ in range(seconds * 200):
            QApplication.processEvents()
            if until():
                return
            time.sleep(0.005)
        raise TimeoutError

    def do(self, name):
        action = self.window.bench.actions[name]
        assert action.isEnabled(), name
        action.trigger()
        self.wait()

    def press(self, keys):
        if not self.window.isActiveWindow():  # offscreen, nothing gives the focus back after a dialog
            self.window.activateWindow()
            self.watch(self.window.isActiveWindow)
        QTest.keySequence(self.window, QKeySequence(keys))
        self.wait()

    def on_screen(self, place):
        point = self.canvas.view.to_screen(complex(*place))
        return QPointF(point.real, point.imag)

    def tablet(self, kind, place, pressure=0.8, eraser=False, keys=NO_KEYS):
        at, is_lift = self.on_screen(place), kind == Type.TabletRelease
        button, buttons = NO_BUTTON if kind == Type.TabletMove else LEFT, NO_BUTTON if is_lift else LEFT
        event = QTabletEvent(
            kind, self._tips[eraser], at, at, 0 if is_lift else pressure, 12, -7, 0, 0, 0, keys, button, buttons
        )
        QApplication.sendEvent(self.canvas, event)
        return event

    def mouse(self, kind, place, button=LEFT, keys=NO_KEYS):
        at = self.on_screen(place)
        event = QMouseEvent(
            kind,
            at,
            at,
            NO_BUTTON if kind == Type.MouseMove else button,
            NO_BUTTON if kind == Type.MouseButtonRelease else button,
            keys,
        )
        QApplication.sendEvent(self.canvas, event)

    def draw(self, path, pressure=0.8, eraser=False, wait=True):
        """With the stylus."""
        places = dense(path)
        pressures = np.interp(np.linspace(0, 1, len(places)), (0, 1), np.broadcast_to(pressure, 2))
        for index, (place, force) in enumerate(zip(places, pressures, strict=True)):
            self.tablet(Type.TabletMove if index else Type.TabletPress, place, force, eraser)
        self.tablet(Type.TabletRelease, places[-1], eraser=eraser)
        if wait:
            self.wait()

    def drag(self, path, button=LEFT, keys=NO_KEYS):
        """With the mouse."""
        places = dense(path)
        for index, place in enumerate(places):
            self.mouse(Type.MouseMove if index else Type.MouseButtonPress, place, button, keys)
        self.mouse(Type.MouseButtonRelease, places[-1], button, keys)
        self.wait()

    def sees(self, place, reach=2):
        """The darkest grey on the screen around a place."""
        at = self.on_screen(place).toPoint()
        return int(
            pixels_of(self.canvas.grab().toImage())[
                at.y() - reach : at.y() + reach + 1, at.x() - reach : at.x() + reach + 1, :3
            ]
            .mean(2)
            .min()
        )


def dense(path):
    return Polylines.of([np.array(path, float)]).resampled(5).points if len(path) > 1 else path

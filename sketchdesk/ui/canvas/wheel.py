"""Tells a mouse wheel, which zooms, from two fingers on a touchpad, which pan.

`pixelDelta` cannot: Qt fills it in for a wheel on macOS, and never on Windows. Nor can the device's type, which on
macOS stays "touchpad" once one has been used. macOS and Wayland give fingers a scroll phase. On Windows and X11 the
only sign is that a wheel goes in notches, or in even parts of one.
"""

import cmath
import math
import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent

from sketchdesk.ui.canvas.view import View

SCROLLING = {"auto": "A &Wheel Zooms, and a Touchpad Pans", "zoom": "Always &Zooms", "pan": "Always &Pans"}
NOTCH, FINEST_PART = 120, 15  # in Qt's eighths of a degree; free-spinning wheels report eighths of a notch
STREAM_SECONDS = 0.4  # fingers hit a whole part by chance, so what follows them this soon is theirs too
Held = Qt.KeyboardModifier


class Wheel:
    def __init__(self) -> None:
        self._fingers_seen = -math.inf

    def read(self, event: QWheelEvent, view: View, scrolling: str) -> View:
        """`scrolling` is one of `SCROLLING`. Whatever that is, Ctrl zooms, Alt rotates, and Shift pans sideways."""
        angle, held = complex(event.angleDelta().x(), event.angleDelta().y()), event.modifiers()
        notches, place = (angle.imag or angle.real) / NOTCH, complex(event.position().x(), event.position().y())
        pans = {"zoom": False, "pan": True}.get(scrolling, self._is_fingers(event))
        if held & Held.AltModifier:
            return view.scaled_rotated(cmath.rect(1, math.radians(15 * notches)), place)
        if held & Held.ControlModifier or not (pans or angle.real or held & Held.ShiftModifier):
            return view.scaled_rotated(1.2**notches, place)
        is_exact = event.phase() != Qt.ScrollPhase.NoScrollPhase
        by = complex(event.pixelDelta().x(), event.pixelDelta().y()) if is_exact else angle / 2
        return view.panned(by.real + by.imag if held & Held.ShiftModifier else by)

    def _is_fingers(self, event: QWheelEvent) -> bool:
        if event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return True
        if QGuiApplication.platformName() == "cocoa" or QGuiApplication.platformName().startswith("wayland"):
            return False
        now, angle = time.monotonic(), event.angleDelta()
        if angle.x() % FINEST_PART or angle.y() % FINEST_PART or now - self._fingers_seen < STREAM_SECONDS:
            self._fingers_seen = now
        return self._fingers_seen == now

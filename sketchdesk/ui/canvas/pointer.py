"""Turns tablet and mouse events into one clean stream of presses, moves and lifts. A finger gives none."""

import time
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice, QTabletEvent

ECHO_SECONDS = 0.15  # some drivers repeat the pen as a mouse, this much later...
ECHO_PIXELS = 4  # ...and this near
NEAR_SECONDS = 0.3

PRESSES = (QEvent.Type.TabletPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
LIFTS = (QEvent.Type.TabletRelease, QEvent.Type.MouseButtonRelease)
PENS = (QInputDevice.DeviceType.Stylus, QInputDevice.DeviceType.Airbrush)


@dataclass(frozen=True)
class Touch:
    phase: Literal["press", "drag", "lift", "hover"]
    screen: complex
    pressure: float
    tilt: tuple[float, float]
    seconds: float
    modifiers: Qt.KeyboardModifier
    button: Qt.MouseButton  # the one that began the drag
    is_eraser: bool
    page: complex = 0j  # the canvas fills in this and the next
    pans: bool = False  # Space is held, or the button is one that pans

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ShiftModifier)

    @property
    def control(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ControlModifier)


class Pointer:
    def __init__(self) -> None:
        self._down: Touch | None = None
        self._pen_is_down = False
        self._pen_seen = -1.0, 0j  # when and where

    def read(self, event: QTabletEvent | QMouseEvent) -> list[Touch]:
        is_pen = isinstance(event, QTabletEvent)
        screen = complex(event.position().x(), event.position().y())
        if is_pen:
            self._pen_seen = time.monotonic(), screen
        elif event.deviceType() == QInputDevice.DeviceType.TouchScreen or self._is_echo(event, screen):
            return []
        touch = Touch(
            "hover",
            screen,
            event.pressure() if isinstance(event, QTabletEvent) else 1,
            (event.xTilt(), event.yTilt()) if isinstance(event, QTabletEvent) else (0, 0),
            event.timestamp() / 1000 or time.monotonic(),
            event.modifiers(),
            event.button(),
            event.pointerType() == QPointingDevice.PointerType.Eraser,
        )
        down = self._down
        if down and is_pen != self._pen_is_down and event.type() not in PRESSES:
            return []
        if event.type() in PRESSES:
            if down and is_pen == self._pen_is_down and event.buttons() & down.button and touch.button != down.button:
                return []  # a second button, during a drag
            self._down, self._pen_is_down = replace(touch, phase="press"), is_pen
            return [*self._lost_lift(down), self._down]
        if not down:
            return [touch]
        if event.type() in LIFTS and touch.button == down.button:
            self._down = None
            # A lift reports no pressure, which would pinch the end off the line.
            return [replace(touch, phase="lift", pressure=down.pressure)]
        if not event.buttons():
            return self.release()
        self._down = replace(touch, phase="drag", button=down.button)
        return [self._down]

    @property
    def pen_is_near(self) -> bool:
        """Whether it is down, or was hovering just now. A touch is then the hand that holds it."""
        return bool(self._down and self._pen_is_down) or time.monotonic() - self._pen_seen[0] < NEAR_SECONDS

    def release(self) -> list[Touch]:
        """Ends a drag whose lift will never come, such as when the window loses the focus."""
        down, self._down = self._down, None
        return self._lost_lift(down)

    def _lost_lift(self, down: Touch | None) -> list[Touch]:
        return [replace(down, phase="lift")] if down else []

    def _is_echo(self, event: QTabletEvent | QMouseEvent, screen: complex) -> bool:
        when, where = self._pen_seen
        is_recent = time.monotonic() - when < ECHO_SECONDS
        if self._down and self._pen_is_down:
            return is_recent or event.type() not in PRESSES
        return is_recent and (event.deviceType() in PENS or abs(screen - where) < ECHO_PIXELS)

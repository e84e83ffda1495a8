"""Two fingers on a touch screen pan, zoom and rotate the view. One finger, or a palm, does nothing."""

import cmath
import math

from PySide6.QtCore import QEvent
from PySide6.QtGui import QEventPoint, QTouchEvent

from sketchdesk.ui.canvas.view import View

WIDEST_FINGER = 90  # screen pixels, where the screen reports a contact's size
LEAST_SPAN = 24  # screen pixels; contacts nearer together are parts of one hand, and their angle is noise
LEAST_TURN = math.radians(10)  # a pinch always turns a little, which should not tilt the page


class Fingers:
    def __init__(self) -> None:
        self._start: tuple[set[int], complex, complex, View] | None = None  # their ids, middle and span, and the view
        self._is_turning = self._is_palm = False

    def read(self, event: QTouchEvent, view: View, pen_is_near: bool) -> View | None:
        """The view that the fingers ask for, if any. What lands while the pen is near is ignored until it all lifts."""
        down = [point for point in event.points() if point.state() != QEventPoint.State.Released]
        is_wide = any(
            max(point.ellipseDiameters().width(), point.ellipseDiameters().height()) > WIDEST_FINGER for point in down
        )
        if event.type() == QEvent.Type.TouchBegin:
            self._start, self._is_palm = None, False
        self._is_palm |= pen_is_near or is_wide or len(down) > 2
        if self._is_palm or len(down) != 2:
            self._start = None
            return None
        first, second = (complex(each.position().x(), each.position().y()) for each in sorted(down, key=QEventPoint.id))
        ids, middle, span = {point.id() for point in down}, (first + second) / 2, second - first
        if abs(span) < LEAST_SPAN:
            return None
        if not self._start or self._start[0] != ids:
            self._start, self._is_turning = (ids, middle, span, view), False
            return None
        _, began_at, began_span, began_view = self._start
        by = span / began_span
        view = began_view.scaled_rotated(by if self._is_turning else abs(by), began_at).panned(middle - began_at)
        if not self._is_turning and abs(cmath.phase(by)) > LEAST_TURN:
            self._start, self._is_turning = (ids, middle, span, view), True  # from here, so that it does not jump
        return view

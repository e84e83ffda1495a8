"""The canvas: shows frames, and hands the pen to the current tool."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QCursor,
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTabletEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import Box, Ink, scaling
from sketchdesk.editor.events import Event
from sketchdesk.editor.session import Session
from sketchdesk.ui.canvas.fingers import Fingers
from sketchdesk.ui.canvas.frames import Frame, Frames, Scene, Sketch, scene_of
from sketchdesk.ui.canvas.pointer import Pointer, Touch
from sketchdesk.ui.canvas.tool import Tool
from sketchdesk.ui.canvas.view import View
from sketchdesk.ui.canvas.wheel import Wheel
from sketchdesk.ui.widgets.images import qt_outline, qt_transform

BACKDROP = 1200  # pixels along the whole page, shown where a moved view has no frame yet
PAN_BUTTONS = (Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton)
Key = Qt.Key


class Canvas(QWidget):
    tool: Tool  # the window chooses one before the canvas is shown

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.view = session, View()
        self.view_changed = Event[[]]()
        self.frame_requested = Event[[Array, tuple[int, int]]]()  # its matrix from the page, and its size
        self.frames, self.backdrop = Frames(session.job_queue()), Frames(session.job_queue())
        self.standby: list[Tool] = []  # tools that may claim a touch whichever is current
        self.overlays: list[Callable[[QPainter], None]] = []  # painted in page coordinates
        self._pointer, self._fingers, self._wheel = Pointer(), Fingers(), Wheel()
        self._dragging: Tool | None = None
        self._preview: Scene | None = None
        self._sketch: Sketch | None = None
        self._unrendered: list[tuple[int, QPainterPath, QColor]] = []  # each with the first frame that will have it
        self._turn: tuple[bool, Frame | None] = False, None  # whether the view is kept, and the frame to start from
        self._space_is_down = False
        self._is_fitted = True
        self._page_size = session.document.size
        self._backdrop_timer = QTimer(self, singleShot=True, interval=400)

        self.setMinimumSize(320, 240)
        self.setMouseTracking(True)
        self.setTabletTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.frames.arrived.connect(self._frame_arrived)
        self._backdrop_timer.timeout.connect(self._render_backdrop)
        session.opened.connect(self._start_afresh)
        session.changed.connect(self._document_changed)

    @property
    def middle(self) -> complex:
        return complex(self.width(), self.height()) / 2

    @property
    def frame_geometry(self) -> tuple[Array, tuple[int, int]]:
        return self.geometry_of(self.view)

    def geometry_of(self, view: View) -> tuple[Array, tuple[int, int]]:
        """The matrix from the page to the screen's own pixels, and how many of those there are."""
        ratio = self.devicePixelRatioF()
        return view.matrix * ratio, (math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))

    def view_for(self, page: Document) -> View:
        """Another page of the same size is seen as this one is, so that frames stay in register."""
        is_alike = page.size == self.session.document.size
        return self.view if is_alike else View.fitting(page.size, (self.width(), self.height()))

    def turn_to(self, page: Document, frame: Frame | None) -> None:
        """Says that the next document is another page of the same work, and gives any frame that there is of it."""
        self._turn = page.size == self.session.document.size, frame

    def use(self, tool: Tool) -> None:
        """A drag that is under way is finished by the tool that began it."""
        self.tool = tool
        self.setCursor(tool.cursor())
        self.update()

    def set_view(self, view: View) -> None:
        self.view, self._is_fitted = view, False
        self.setCursor(self.tool.cursor() if not self._dragging and not self._space_is_down else self.cursor())
        self.render_again()
        self.view_changed.emit()

    def fit(self) -> None:
        self.set_view(View.fitting(self.session.document.size, (self.width(), self.height())))
        self._is_fitted = True

    def scale_rotate(self, by: complex) -> None:
        self.set_view(self.view.scaled_rotated(by, self.middle))

    def preview(self, scene: Scene | None) -> None:
        """Shows other layers than the document's, until it is given None."""
        self._preview, self._sketch = scene, None
        self.render_again()

    def sketch(self, sketch: Sketch, box: Box) -> None:
        """A quicker preview, for a tool that knows where each move has changed the page."""
        self._sketch = sketch
        self.frames.request(self._scene(), *self.frame_geometry, sketch, box)

    def show_until_rendered(self, ink: Ink) -> None:
        """Keeps marks that were just added on the screen until a frame has them."""
        colour = QColor(ink[0].colour)
        colour.setAlphaF(self.session.layer.opacity if self.session.layer else 1)
        self._unrendered.append((self.frames.serial, qt_outline(ink, 0.1 / self.view.zoom), colour))

    def abandon_drag(self) -> bool:
        """Whether there was one."""
        if not (tool := self._dragging):
            return False
        self._end_drag(tool.abandon)
        return True

    def render_again(self) -> None:
        matrix, size = self.frame_geometry
        self.frames.request(self._preview or self._scene(), matrix, size, self._sketch)
        self.frame_requested.emit(matrix, size)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.palette().color(QPalette.ColorRole.Dark))
            to_screen, page = qt_transform(self.view.matrix), QRectF(0, 0, *self.session.document.size)
            painter.setTransform(to_screen)
            painter.setClipRect(page)
            frame = self.frames.frame
            seen = to_screen.inverted()[0].mapRect(QRectF(event.rect())) & page
            if not frame or not QRectF(frame.image.rect()).adjusted(-1, -1, 1, 1).contains(
                frame.to_page.inverted()[0].mapRect(seen)
            ):
                painter.fillRect(page, Qt.GlobalColor.white)
                self.draw_frame(painter, self.backdrop.frame)
            self.draw_frame(painter, frame)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for _, path, colour in self._unrendered:
                painter.fillPath(path, colour)
            for overlay in self.overlays:
                painter.setTransform(to_screen)
                painter.setClipping(False)
                overlay(painter)
            painter.setClipping(False)
            painter.resetTransform()
            (self._dragging or self.tool).paint(painter)

    def draw_frame(self, painter: QPainter, frame: Frame | None) -> None:
        if frame:
            painter.setTransform(frame.to_page, combine=True)
            painter.drawImage(0, 0, frame.image)
            painter.setTransform(qt_transform(self.view.matrix))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit() if self._is_fitted else self.render_again()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QTabletEvent | QMouseEvent):
            event.accept()  # or Qt would send the pen again as a mouse
            for touch in self._pointer.read(event):
                self._handle(touch)
            return True
        if isinstance(event, QTouchEvent) and event.deviceType() == QInputDevice.DeviceType.TouchScreen:
            event.accept()  # as above
            if view := self._fingers.read(event, self.view, self._pointer.pen_is_near or bool(self._dragging)):
                self.set_view(view)
            return True
        if isinstance(event, QNativeGestureEvent):
            by = {
                Qt.NativeGestureType.ZoomNativeGesture: 1 + event.value(),
                Qt.NativeGestureType.RotateNativeGesture: degrees(event.value()),
            }
            self.set_view(self.view.scaled_rotated(by.get(event.gestureType(), 1) or 1, _point(event.position())))
            return True
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.render_again()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.set_view(self._wheel.read(event, self.view, self.session.settings.scrolling))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows: dict[int, complex] = {Key.Key_Left: 1, Key.Key_Right: -1, Key.Key_Up: 1j, Key.Key_Down: -1j}
        if event.key() == Key.Key_Space:
            self.setFocus()  # so that the release, or the loss of the focus, comes here
            self._hold_space(True)
        elif event.key() in arrows:
            self.set_view(self.view.panned(60 * arrows[event.key()]))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)
        for touch in self._pointer.release():
            self._handle(touch)

    def _hold_space(self, is_down: bool) -> None:
        self._space_is_down = is_down
        self.setCursor(QCursor(Qt.CursorShape.OpenHandCursor) if is_down else self.tool.cursor())

    def _handle(self, touch: Touch) -> None:
        pans = self._space_is_down or touch.button in PAN_BUTTONS
        touch = replace(touch, page=self.view.to_page(touch.screen), pans=pans)
        if touch.phase == "press":
            self.setFocus()
            self._dragging = self._tool_for(touch)
            self.session.set_dragging(self._dragging.edits)
            self._dragging.press(touch)
        elif touch.phase == "hover":
            self.setCursor(self._tool_for(touch).cursor(touch))
        elif touch.phase == "drag" and self._dragging:
            self._dragging.drag(touch)
        elif self._dragging:
            self._end_drag(partial(self._dragging.lift, touch))

    def _end_drag(self, finish: Callable[[], object]) -> None:
        self._dragging = None
        try:
            finish()
        finally:  # or a fault in one tool would hold up every job's result, and every save
            self.preview(None) if self._preview or self._sketch else self.update()
            self.session.set_dragging(False)

    def _tool_for(self, touch: Touch) -> Tool:
        return next((tool for tool in self.standby if tool.claims(touch)), self.tool)

    def _scene(self) -> Scene:
        return scene_of(self.session.document, self.session.selection.marks)

    def _start_afresh(self) -> None:
        self.abandon_drag()
        (keeps_view, frame), self._turn = self._turn, (False, None)
        self.frames.start_from(frame)
        self.backdrop.forget()
        self._unrendered.clear()
        self.view_changed.emit() if keeps_view else self.fit()

    def _document_changed(self) -> None:
        resized, self._page_size = self._page_size != self.session.document.size, self.session.document.size
        self.fit() if resized else self.render_again()
        self._backdrop_timer.start()

    def _render_backdrop(self) -> None:
        if self.session.is_dragging:  # it would take the processor from the tool
            self._backdrop_timer.start()
            return
        document = self.session.document
        zoom = min(BACKDROP / max(document.size), 1)
        size = math.ceil(document.size[0] * zoom), math.ceil(document.size[1] * zoom)
        self.backdrop.request(lambda: document.layers, scaling(zoom, zoom), size)

    def _frame_arrived(self) -> None:
        frame = self.frames.frame
        self._unrendered = [each for each in self._unrendered if frame and each[0] > frame.serial]
        if self._sketch and frame and frame.patch is not None:
            to_screen = frame.to_page * qt_transform(self.view.matrix)
            self.update(to_screen.mapRect(frame.patch).adjusted(-1, -1, 1, 1))
        else:
            self.update()


def degrees(angle: float) -> complex:
    return cmath.rect(1, math.radians(angle))


def _point(point: QPointF) -> complex:
    return complex(point.x(), point.y())

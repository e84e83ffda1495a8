"""Renders the layers off the GUI thread. The canvas stretches the newest frame until the next is ready."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PySide6.QtGui import QImage, QPainter, QTransform

from sketchdesk.drawing import compose
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Ink, bounds_of, move
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import JobQueue
from sketchdesk.ui.widgets.images import qt_image, qt_transform
from sketchdesk.ui.widgets.theme import ACCENT

Scene = Callable[[], Sequence[Layer]]  # called off the GUI thread


@dataclass(frozen=True)
class Frame:
    image: QImage
    layers: Sequence[Layer]
    matrix: Array  # from the page to the image
    to_page: QTransform
    serial: int


class Frames:
    def __init__(self, queue: JobQueue) -> None:
        self.arrived = Event[[]]()
        self.frame: Frame | None = None
        self.serial = 0  # of the newest request
        self._queue = queue
        self._wanted: tuple[Scene, Array, tuple[int, int]] | None = None
        self._is_rendering = False
        self._stale_until = 0

    @property
    def is_current(self) -> bool:
        return not self._is_rendering

    def request(self, scene: Scene, matrix: Array, size: tuple[int, int]) -> None:
        """Of the requests made during a render, only the last is served."""
        self._wanted, self.serial = (scene, matrix, size), self.serial + 1
        if not self._is_rendering:
            self._next()

    def forget(self) -> None:
        self.frame, self._wanted, self._stale_until = None, None, self.serial

    def _next(self) -> None:
        wanted, self._wanted, self._is_rendering = self._wanted, None, self._wanted is not None
        if wanted:
            previous, serial = self.frame, self.serial
            self._queue.submit(lambda _: _render(previous, *wanted, serial), self._show, on_abort=self._abandon)

    def _show(self, frame: Frame) -> None:
        self.frame = frame if frame.serial > self._stale_until else None
        self._next()
        self.arrived.emit()

    def _abandon(self) -> None:
        self._is_rendering = False


def _render(previous: Frame | None, scene: Scene, matrix: Array, size: tuple[int, int], serial: int) -> Frame:
    layers = scene()
    same_view = previous and previous.image.size().toTuple() == size and np.array_equal(previous.matrix, matrix)
    changes = _changes(previous.layers, layers) if previous and same_view else None
    if previous is None or changes is None:
        image = qt_image(compose.on_white(layers, matrix, size))
    else:
        image = QImage(previous.image)
        corners = move(changes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2), matrix)
        low = np.floor(corners.min(0, initial=1e9) - 1).clip(0, size).astype(int)
        width, height = (np.ceil(corners.max(0, initial=-1e9) + 1).clip(0, size).astype(int) - low).tolist()
        if width > 0 and height > 0:
            patch = qt_image(
                compose.on_white(layers, matrix - np.column_stack([np.zeros((2, 2)), low]), (width, height))
            )
            with QPainter(image) as painter:
                painter.drawImage(int(low[0]), int(low[1]), patch)
    return Frame(image, layers, matrix, qt_transform(cv2.invertAffineTransform(matrix)), serial)


def _changes(before: Sequence[Layer], after: Sequence[Layer]) -> Array | None:
    """The bounds of the marks that came or went, or None if more than marks has changed."""
    looks = [
        [(layer.id, layer.visible, layer.opacity, layer.picture) for layer in layers] for layers in (before, after)
    ]
    if looks[0] != looks[1]:
        return None
    pairs = zip(before, after, strict=True)
    return bounds_of(
        tuple(mark for old, new in pairs if old.marks is not new.marks for mark in set(old.marks) ^ set(new.marks))
    )


def with_highlight(layers: Sequence[Layer], marks: Ink) -> Sequence[Layer]:
    return (*layers, Layer("", tuple(replace(mark, colour=ACCENT) for mark in marks), id="selection"))

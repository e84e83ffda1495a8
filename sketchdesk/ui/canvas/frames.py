"""Renders the layers off the GUI thread. The canvas stretches the newest frame until the next is ready."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from operator import is_not

import cv2
import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter, QTransform

from sketchdesk.drawing import compose, curves
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Box, Ink, Mark, Stroke, bounds_of, box_around, move
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import JobQueue
from sketchdesk.ui.widgets.images import qt_image, qt_transform
from sketchdesk.ui.widgets.theme import ACCENT

Scene = Callable[[], Sequence[Layer]]  # called off the GUI thread
Sketch = Callable[[Box], Sequence[Layer]]  # the same, but right only inside the box, which makes it quicker
NO_BOXES = np.zeros((0, 4))
MOST_COMPARED = 1000  # marks; when more have changed, looking at their curves costs more than it saves
MIXER = np.sqrt(np.array([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37])).reshape(4, 3)  # gives each curve its own sum


@dataclass(frozen=True)
class Frame:
    image: QImage
    layers: Sequence[Layer]
    matrix: Array  # from the page to the image
    to_page: QTransform
    serial: int
    sketched: Array  # boxes on the page, in which the image is not of `layers`
    patch: QRect | None  # all that differs from the frame before, unless the whole of it does


@dataclass(frozen=True)
class _Request:
    scene: Scene
    matrix: Array
    size: tuple[int, int]
    sketch: Sketch | None  # shown instead of the scene...
    boxes: Array  # ...from which it differs only here, and where earlier sketches did


class Frames:
    def __init__(self, queue: JobQueue) -> None:
        self.arrived = Event[[]]()
        self.frame: Frame | None = None
        self.serial = 0  # of the newest request
        self._queue = queue
        self._wanted: _Request | None = None
        self._is_rendering = False
        self._stale_until = 0

    @property
    def is_current(self) -> bool:
        return not self._is_rendering

    def request(
        self, scene: Scene, matrix: Array, size: tuple[int, int], sketch: Sketch | None = None, box: Box | None = None
    ) -> None:
        """Of the requests made during a render, only the last is served. `box` is where a `sketch` has changed."""
        boxes = np.vstack([self._wanted.boxes if self._wanted else NO_BOXES, box or NO_BOXES])
        self._wanted, self.serial = _Request(scene, matrix, size, sketch, boxes), self.serial + 1
        if not self._is_rendering:
            self._next()

    def forget(self) -> None:
        self.start_from(None)

    def start_from(self, frame: Frame | None) -> None:
        """Drops what was asked for. The next request draws only what differs from `frame`."""
        self.frame, self._wanted, self._stale_until = frame and replace(frame, serial=self.serial), None, self.serial

    def _next(self) -> None:
        wanted, self._wanted, self._is_rendering = self._wanted, None, self._wanted is not None
        if wanted:
            previous, serial = self.frame, self.serial
            self._queue.submit(lambda _: _render(previous, wanted, serial), self._show, on_abort=self._abandon)

    def _show(self, frame: Frame) -> None:
        self.frame = frame if frame.serial > self._stale_until else self.frame
        self._next()
        self.arrived.emit()

    def _abandon(self) -> None:
        self._is_rendering = False


def _render(previous: Frame | None, request: _Request, serial: int) -> Frame:
    layers, matrix, size, sketch = request.scene(), request.matrix, request.size, request.sketch
    to_page, sketched = cv2.invertAffineTransform(matrix), NO_BOXES
    same_view = previous and previous.image.size().toTuple() == size and np.array_equal(previous.matrix, matrix)
    changes = _changes(previous.layers, layers) if previous and same_view else None

    def drawn(low: Array, high: Array) -> QImage:
        box = box_around(move(_corners(np.append(low, high)[None]), to_page))
        shifted = matrix - np.column_stack([np.zeros((2, 2)), low])
        return qt_image(compose.on_white(sketch(box) if sketch else layers, shifted, tuple((high - low).tolist())))

    if previous is None or changes is None:
        image, patch = drawn(np.zeros(2, int), np.array(size)), None
        sketched = np.array([box_around(move(_corners(np.array([(0, 0, *size)])), to_page))]) if sketch else sketched
    else:
        image, sketched = QImage(previous.image), np.vstack([previous.sketched, request.boxes]) if sketch else sketched
        corners = move(_corners(np.vstack([changes, request.boxes if sketch else previous.sketched])), matrix)
        low = np.floor(corners.min(0, initial=1e9) - 1).clip(0, size).astype(int)
        high = np.ceil(corners.max(0, initial=-1e9) + 1).clip(0, size).astype(int)
        patch = QRect(*low.tolist(), *(high - low).clip(0).tolist())
        if not patch.isEmpty():
            pixels = drawn(low, high)
            with QPainter(image) as painter:
                painter.drawImage(patch.topLeft(), pixels)
    return Frame(image, layers, matrix, qt_transform(to_page), serial, sketched, patch)


def _corners(boxes: Array) -> Array:
    return boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)


def _changes(before: Sequence[Layer], after: Sequence[Layer]) -> Array | None:
    """Boxes around what came or went, or None if more than marks has changed."""
    looks = [
        [(layer.id, layer.visible, layer.opacity, layer.picture) for layer in layers] for layers in (before, after)
    ]
    if looks[0] != looks[1]:
        return None
    pairs = ((old.marks, new.marks) for old, new in zip(before, after, strict=True) if old.marks is not new.marks)
    return np.vstack([NO_BOXES, *(_differences(old, new) for old, new in pairs)])


def _differences(old: Ink, new: Ink) -> Array:
    """Curves that both have are left out, so that mending part of a long line repaints only that part."""
    if len(old) == len(new):
        is_other = list(map(is_not, old, new, strict=True))
        old, new = tuple(compress(old, is_other)), tuple(compress(new, is_other))
    shared = set(old).intersection(new)
    sides = [[mark for mark in side if mark not in shared] for side in (old, new)]
    marks = (*sides[0], *sides[1])
    if not all(sides) or len(marks) > MOST_COMPARED or len({mark.colour for mark in marks}) > 1:
        return bounds_of(marks)
    went, came = (
        curves.segments(Polylines.of([mark.controls for mark in side if isinstance(mark, Stroke)], 3))[0]
        for side in sides
    )
    both = np.concatenate([went, came])
    _, kind = np.unique((both * MIXER).sum((1, 2)), return_inverse=True)
    left = both[np.bincount(kind, np.repeat([-1, 1], [len(went), len(came)]))[kind] != 0]
    half_width = left[..., 2:].max(1) / 2
    boxes = np.hstack([left[..., :2].min(1) - half_width, left[..., :2].max(1) + half_width])
    return np.vstack([boxes, bounds_of(tuple(mark for mark in marks if not isinstance(mark, Stroke)))])


def with_swaps(document: Document, layer: Layer, swaps: Mapping[Mark, Mark]) -> Sequence[Layer]:
    """The layers, with other marks in the places of some."""
    swapped = replace(layer, marks=tuple(map(swaps.get, layer.marks, layer.marks, strict=True)))
    return with_highlight(document.with_layer(swapped).layers, ())


def scene_of(document: Document, selected: Ink = ()) -> Scene:
    return lambda: with_highlight(document.layers, selected)


def with_highlight(layers: Sequence[Layer], marks: Ink) -> Sequence[Layer]:
    """Filled shapes are only tinted, or a selected flat would hide the lines on it."""
    lit = [replace(mark, colour=ACCENT) for mark in marks]
    strokes, solids = (tuple(mark for mark in lit if isinstance(mark, Stroke) == wanted) for wanted in (True, False))
    return (*layers, Layer("", solids, opacity=0.6, id="selected shapes"), Layer("", strokes, id="selection"))

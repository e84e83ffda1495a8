"""Draws the pages on either side ahead of time, so that a turn shows at once however full they are."""

from PySide6.QtCore import QTimer

from sketchdesk.drawing.document import Document
from sketchdesk.editor.chapter.chapter import Chapter
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.frames import Frame, Frames, scene_of

REST = 250  # milliseconds that the view must be still. Sooner, this would take the processor from a pan or a zoom


class Neighbours:
    def __init__(self, canvas: Canvas, chapter: Chapter) -> None:
        self._canvas, self._chapter, self._queue = canvas, chapter, canvas.session.job_queue()
        self._frames: dict[int, Frames] = {}  # by the page's index
        self.timer = QTimer(canvas, singleShot=True, interval=REST)
        self.timer.timeout.connect(lambda: self._draw())
        chapter.changed.connect(self.timer.start)
        canvas.view_changed.connect(lambda: self.timer.start() if chapter.pages else None)
        chapter.turning.connect(self._hand_over)

    def _draw(self) -> None:
        canvas, chapter, drawn = self._canvas, self._chapter, self._frames
        if canvas.session.is_dragging:
            self.timer.start()
            return
        self._frames = {}
        for index in (chapter.index + 1, chapter.index - 1):
            if document := chapter.document_at(index):
                self._frames[index] = frames = drawn.get(index) or Frames(self._queue)
                frames.request(scene_of(document), *canvas.geometry_of(canvas.view_for(document)))

    def _hand_over(self, document: Document) -> None:
        """The page that is left is drawn already, should the artist turn straight back."""
        chapter, left = self._chapter, Frames(self._queue)
        left.start_from(self._canvas.frames.frame)
        self._frames[chapter.came_from] = left
        ready: Frame | None = frames.frame if (frames := self._frames.pop(chapter.index, None)) else None
        is_its_own = ready and ready.layers[0].id in {layer.id for layer in document.layers}
        self._canvas.turn_to(document, ready if is_its_own else None)

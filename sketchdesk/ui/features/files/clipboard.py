"""Copy, paste and drop. Other programs get transparent PNG and SVG, and SketchDesk gets the strokes themselves."""

import math
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import scaling, transformed
from sketchdesk.editor import marks
from sketchdesk.editor.session import Selection
from sketchdesk.formats import layer_data
from sketchdesk.formats.limits import LONGEST_SIDE
from sketchdesk.formats.raster import flattened, png_bytes
from sketchdesk.formats.scan import scan_of_array
from sketchdesk.formats.svg import svg_bytes
from sketchdesk.ui.widgets.images import pixels_of, qt_image
from sketchdesk.ui.workbench import Workbench

STROKES = "application/x-sketchdesk-strokes"
FILLS = "application/x-sketchdesk-fills"  # marks from layers of colour


class Clipboard:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session, self._queue = bench, bench.session, bench.session.job_queue()

    def copy(self) -> None:
        """The selection, or with none the finished line art of the whole page, once its pending edits are made."""
        session = self._session
        if session.selection.marks:
            self._copy(session.selection)
        else:
            session.when(lambda: not session.pending, lambda: self._copy(Selection()))

    def cut(self) -> None:
        self.copy()
        marks.delete(self._session, "Cut")

    def take(self, data: QMimeData | None) -> None:
        """Something pasted or dropped."""
        session, opening = self._session, self._bench.editor.opening
        paths = _local_files(data) if data else []
        if data is None or not can_take(data):
            session.status_message.emit("There is no picture or drawing to paste.")
        elif len(paths) > 1 or any(path.is_dir() for path in paths):
            self._bench.editor.chapter.open(paths)
        elif any(strokes := _strokes_in(data)) and session.has_page:
            try:
                lines, fills = (layer_data.decode_marks(each) if each else () for each in strokes)
            except ValueError, LookupError, TypeError:
                session.warn("The strokes on the clipboard are damaged.")
            else:
                marks.paste(session, lines, fills)
        elif paths:
            opening.open(paths[0])
        elif data.hasImage():
            image = QImage(data.imageData())
            opening.take_scan(lambda: scan_of_array(pixels_of(image)), "Pasted")

    def _copy(self, selection: Selection) -> None:
        document, chosen = self._session.document, set(selection.marks)
        page = document.finished()
        copied = [
            (mark, layer.kind == "colour")
            for layer in (document if chosen else page).layers
            for mark in layer.marks
            if mark in chosen or not chosen
        ]
        strokes = [
            layer_data.encode_marks(tuple(mark for mark, is_fill in copied if is_fill == wanted))
            for wanted in (False, True)
        ]

        def offer(image: QImage | None, others: dict[str, bytes]) -> None:
            data = QMimeData()
            for kind, content in (others | {STROKES: strokes[0], FILLS: strokes[1]}).items():
                data.setData(kind, content)
            if image:
                data.setImageData(image)
            QGuiApplication.clipboard().setMimeData(data)

        def complete(rendered: tuple[QImage, dict[str, bytes]]) -> None:
            if _strokes_in(QGuiApplication.clipboard().mimeData()) == strokes:  # or something else was copied since
                offer(*rendered)
                self._session.status_message.emit(f"Copied the {'selection' if selection.marks else 'line art'}.")

        offer(None, {})  # at once, so that a quick paste finds it
        self._queue.submit(lambda _: _rendered(_page_of(selection, page) if selection.marks else page), complete)


def can_take(data: QMimeData | None) -> bool:
    return data is not None and (data.hasFormat(STROKES) or data.hasImage() or bool(_local_files(data)))


def _page_of(selection: Selection, page: Document) -> Document:
    left, top, right, bottom = selection.box
    width, height = (min(math.ceil(side) + 2, LONGEST_SIDE // 4) for side in (right - left, bottom - top))
    ink = transformed(selection.marks, scaling(1, 1, (1 - left, 1 - top)))
    return Document((width, height), page.dpi, (Layer("Ink", ink),))


def _rendered(page: Document) -> tuple[QImage, dict[str, bytes]]:
    image = flattened(page, transparent=True)
    return qt_image(image), {"image/png": png_bytes(image, page.dpi), "image/svg+xml": svg_bytes(page, False)}


def _strokes_in(data: QMimeData | None) -> list[bytes]:
    """The lines, and the fills."""
    return [bytes(data.data(kind).data()) if data and data.hasFormat(kind) else b"" for kind in (STROKES, FILLS)]


def _local_files(data: QMimeData) -> list[Path]:
    """Only files on this computer: a link is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
